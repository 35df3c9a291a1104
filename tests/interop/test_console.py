"""The console, as a user meets it in a browser."""

import json
import re
import time
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from harness import Lake, eventually, local_path, table_properties
from interop.browser import Console, start_browser
from pushes import call, push
from secured import PASSWORDS, SecureServer
from server import Server
from streams import create, lines, record

ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with start_browser() as running:
        yield running


@pytest.fixture
def console(browser, server):
    with Console(browser, server) as opened:
        yield opened


def test_from_an_empty_lake_to_a_first_table(console):
    console.open()
    console.follow("Create one in the SQL box")
    expect(console.box).to_have_value(re.compile("^CREATE TABLE orders"))
    console.page.reload()
    expect(console.tree.locator("summary")).to_have_text(["public0"])  # a link runs nothing
    console.run()
    assert console.rows("Result") == [["1", "new"], ["2", "new"]]

    console.run("CREATE TABLE bare (n int); CREATE VIEW newest AS SELECT max(id) AS id FROM orders;" + create())
    expect(console.tree.get_by_role("link")).to_have_text(["bare", "newestview", "orders", "tstream", "t_dead_letters"])
    for table, tab, text in [
        ("bare", "snapshots", "No snapshots yet"),
        ("bare", "files", "No files"),
        ("bare", "maintenance", "None among the snapshots"),
        ("t", "stream", "It has no source"),
        ("t", "letters", "No dead letters"),
        ("newest", "columns", "CREATE VIEW public.newest"),
        ("newest", "files", "There is no such tab"),
        ("missing", "files", 'missing" does not exist'),
    ]:
        console.open_table(table, tab)
        expect(console.main).to_contain_text(text)
    console.open_table("orders", "columns")
    assert console.rows("Columns")[1][3] == "'new'"
    console.page.goto(console.url + "#table/%E0")
    expect(console.main).to_contain_text("There is no such page")


def test_a_table_s_columns_snapshots_files_and_maintenance(lake, console):
    lake.sql(f"""CREATE TABLE t (id int NOT NULL, ts timestamp, shop bigint, total decimal(9, 2))
                   PARTITIONED BY (hour(ts), shop) {table_properties(3)};
                 INSERT INTO t SELECT range, '2026-03-01 09:30', 9007199254740993, 1 FROM range(100);
                 ALTER TABLE t CREATE TAG audited;
                 INSERT INTO t (id, ts) VALUES (100, '1969-12-31 23:59');
                 DELETE FROM t WHERE id < 10;
                 DELETE FROM t WHERE id < 15;""")
    console.open()
    console.tree.get_by_role("link").click()
    columns = console.rows("Columns")
    assert columns[0][:3] == ["id", "integer", "not null"] and columns[3][1] == "numeric(9, 2)"
    expect(console.figure("Stored rows")).to_have_text("101")
    expect(console.figure("Deleted of those")).to_have_text("15")

    console.follow("Files")
    assert [(row[0], row[1], row[5], row[6]) for row in console.rows("Partitions")] == [
        ("2026-03-01 09:00", "9007199254740993", "100", "15%"),
        ("1969-12-31 23:00", "NULL", "1", "0%"),
    ]
    assert sum(int(row[1]) for row in console.rows("File sizes")) == 2

    lake.sql("OPTIMIZE t")
    console.follow("Maintenance")
    ((_, files, _, dropped),) = console.rows("Compactions")
    assert (files, dropped) == ("1 → 1", "15")
    expect(console.figure("Maintenance")).to_have_text("on")

    console.follow("Snapshots")
    console.page.reload()
    snapshots = console.rows("Snapshots")
    changes = [["replace", "unchanged"], ["delete", "−5"], ["delete", "−10"], ["append", "+1"], ["append", "+100"]]
    assert [row[1:3] for row in snapshots] == changes
    first = str(lake.metadata("t")["snapshots"][0]["snapshot-id"])
    assert snapshots[-1][5] == first + "audited"
    console.main.get_by_label("Commits over time").focus()
    expect(console.main.locator("figcaption")).to_contain_text("replace1")
    console.follow(first)
    console.run()
    assert len(console.rows("Result")) == 100


def test_a_stream_s_rate_lag_and_dead_letters(lake, browser, tmp_path):
    followed = tmp_path / "followed.ndjson"
    followed.write_text(lines(range(50)))
    lake.sql(create(f"FROM 'file://{followed}' WITH (freshness = '100 ms')"))
    with Server(lake) as server, Console(browser, server) as console:
        console.open()
        console.grid("Streams").get_by_role("link").click()
        expect(console.figure("Rows delivered")).to_have_text("50")
        bad = [record("one"), record("two"), MARKUP + "x" * 5000]
        assert push(server, "\n".join([record(50, extra=1), *bad]))[1]["dead_letters"] == 3
        expect(console.figure("Rows delivered")).to_have_text("51")  # with no reload
        assert console.rows("Dropped fields")[0][1] == "1 record"
        for series in ("rows", "dead letters", "behind the source"):
            expect(console.main.locator(f"path[data-kind='{series}']")).to_have_attribute("d", re.compile("^M"))
        console.main.get_by_label("Lag").focus()
        expect(console.main.locator("figcaption").last).to_contain_text("behind the source0 ms")

        console.follow("3")
        reasons = [(row[0], row[2]) for row in console.rows("Reasons")]
        assert reasons == [("TYPE_MISMATCH", "2"), ("DESERIALIZATION_ERROR", "1")]
        (long,) = (row[2] for row in console.rows("Dead letters") if row[2].startswith(MARKUP))
        assert long.endswith("The first 4 KB of 4.91 KB")
        console.follow("TYPE_MISMATCH")
        console.page.reload()
        assert sorted(row[2] for row in console.rows("Dead letters")) == bad[:2]


