"""Frazil as the client of a REST catalog: that of another Frazil, behind a proxy that plays other servers' parts."""

import json
import os
from itertools import pairwise
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import pytest

from catalogs import CHANGES, KEPT, adds_snapshot, first_times, now_and_then, write_config
from harness import Lake, local_path
from proxies import Fault, HttpProxy, Reply
from server import Server


def json_reply(status, **members):
    return Reply(status, json.dumps(members).encode())


def refusal(status, message, kind="RESTException"):
    return json_reply(status, error={"message": message, "type": kind, "code": status})


@pytest.fixture
def proxy(server):
    with HttpProxy(server.http) as running:
        yield running


def client_of(tmp_path, uri, **keys):
    """With the catalog `far` as its main one."""
    options = write_config(tmp_path / "client.toml", far={"uri": uri, **keys})
    return Lake(tmp_path / "unused", "--catalog", "far", *options)


@pytest.fixture
def client(proxy, tmp_path):
    return client_of(tmp_path, proxy.url)


def beside(tmp_path, **catalogs):
    """A warehouse with an embedded catalog, and these."""
    return Lake(tmp_path / "near", *write_config(tmp_path / "near.toml", **catalogs))


def test_a_url_alone_names_the_main_catalog(lake, server, tmp_path):
    client = Lake(tmp_path / "unused", "--catalog", server.http + "/")
    client.sql(CHANGES)
    assert lake.sql("SELECT * FROM s.kept ORDER BY id") == client.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    client.check()
    assert not client.path.exists()


def test_three_part_names_use_and_external_schemas(lake, server, tmp_path):
    near = beside(tmp_path, awsdatacatalog={"uri": server.http})
    near.sql("""
        CREATE EXTERNAL SCHEMA ext FROM DATA CATALOG DATABASE 'sales' REGION 'eu-west-1' IAM_ROLE default
          CREATE EXTERNAL DATABASE IF NOT EXISTS;
        CREATE TABLE ext.t (id int);
        CREATE TABLE t AS SELECT 1 AS id;
        INSERT INTO awsdatacatalog.sales.t SELECT id + 1 FROM t;""")
    assert lake.sql("SELECT id FROM sales.t") == near.sql("SELECT ext.t.id FROM ext.t") == [(2,)]
    assert near.sql("""
        USE awsdatacatalog.sales; SELECT id FROM t; SELECT id FROM dev.public.t;
        CREATE TABLE u (id int); USE dev.public; SELECT id FROM t;
        USE awsdatacatalog; SELECT count(*) FROM sales.u; RESET USE; SELECT id FROM t;
    """) == [(2,), (1,), (1,), (0,), (1,)]
    assert [row[0] for row in near.sql("SHOW DATABASES")] == ["awsdatacatalog", "dev"]
    assert [row[1:3] for row in near.sql("SHOW TABLES FROM SCHEMA ext")] == [("ext", "t"), ("ext", "u")]
    assert "CREATE TABLE awsdatacatalog.sales.t" in near.sql("SHOW TABLE ext.t")[0][0]
    assert near.run("check", "ext.t").stdout == "awsdatacatalog.sales.t: ok\n"
    assert "another catalog" in near.error("ALTER TABLE t RENAME TO ext.moved")
    assert 'database "nowhere" does not exist' in near.error("CREATE TABLE nowhere.s.t (id int)")
    assert "is not configured" in Lake(near.path).error("SELECT * FROM ext.t")
    near.sql("DROP SCHEMA ext CASCADE")
    assert lake.sql("SELECT id FROM sales.t") == [(2,)]


