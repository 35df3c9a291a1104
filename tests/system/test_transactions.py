"""The rules of transactions, as a client of the server meets them."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from psycopg.errors import QueryCanceled, SerializationFailure
from pyiceberg.table import StaticTable

from backends import on_every_backend
from harness import ENVIRONMENT, eventually, table_properties
from raw_client import RawClient, cancel, query


def other_engine(lake, table):
    return StaticTable.from_metadata(lake.metadata_location(table), lake.iceberg_properties)


@on_every_backend
def test_a_batch_its_rollback_and_its_refusal_run_from_psql(lake, server):
    columns = "(sale_id int, store_id int, sale_date date, amount decimal(10,2))"
    lake.sql(f"""CREATE SCHEMA shop; CREATE TABLE shop.sales {columns}; CREATE TABLE shop.pos_sales {columns};
        CREATE TABLE shop.pos_voids AS SELECT 2 AS sale_id;
        INSERT INTO shop.sales VALUES (1, 1, '2026-10-06', 10), (2, 1, '2026-10-06', 20);
        INSERT INTO shop.pos_sales VALUES (1, 1, '2026-10-06', 11), (3, 1, '2026-10-06', 30)""")
    void = "DELETE FROM shop.sales WHERE sale_id IN (SELECT sale_id FROM shop.pos_voids)"
    steps = [
        (
            f"""CREATE TABLE shop.orders (order_id int, customer_id int, order_date date, total_amount decimal(10,2))
            USING ICEBERG LOCATION '{lake.path}/orders/'""",
            "CREATE TABLE",
        ),
        ("BEGIN", "BEGIN"),
        (
            """MERGE INTO shop.sales USING shop.pos_sales p ON sales.sale_id = p.sale_id
            WHEN MATCHED THEN UPDATE SET amount = p.amount
            WHEN NOT MATCHED THEN INSERT VALUES (p.sale_id, p.store_id, p.sale_date, p.amount)""",
            "MERGE 2",
        ),
        (void, "DELETE 1"),
        ("SELECT sum(amount) FROM shop.sales WHERE sale_date = '2026-10-06'", "41.00"),
        ("COMMIT", "COMMIT"),
        ("BEGIN", "BEGIN"),
        ("INSERT INTO dev.shop.orders VALUES (12346, 5432, '2026-10-06', 150.75)", "INSERT 0 1"),
        ("UPDATE dev.shop.orders SET total_amount = 160.75 WHERE order_id = 12346", "UPDATE 1"),
        ("ROLLBACK", "ROLLBACK"),
        ("BEGIN", "BEGIN"),
        (void, "DELETE 0"),
        ("DELETE FROM shop.pos_voids", None),
        ("COMMIT", "ROLLBACK"),
    ]
    psql = ["psql", "-XAt", "-h", "127.0.0.1", "-p", str(server.port), "-U", "admin", "dev"]
    script = "".join(f"{statement};\n" for statement, _ in steps)
    done = subprocess.run(psql, input=script, capture_output=True, text=True, timeout=300, env=ENVIRONMENT)
    assert done.stdout.splitlines() == [answer for _, answer in steps if answer]
    assert done.stderr.count("ERROR:") == 1 and "Only a single Iceberg table" in done.stderr
    assert len(lake.metadata("shop.sales")["snapshots"]) == 2
    assert not [file for file in lake.files() if "/orders/data/" in str(file)]


@on_every_backend
def test_rows_written_and_changed_in_one_transaction_are_right_for_another_engine(lake, server, version):
    lake.sql(f"CREATE TABLE t (id int) {table_properties(version)}")
    with server.connect(autocommit=False) as connection:
        connection.execute("INSERT INTO t VALUES (10), (20), (40)")
        connection.execute("UPDATE t SET id = 30 WHERE id = 10")
        connection.execute("DELETE FROM t WHERE id = 20")
        if version == 3:
            lineage = connection.execute("SELECT DISTINCT _row_id, _last_updated_sequence_number FROM t")
            assert lineage.fetchall() == [(None, None)]
    table = other_engine(lake, "t")
    assert len(table.snapshots()) == 1
    assert sorted(table.scan().to_arrow()["id"].to_pylist()) == [30, 40]


def test_a_file_that_its_own_transaction_empties_is_gone_for_every_reader(lake, version):
    lake.sql(f"""CREATE TABLE t (id int) {table_properties(version)};
        BEGIN; INSERT INTO t VALUES (10), (20); UPDATE t SET id = 30 WHERE id = 10; DELETE FROM t WHERE id = 20; COMMIT""")
    table = other_engine(lake, "t")
    assert len(table.snapshots()) == 1
    assert table.scan().to_arrow()["id"].to_pylist() == [30]
    assert lake.sql("SELECT id FROM t") == [(30,)]


@on_every_backend
def test_serializable_depends_on_what_the_filters_let_through(lake, server):
    lake.sql("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id / 10 AS p FROM range(30) r(id)")
    with server.connect() as ours, server.connect() as theirs:
        for read, row, commits in [
            ("SELECT count(*) FROM t WHERE p = 0", (5, 1), True),
            ("SELECT * FROM t WHERE id BETWEEN 1 AND 5", (100, 0), True),
            ("DELETE FROM t WHERE p = 2 AND id % 7 = 0", (21, 1), True),
            ("SELECT count(*) FROM t WHERE p = 0", (5, 0), False),  # answered from metadata
            ("SELECT * FROM t WHERE id = 5000", (5000, 0), False),  # opens no file
            ("DELETE FROM t WHERE p = 7", (1, 7), False),
        ]:
            ours.execute(f"BEGIN ISOLATION LEVEL SERIALIZABLE; {read}; INSERT INTO t VALUES (50, 5)")
            theirs.execute("INSERT INTO t VALUES (%s, %s)", row)
            if commits:
                assert ours.execute("COMMIT").statusmessage == "COMMIT"
            else:
                with pytest.raises(SerializationFailure, match="might have read"):
                    ours.execute("COMMIT")


def test_of_two_serializable_merges_of_one_key_into_different_partitions_one_fails(lake, server):
    lake.sql("CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS id, 0 AS p")
    with server.connect() as first, server.connect() as second:
        for p, connection in enumerate([first, second], start=1):
            connection.execute(f"""BEGIN ISOLATION LEVEL SERIALIZABLE;
                MERGE INTO t USING (SELECT 77 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, {p})""")
        first.execute("COMMIT")
        with pytest.raises(SerializationFailure):
            second.execute("COMMIT")
    assert lake.sql("SELECT p FROM t WHERE id = 77") == [(1,)]


def start_losing(lake, writer):
    """Has `writer` insert into the table t, which another process rolls back just ahead of the commit."""
    empty = lake.metadata_location("t")
    lake.sql("INSERT INTO t VALUES (0)")
    before = lake.files()
    with closing(sqlite3.connect(lake.path / "catalog.db")) as catalog, catalog:
        catalog.execute("UPDATE iceberg_tables SET metadata_location = ?", [empty])
        writer.send(query("INSERT INTO t VALUES (1)"))
        eventually(lambda: any("snap" in path.name for path in lake.files() - before))
    return before


@pytest.mark.parametrize(
    "queued",
    ["INSERT INTO t VALUES (2)", "BEGIN; INSERT INTO t VALUES (2); COMMIT", "ALTER TABLE t ADD COLUMN c int"],
    ids=["autocommit", "block", "alter"],
)
def test_writers_are_cancelled_while_they_back_off_and_while_they_queue(lake, server, queued):
    waits = "'commit.retry.min-wait-ms'='600000', 'commit.retry.max-wait-ms'='600000'"
    lake.sql(f"CREATE TABLE t (id int) TABLE PROPERTIES ({waits})")
    with RawClient(server) as loser, server.connect(options="-c statement_timeout=500") as next_in_line:
        before = start_losing(lake, loser)
        with pytest.raises(QueryCanceled, match="statement timeout"):
            next_in_line.execute(queued)
        cancel(server, loser.key)
        assert loser.exchange() == ["E 57014", "Z I"]
        assert lake.files() == before
        assert loser.exchange(query("INSERT INTO t VALUES (3)")) == ["C INSERT 0 1", "Z I"]
    assert lake.sql("SELECT * FROM t") == [(3,)]