def test_odd_names_stay_text_in_the_page_and_in_sql(lake, server, console):
    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    schema, field = "s'\"/ %2f#é", "it's\\" + MARKUP
    name = f"{MARKUP}\"; drop table kept; --\\'$1?.x"
    fields = {"ts": {"type": "string", "format": "date-time"}, field: {"type": "integer"}}
    shape = json.dumps({"type": "object", "properties": fields}).replace("'", "''")
    lake.sql(f"""CREATE TABLE kept ("__proto__" varchar, "<b>" int) PARTITIONED BY ("__proto__");
                 INSERT INTO kept VALUES ('{MARKUP}', 1);
                 ALTER TABLE kept CREATE TAG {quoted(MARKUP)};
                 CREATE SCHEMA {quoted(schema)};
                 CREATE STREAMING TABLE {quoted(schema)}.{quoted(name)} JSON SCHEMA '{shape}';""")
    good, bad = (json.dumps({"ts": "2026-10-06T12:00:00Z", field: value}) for value in (7, MARKUP))
    assert push(server, f"{good}\n{bad}", quote(f"{schema}.{name}", safe=""))[0] == 200

    console.open()
    console.tree.get_by_text(name, exact=True).click()
    console.page.reload()
    expect(console.main.get_by_role("heading", level=1)).to_have_text(f"{schema}.{name}")
    expect(console.figure("Freshness target")).to_have_text("5 s")  # found in /metrics
    console.follow("Dead letters")
    console.follow("TYPE_MISMATCH")
    expect(console.main).to_contain_text("Show all")
    assert console.rows("Dead letters")[0][2] == bad
    for tab, grid in [("Columns", "Columns"), ("Snapshots", "Snapshots"), ("Files", "File sizes")]:
        console.follow(tab)
        assert console.rows(grid)
    console.follow("Maintenance")
    expect(console.figure("Maintenance")).to_have_text("on")
    console.follow("Query")
    console.run()
    assert "7" in console.rows("Result")[0]

    console.open_table("kept", "files")
    assert console.rows("Partitions")[0][0] == MARKUP
    console.follow("Snapshots")
    assert MARKUP in console.rows("Snapshots")[0][5]
    console.open_table('kept$files"; DROP TABLE kept; --', "columns")
    expect(console.alert).to_contain_text("does not exist")
    console.open("sql")
    console.run("SELECT * FROM kept")
    assert console.rows("Result") == [[MARKUP, "1"]]
    expect(console.main.locator("img, b")).to_have_count(0)


def test_another_catalog_and_a_damaged_table(lake, browser, tmp_path):
    other = Lake(tmp_path / "other")
    other.sql("CREATE SCHEMA sales; CREATE TABLE sales.far (n int); INSERT INTO sales.far VALUES (7);")
    lake.sql("CREATE TABLE damaged (n int); CREATE TABLE sound (n int);")
    local_path(lake.metadata_location("damaged")).write_text("{")
    config = tmp_path / "catalogs.toml"
    with Server(other) as catalog:
        config.write_text(f'[catalogs.prod]\nuri = "{catalog.http}"\n')
        with Server(lake, "--config", config) as server, Console(browser, server) as console:
            console.open()
            assert [row[0] for row in console.rows("Tables")] == ["public.damaged", "public.sound"]
            console.follow("public.damaged")
            expect(console.alert.first).to_contain_text("metadata.json")

            console.page.get_by_label("Database").select_option("prod")
            console.follow("sales.far")
            console.follow("Files")
            console.page.reload()
            expect(console.tree.get_by_role("link")).to_have_text(["far"])
            assert console.rows("Partitions")[0][:2] == ["The whole table", "1"]
            console.follow("Query")
            console.run()
            assert console.rows("Result") == [["7"]]