def test_two_names_are_one_table_and_two_catalogs_never_one_commit(lake, server, proxy, tmp_path):
    lake.sql("CREATE TABLE t (id int); CREATE TABLE u (id int)")
    near = beside(tmp_path, a={"uri": server.http}, b={"uri": proxy.url})
    assert near.sql("""
        BEGIN; INSERT INTO a.public.t VALUES (1); INSERT INTO b.public.t SELECT id + 1 FROM b.public.t; COMMIT;
        SELECT sum(id), (SELECT count(*) FROM a.public."t$snapshots") FROM a.public.t""") == [(3, 1)]
    both = "SET multi_table_transactions TO on; BEGIN; INSERT INTO {} VALUES (7); INSERT INTO {} VALUES (7); COMMIT"
    assert "different catalogs" in near.error(both.format("a.public.t", "b.public.u"))
    near.sql(both.format("b.public.t", "b.public.u"))
    assert sum(request.path.endswith("/transactions/commit") for request in proxy.requests) == 1
    proxy.decide = lambda request: json_reply(200) if "/config" in request.path else None
    assert "several tables at once" in near.error(both.format("b.public.t", "b.public.u"))
    assert lake.sql("SELECT count(*) FROM t WHERE id = 7; SELECT count(*) FROM u") == [(1,), (1,)]


def test_nothing_is_lost_doubled_or_deleted_through_a_faulty_proxy(lake, proxy, client):
    faults = [Fault.BUSY, Fault.DROP, Fault.APPLIED_BUT_BUSY, Fault.APPLIED_BUT_DROPPED, Fault.CUT_SHORT]
    proxy.decide = now_and_then(faults, seed=1, share=0.3)
    client.sql(CHANGES)
    assert {request.fault for request in proxy.requests} >= set(faults)
    assert lake.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    lake.check()


def test_a_commit_that_times_out_after_it_was_applied_lands_once(lake, proxy, tmp_path):
    client = client_of(tmp_path, proxy.url, timeout_seconds=1)
    proxy.decide = first_times(adds_snapshot, Fault.STALL, Fault.APPLIED_BUT_STALLED)
    client.sql("CREATE TABLE t (id int); INSERT INTO t VALUES (1)")
    assert lake.sql("SELECT id FROM t") == [(1,)]


def test_a_proxy_that_sends_a_commit_twice_doubles_nothing(lake, proxy, client):
    def send_twice(request):
        if request.method != "GET":
            proxy.forward(request)

    proxy.decide = send_twice
    client.sql(CHANGES)
    assert lake.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    lake.check()


def test_a_commit_that_landed_is_kept_whatever_its_copy_is_told(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int)")
    proxy.decide = first_times(adds_snapshot, Fault.APPLIED_BUT_DROPPED, refusal(403, "no"))
    client.sql("INSERT INTO t VALUES (1)")
    assert lake.sql("SELECT id FROM t") == [(1,)]


@pytest.mark.parametrize("answer", [Fault.BUSY, Fault.DROP, None], ids=["503", "hang-up", "409 to a resend"])
def test_a_commit_that_landed_is_found_beneath_a_later_one_and_keeps_its_files(lake, proxy, client, answer):
    lake.sql("CREATE TABLE t (id int)")
    statuses, files = [], set()

    def apply_and_hide(request):
        if not adds_snapshot(request) or statuses:
            return None
        statuses.append(proxy.forward(request).status)
        lake.sql("INSERT INTO t VALUES (2)")
        files.update(lake.files())
        return answer

    proxy.decide = apply_and_hide
    client.sql("INSERT INTO t VALUES (1)")
    assert statuses == [200] and files <= lake.files()
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(1,), (2,)]
    assert len(lake.metadata("t")["snapshots"]) == 2
    lake.check()


def test_clean_up_spares_what_a_first_write_may_yet_commit(lake, client):
    client.sql("CREATE TABLE t (id int) TABLE PROPERTIES ('frazil.unreferenced-file-age' = '0 seconds')")
    pending = local_path(lake.metadata("t")["location"]) / "data" / "pending.parquet"
    pending.parent.mkdir(exist_ok=True)
    pending.write_text("another process is writing this")
    client.sql("VACUUM t; VACUUM t ERASE")
    assert pending.exists()
    client.sql("INSERT INTO t VALUES (1); VACUUM t")
    assert not pending.exists()


