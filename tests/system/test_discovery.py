"""What psql, psycopg and SQLAlchemy learn of a lake."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy

from harness import ENVIRONMENT, local_path
from secured import PASSWORDS, SecureServer

SHOP = """
CREATE SCHEMA shop;
CREATE TABLE orders (id bigint NOT NULL, total decimal(10,2) DEFAULT 1.5 COMMENT 'gross', tags varchar[])
  TABLE PROPERTIES ('format-version'='3', 'comment'='All orders');
CREATE TABLE shop.items (sku varchar);
CREATE VIEW big AS SELECT id FROM orders WHERE total > 100;
"""


@pytest.fixture
def shop(lake):
    lake.sql(SHOP)
    with SecureServer(lake) as running:
        yield running


def psql(server, script, user="reader"):
    """The lines that a script prints over TLS."""
    address = f"host=127.0.0.1 port={server.port} user={user} dbname=dev sslmode=verify-full"
    command = [Path(sys.executable).with_name("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", address]
    login = {"PGPASSWORD": PASSWORDS[user], "PGSSLROOTCERT": str(server.certificate)}
    done = subprocess.run(command, input=script, capture_output=True, text=True, env=ENVIRONMENT | login, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_psql_lists_and_describes(shop):
    assert psql(shop, r"\dn") == ["public|reader", "shop|reader"]
    assert psql(shop, r"\dt") == ["public|orders|table|reader"]
    assert psql(shop, r"\dt shop.*") == ["shop|items|table|reader"]
    assert psql(shop, r"\dv") == ["public|big|view|reader"]
    assert psql(shop, r"\l")[0].startswith("dev|reader|UTF8|")
    assert psql(shop, r"\d orders") == ["id|bigint||not null|", "total|numeric(10,2)|||1.50", "tags|json|||"]
    assert psql(shop, r"\dt+")[0].endswith("|All orders")
    assert psql(shop, r"\d+ orders")[1].endswith("|gross")
    assert "SELECT id FROM orders WHERE total > 100" in psql(shop, "\\t off\n\\d+ big")
    assert psql(shop, "\\df\n\\di\n\\dm\n\\du")[-1].startswith("reader")


def test_psql_binds_commits_rolls_back_and_fetches_in_parts(shop):
    script = r"""
        BEGIN; INSERT INTO orders (id, total) VALUES ($1, $2) \bind 1 2.25 \g
        COMMIT;
        BEGIN; DELETE FROM orders; ROLLBACK;
        \set FETCH_COUNT 1
        SELECT id, total FROM orders;
    """
    assert psql(shop, script, "writer") == ["1|2.25"]


def test_psql_binds_every_scalar_type(shop):
    values = {
        "boolean": "t",
        "int": "-7",
        "bigint": "4611686018427387904",
        "real": "1.5",
        "double precision": "0.1",
        "decimal(20,4)": "-1234567890123456.7891",
        "varchar": "it's ñ",
        "date": "1969-12-31",
        "time": "23:59:58.123456",
        "timestamp": "2026-10-06 12:00:00.000123",
        "timestamptz": "2026-10-06 12:00:00+00",
        "timestamp_ns": "2026-10-06 12:00:00.000000123",
        "uuid": "80000000-0000-0000-0000-000000000005",
        "varbyte": r"\x00ff5c78",
    }
    numbers = range(1, len(values) + 1)
    columns = ", ".join(f"c{number} {kind}" for number, kind in enumerate(values, 1))
    bound = " ".join("'" + value.replace("\\", "\\\\").replace("'", "''") + "'" for value in values.values())
    script = rf"""
        CREATE TABLE t ({columns}) TABLE PROPERTIES ('format-version'='3');
        BEGIN; INSERT INTO t VALUES ({", ".join(f"${number}" for number in numbers)}) \bind {bound} \g
        COMMIT;
        BEGIN; DELETE FROM t WHERE {" AND ".join(f"c{number} = ${number}" for number in numbers)} \bind {bound} \g
        SELECT count(*) FROM t;
        ROLLBACK;
        SELECT * FROM t;
    """
    assert psql(shop, script, "writer") == ["0", "|".join(values.values())]


def test_what_dbt_sqlalchemy_redshift_and_libpq_ask_has_an_answer(lake):
    late_binding = "pg_get_late_binding_view_cols() cols(s name, v name, c name, t varchar(9), place int)"
    assert lake.sql(f"SELECT format_encoding(0), pg_is_in_recovery(), count(place) FROM {late_binding}") == [
        ("none", False, 0)
    ]


@pytest.mark.filterwarnings("error")
def test_sqlalchemy_reflects_tables_and_views(shop):
    engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: shop.connect(False, "reader"))
    inspector = sqlalchemy.inspect(engine)
    assert inspector.get_schema_names() == ["information_schema", "public", "shop"]
    assert inspector.get_view_names() == ["big"]
    assert inspector.get_view_definition("big") == "SELECT id FROM orders WHERE total > 100"
    assert inspector.has_table("items", "shop") and not inspector.has_table("items")

    tables = sqlalchemy.MetaData()
    tables.reflect(engine, views=True)
    assert sorted(tables.tables) == ["big", "orders"]
    orders = tables.tables["orders"]
    assert orders.comment == "All orders"
    assert [(column.name, str(column.type), column.nullable, column.comment) for column in orders.columns] == [
        ("id", "BIGINT", False, None),
        ("total", "NUMERIC(10, 2)", True, "gross"),
        ("tags", "JSON", True, None),
    ]
    engine.dispose()


def test_psycopg_prepares_show_and_reads_a_named_cursor(server, lake):
    lake.sql(SHOP)
    with server.connect(autocommit=False) as connection:
        shown = connection.execute("SHOW COLUMNS FROM TABLE %s.%s.%s LIKE %s", ["dev", "public", "orders", "t%"])
        assert [row[3] for row in shown] == ["total", "tags"]
        with connection.cursor("numbers") as cursor:
            cursor.execute("SELECT range AS n FROM range(%s)", [5000])
            assert cursor.description[0].name == "n"
            assert [n for (n,) in cursor] == list(range(5000))


def test_every_system_view_can_be_read_and_names_the_types_that_are_sent(server):
    with server.connect() as connection:
        connection.execute(
            """CREATE TABLE t (a boolean, b int, c bigint, d real, e float, f decimal(5,1), g date, h time, i timestamp,
               j timestamptz, k timestamp_ns, l varchar, m uuid, n varbyte, o super, p map(varchar, int))
               TABLE PROPERTIES ('format-version'='3')"""
        )
        listed = connection.execute("SELECT atttypid FROM pg_attribute ORDER BY attnum").fetchall()
        assert listed == [(column.type_code,) for column in connection.execute("SELECT * FROM t").description]
        views = "SELECT schema_name, view_name FROM duckdb_views() WHERE schema_name <> 'main'"
        names = connection.execute(views).fetchall()
        assert ("pg_catalog", "svv_tables") in names
        for schema, name in names:
            connection.execute(f"SELECT * FROM {schema}.{name}").fetchall()


def test_one_unreadable_table_hides_no_other(lake):
    lake.sql(SHOP)
    local_path(lake.metadata_location("shop.items")).write_text("{")
    local_path(lake.metadata_location("big")).unlink()
    assert lake.sql("SELECT table_name FROM svv_tables ORDER BY 1") == [("big",), ("items",), ("orders",)]
    assert lake.sql("SELECT DISTINCT table_name FROM information_schema.columns") == [("orders",)]
    assert "metadata file" in lake.error("SHOW COLUMNS FROM TABLE shop.items")
    assert 'view "public.big"' in lake.error("SELECT * FROM big")
    lake.sql("DROP VIEW big")


def test_a_view_keeps_its_last_versions_and_show_view_recreates_it(lake):
    lake.sql("".join(f"CREATE OR REPLACE VIEW v (n) AS SELECT {n} -- a comment\n + 0;" for n in range(1, 13)))
    view = lake.metadata("v")
    assert [version["version-id"] for version in view["versions"]] == list(range(3, 13))
    assert [entry["version-id"] for entry in view["version-log"]] == list(range(3, 13))
    ((definition,),) = lake.sql("SHOW VIEW v")
    assert lake.sql(f"DROP VIEW v; {definition} SELECT n FROM v") == [(12,)]


def test_a_view_that_is_not_one_query_runs_nothing(lake):
    lake.sql("CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS SELECT n FROM t")
    view = lake.metadata("v")
    for text in ("DELETE FROM t", "SELECT 1; DELETE FROM t"):
        view["versions"][0]["representations"][0]["sql"] = text
        local_path(lake.metadata_location("v")).write_text(json.dumps(view))
        assert 'view "public.v"' in lake.error("SELECT * FROM v")
    assert lake.sql("SELECT n FROM t") == [(1,)]