def test_the_sql_box(lake, browser):
    with Server(lake) as server, Console(browser, server) as console:
        console.open("sql")
        console.run("SELECT 9007199254740993, 0.10000000000000000001, NULL, ''")
        assert console.rows("Result") == [["9007199254740993", "0.10000000000000000001", "NULL", ""]]
        console.run("SELECT * FROM range(1000000000000)")
        expect(console.main).to_contain_text("Only the first 10,000 rows")
        console.main.get_by_role("button", name="Next").click()
        assert console.rows("Result") == [[str(n)] for n in range(100, 200)]

        console.run("CREATE TABLE t (n int);\nSELECT '😀', nope FROM t", "Failed")
        expect(console.alert).to_contain_text("SQLSTATE 42703")
        expect(console.alert.locator("mark")).to_have_text("nope")
        expect(console.main).to_contain_text("1 statement ran before that")
        console.page.reload()
        expect(console.box).to_have_value(re.compile("nope FROM t$"))

        console.box.fill("DROP TABLE t; SELECT 2")
        for _ in "SELECT 2":
            console.box.press("Shift+ArrowLeft")
        console.run()
        assert console.rows("Result") == [["2"]]

        console.run(ENDLESS, "Running")
        console.box.press("Escape")
        expect(console.status).to_have_text("Cancelled")
        console.run(f"INSERT INTO t VALUES (1); {ENDLESS}", "Running")
        eventually(lambda: lake.metadata("t").get("snapshots"))
        console.tree.get_by_role("link").click()
        assert console.rows("Columns")
        console.page.go_back()
        console.main.get_by_role("button", name="Cancel").click()
        expect(console.status).to_have_text("Cancelled")
        expect(console.main).to_contain_text("INSERT 0 1")

        assert server.stop() == 0
        console.run("SELECT 1", "Failed")
        expect(console.alert).to_contain_text("The server does not answer")


def test_logins_and_roles(lake, browser):
    lake.sql("CREATE TABLE secret (n int)")
    with SecureServer(lake) as server, Console(browser, server) as console:
        page, dialog = console.page, console.page.get_by_role("dialog")

        def log_in(user, password):
            dialog.get_by_label("User").fill(user)
            dialog.get_by_label("Password").fill(password)
            page.keyboard.press("Enter")

        def change_login(change):
            page.evaluate(f"sessionStorage.login = JSON.stringify({{...JSON.parse(sessionStorage.login), {change}}})")
            page.reload()

        console.open("sql", "INSERT INTO secret VALUES (1)")
        log_in("reader", "a guess")
        expect(dialog).to_contain_text("The user or password is wrong")
        assert "secret" not in console.tree.text_content()
        log_in("reader", PASSWORDS["reader"])
        expect(console.tree).to_contain_text("secret")
        console.run(ending="Failed")
        expect(console.alert).to_contain_text("this takes the role writer")

        with page.expect_response("**/oauth/tokens") as renewal:
            change_login("issued: 0")
        assert renewal.value.ok
        expect(console.tree).to_contain_text("secret")
        change_login("token: 'expired'")
        log_in("writer", PASSWORDS["writer"])
        expect(dialog).to_be_hidden()
        console.run()
        page.get_by_role("button", name="Log out writer").click()
        expect(dialog).to_be_visible()
    assert lake.sql("SELECT n FROM secret") == [(1,)]


def test_keys_themes_and_the_policy(lake, server, console):
    lake.sql("CREATE TABLE apples (n int); CREATE TABLE pears (n int); CREATE TABLE plums (n int);")
    page, keys = console.page, console.page.keyboard
    console.open()
    expect(console.tree.get_by_role("link")).to_have_count(3)
    keys.type("/.p")
    expect(console.tree.get_by_role("link")).to_have_text(["pears", "plums"])
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    assert console.rows("Columns") and page.title() == "public.plums · Frazil"
    keys.press("2")
    expect(console.main).to_contain_text("No snapshots yet")
    lake.sql("INSERT INTO plums VALUES (1)")
    keys.press("r")
    assert len(console.rows("Snapshots")) == 1
    keys.press("s")
    expect(console.box).to_be_focused()
    expect(console.box).to_have_value("")

    light, dark = "rgb(255, 255, 255)", "rgb(18, 22, 27)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.get_by_role("button", name="Theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)

    policy = call(server, "GET", "/")[0].headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_long_history_and_many_partitions_come_a_page_at_a_time(lake, browser):
    lake.sql(
        "CREATE TABLE t (n int, k int) PARTITIONED BY (k); INSERT INTO t SELECT range, range % 2000 FROM range(2001);"
    )
    # A thousand real commits would take most of these tests' time.
    metadata, now_ms = lake.metadata("t"), int(time.time() * 1000)
    (real,) = metadata["snapshots"]
    metadata["snapshots"] += [real | {"snapshot-id": n, "timestamp-ms": now_ms - n * 60_000} for n in range(1, 1000)]
    local_path(lake.metadata_location("t")).write_text(json.dumps(metadata))
    with Server(lake) as server, Console(browser, server) as console:
        console.open_table("t", "snapshots")
        assert len(console.rows("Snapshots")) == 100
        expect(console.main).to_contain_text("1–100 of 1,000")
        console.follow("Files")
        expect(console.main).to_contain_text("1–100 of 2,000")
        console.main.get_by_role("button", name="Stored rows").click()
        largest = console.rows("Partitions")[0]
        assert (largest[0], largest[4]) == ("0", "2")