def test_a_first_snapshot_whose_number_is_taken_may_yet_land(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int) TABLE PROPERTIES ('commit.status-check.num-retries'='0')")
    stray = local_path(lake.metadata("t")["location"]) / "metadata" / "stray.avro"
    stray.touch()
    os.utime(stray, (0, 0))
    lists = []

    def let_clean_up_take_the_number(request):
        if not adds_snapshot(request):
            return None
        if not lists:
            lists.append(json.loads(request.body)["updates"][0]["snapshot"]["manifest-list"])
            lake.sql("VACUUM t")
        return Fault.BUSY

    proxy.decide = let_clean_up_take_the_number
    assert "may or may not have happened" in client.error("INSERT INTO t VALUES (1)")
    assert lake.metadata("t")["last-sequence-number"] == 1 and local_path(lists[0]).exists()


def test_an_outcome_that_stays_unknown_deletes_nothing(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int) TABLE PROPERTIES ('commit.status-check.num-retries'='0')")
    held = []

    def go_dark(request):
        if adds_snapshot(request):
            held.append(request)
        return (
            refusal(403, "no") if len(held) > 1 or (held and request.method == "GET") else Fault.BUSY if held else None
        )

    proxy.decide = go_dark
    assert "may or may not have happened" in client.error("INSERT INTO t VALUES (1)")
    assert proxy.forward(held[0]).status == 200
    assert lake.sql("SELECT id FROM t") == [(1,)]
    lake.check()


def test_a_lost_race_that_is_called_a_bad_request_is_tried_again(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int)")
    rivals = ["INSERT INTO t VALUES (2)"]

    def lose_once(request):
        if adds_snapshot(request) and rivals:
            lake.sql(rivals.pop())
            return refusal(400, "Cannot add a snapshot with that sequence number")

    proxy.decide = lose_once
    client.sql("INSERT INTO t VALUES (1)")
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(1,), (2,)]
    first = json.loads(next(filter(adds_snapshot, proxy.requests)).body)
    assert {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": None} in first["requirements"]


def test_prefix_paging_and_odd_names(lake, proxy, tmp_path):
    def with_prefix_and_pages(request):
        url = urlsplit(request.path)
        if url.path == "/v1/config":
            assert parse_qs(url.query) == {"warehouse": ["a b&c"]}
            return json_reply(200, overrides={"prefix": "one/two%3A"}, defaults={"prefix": "wrong"})
        assert url.path.startswith("/v1/one/two%3A/")
        request.path = request.path.replace("/one/two%3A", "")
        if request.method == "GET" and url.path.endswith(("/namespaces", "/tables")):
            request.path += "&pageSize=1" if url.query else "?pageToken=&pageSize=1"

    proxy.decide = with_prefix_and_pages
    client = client_of(tmp_path, proxy.url, warehouse="a b&c")
    names = ["r d", "r+d", "r%20d", "é?#"]
    for number, name in enumerate(names):
        client.sql(f'CREATE SCHEMA "{name}"; CREATE TABLE "{name}"."{name}" AS SELECT {number} AS n')
    assert sorted(row[1] for row in client.sql("SHOW SCHEMAS")) == sorted([*names, "public"])
    assert lake.sql("".join(f'SELECT n FROM "{name}"."{name}";' for name in names)) == [(0,), (1,), (2,), (3,)]
    assert any("pageToken=" in request.path and "pageToken=&" not in request.path for request in proxy.requests)


def test_oauth_tokens_are_bought_renewed_and_never_shown(lake, proxy, tmp_path):
    secret, tokens = "s3cret &=+", []

    def guard(request):
        if request.path == "/v1/oauth/tokens":
            form = parse_qs(request.body.decode())
            if (form["client_id"], form["client_secret"], form["scope"]) != (["me"], [secret], ["all"]):
                return json_reply(401, error=f"invalid_client {form['client_secret'][0]}")
            tokens.append(f"token-{len(tokens)}")
            return json_reply(200, access_token=tokens[-1], token_type="bearer", expires_in=3600)
        given = request.headers.pop("Authorization", "")
        if given != f"Bearer {tokens[-1]}" or (len(tokens) == 1 and adds_snapshot(request)):
            return refusal(401, f"not valid: {given}")

    proxy.decide = guard
    client_of(tmp_path, proxy.url, client_id="me", client_secret=secret, scope="all").sql(
        "CREATE TABLE t AS SELECT 1 n"
    )
    assert (len(tokens), lake.sql("SELECT n FROM t")) == (2, [(1,)])
    assert client_of(tmp_path, proxy.url, token=tokens[-1]).sql("SELECT n FROM t") == [(1,)]
    for keys in ({"client_id": "me", "client_secret": "hunter2", "scope": "all"}, {"token": "hunter2"}):
        message = client_of(tmp_path, proxy.url, **keys).error("SELECT n FROM t")
        assert "401" in message and "hunter2" not in message


def test_vended_credentials_reach_the_files_and_are_renewed(postgres_lake, seaweed, tmp_path):
    loads = []

    def vend(request):
        reply = proxy.forward(request)
        if b'"metadata"' not in reply.body or "vended" not in request.headers.get("X-Iceberg-Access-Delegation", ""):
            return reply
        loads.append(request)
        wrong = {"s3.secret-access-key": "wrong"}
        stale = wrong | {"s3.session-token-expires-at-ms": "1"} if len(loads) == 1 else {}
        credentials = [
            {"prefix": "s3://", "config": seaweed.iceberg_properties | wrong},
            {"prefix": postgres_lake.path, "config": seaweed.iceberg_properties | stale},
        ]
        return json_reply(reply.status, **json.loads(reply.body) | {"storage-credentials": credentials})

    postgres_lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    with Server(postgres_lake) as server, HttpProxy(server.http, vend) as proxy:
        client = client_of(tmp_path, proxy.url)
        assert client.sql("SELECT id FROM t; CREATE TABLE u AS SELECT id + 1 AS id FROM t") == [(1,)]
        client = client_of(tmp_path, proxy.url, vended_credentials=False)
        client.variables["AWS_ENDPOINT_URL"] = seaweed.endpoint
        assert "could not open" in client.error("SELECT id FROM t")
    assert postgres_lake.sql("SELECT id FROM u") == [(2,)]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ('[catalogs.a]\nuri = "https://me:hunter2@127.0.0.1"', "no user, password"),
        ('[catalogs.a]\nuri = "thrift://hunter2"', "uri must be"),
        ("[catalogs.a]", "uri must be"),
        ('[catalogs.a]\nuri = "glue"\ntoken = "hunter2"', "whose uri is a URL"),
        ('[catalogs.a]\nuri = "http://127.0.0.1"\ntoken = "hunter2\\nX: y"', "line break"),
        ('[catalogs.a]\nuri = "http://127.0.0.1"\ncredential = "hunter2"', 'unknown key "credential"'),
        ('[catalogs.dev]\nuri = "glue"', "reserved"),
        ('[catalogs]\nuri = "glue"', "belongs to no catalog"),
    ],
)
def test_bad_settings_are_refused_without_their_values(lake, tmp_path, text, part):
    (tmp_path / "bad.toml").write_text(text)
    done = lake.run("sql", "--config", tmp_path / "bad.toml", "-c", "SELECT 1")
    assert done.returncode != 0 and part in done.stderr and "hunter2" not in done.stderr


def test_registering_headers_and_dropping_an_external_database(lake, proxy, tmp_path):
    lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    file = lake.metadata_location("t")
    lake.sql("DROP TABLE t")
    near = beside(tmp_path, awsdatacatalog={"uri": proxy.url, "headers.Realm": "north"})
    assert near.sql(f"""
        CREATE EXTERNAL SCHEMA ext FROM DATABASE 'far' CREATE EXTERNAL DATABASE IF NOT EXISTS;
        REGISTER TABLE ext.u FROM '{file}'; SELECT id FROM ext.u""") == [(1,)]
    assert "not empty" in near.error("DROP SCHEMA ext DROP EXTERNAL DATABASE")
    near.sql("DROP SCHEMA ext DROP EXTERNAL DATABASE CASCADE")
    assert [row[1] for row in lake.sql("SHOW SCHEMAS LIKE 'far'") + near.sql("SHOW SCHEMAS LIKE 'ext'")] == []
    assert {request.headers["Realm"] for request in proxy.requests} == {"north"}


def test_nested_namespaces_are_listed_and_their_tables_guarded(lake, proxy, client):
    lake.sql('CREATE SCHEMA "a.B c.d"; CREATE TABLE "a.B c.d".t AS SELECT 1 AS id')
    inside = f"CREATE TABLE u (id int) LOCATION '{lake.metadata('a.b c.d.t')['location']}/inner'"
    assert [row[1] for row in client.sql("SHOW SCHEMAS")] == ["a", "a.b c", "a.b c.d", "public"]
    assert 'that of table "a.b c.d.t"' in client.error(inside)
    top_again = json_reply(200, namespaces=[["a"], ["public"]])
    for flat in (refusal(400, "one level only"), refusal(403, "no"), top_again):
        proxy.decide = lambda request, flat=flat: flat if "parent=" in request.path else None
        assert [row[1] for row in client.sql("SHOW SCHEMAS")] == ["a", "public"]


def test_retry_after_is_kept_to_and_an_empty_page_ends_no_list(lake, proxy, client):
    lake.sql("CREATE SCHEMA s")
    busy = [Reply(status, headers=(("Retry-After", "1"),)) for status in (429, 503)]
    empty = json_reply(200, namespaces=[], **{"next-page-token": "on"})
    first = first_times(lambda request: request.path == "/v1/namespaces", *busy, empty)

    def decide(request):
        reply = first(request)
        request.path = request.path.removesuffix("?pageToken=on")
        return reply

    proxy.decide = decide
    assert [row[1] for row in client.sql("SHOW SCHEMAS")] == ["public", "s"]
    assert [b.began - a.ended >= 1 for a, b in pairwise(proxy.requests) if a.fault in busy] == [True, True]


def test_status_200_alone_is_no_success(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int); CREATE TABLE u (id int)")
    pages = (Reply(200, b"<html>Log in</html>"), refusal(200, "no"))
    proxy.decide = first_times(adds_snapshot, *pages)
    client.sql("SET multi_table_transactions TO on; BEGIN; INSERT INTO t VALUES (1); INSERT INTO u VALUES (1); COMMIT")
    assert lake.sql("SELECT t.id FROM t, u WHERE t.id = u.id") == [(1,)]
    proxy.decide = lambda request: pages[1] if request.path.endswith("/tables") else None
    assert "holds an error" in client.error("SHOW TABLES")


def test_a_table_whose_scans_its_catalog_must_plan_is_not_read(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int)")
    config = json_reply(200, overrides={"scan-planning-mode": "server"})
    proxy.decide = lambda request: config if request.path == "/v1/config" else None
    assert "scans that its catalog plans" in client.error("SELECT * FROM t")


def test_an_overwrite_whose_reply_is_lost_undoes_no_later_commit(lake, proxy, client, tmp_path):
    lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    body = json.dumps({"name": "t", "metadata-location": lake.metadata_location("t"), "overwrite": True})
    rivals = ["INSERT INTO t VALUES (2)"]

    def lose_reply(request):
        if request.path.endswith("/register") and rivals:
            assert proxy.forward(request).status == 200
            lake.sql(rivals.pop())
            return Fault.BUSY

    proxy.decide = lose_reply
    with open(tmp_path / "client.toml", "a") as config:
        config.write(f"[access]\nlocations = [{json.dumps(str(lake.path))}]\n")
    with Server(client) as front, pytest.raises(HTTPError, match="500"):
        urlopen(f"{front.http}/v1/namespaces/public/register", body.encode())
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(1,), (2,)]


def test_a_nested_namespace_is_found_where_its_parent_may_not_be_listed(lake, proxy, client):
    lake.sql('CREATE SCHEMA "a.b c"; CREATE TABLE "a.b c".t AS SELECT 1 AS id')
    proxy.decide = lambda request: refusal(403, "no") if "parent=" in request.path else None
    assert client.sql('SELECT id FROM "a.b c".t') == [(1,)]


def test_a_table_that_its_catalog_does_not_support_holds_up_no_other(lake, proxy, client):
    lake.sql("CREATE TABLE t (id int); CREATE TABLE u (id int)")
    proxy.decide = lambda request: refusal(406, "no") if request.path.endswith("/tables/t") else None
    client.sql("DROP TABLE u PURGE")
