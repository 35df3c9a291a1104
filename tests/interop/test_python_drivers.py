"""Python's drivers, over TLS and with a login."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pandas
import pytest
import redshift_connector
import sqlalchemy
from redshift_connector.interval import Interval, IntervalDayToSecond, IntervalYearToMonth

from secured import PASSWORDS, SecureServer

VALUES = {
    "boolean": True,
    "int": -7,
    "bigint": 2**62,
    "real": 1.5,
    "double precision": 0.1,
    "decimal(20,4)": Decimal("-1234567890123456.7891"),
    "varchar": "it's ñ",
    "date": date(1969, 12, 31),
    "time": time(23, 59, 58, 123456),
    "timestamp": datetime(2026, 10, 6, 12, 0, 0, 123),
    "timestamptz": datetime(2026, 10, 6, 12, tzinfo=UTC),
    "uuid": UUID(int=2**127 + 5),
    "varbyte": b"\x00\xff\\x",
}
NAMES = [f"c{i}" for i in range(len(VALUES))]
INSERT = f"INSERT INTO t VALUES ({', '.join(['%s'] * len(VALUES))})"


@pytest.fixture
def secure(lake):
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(NAMES, VALUES, strict=True))
    lake.sql(f"CREATE TABLE t ({columns}) TABLE PROPERTIES ('format-version'='3'); CREATE VIEW v AS SELECT c1 FROM t")
    with SecureServer(lake) as running:
        yield running


@pytest.fixture
def redshift(secure, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(secure.certificate))
    login = {"user": "writer", "password": PASSWORDS["writer"], "sslmode": "verify-full"}
    with redshift_connector.connect(host="127.0.0.1", port=secure.port, database="dev", **login) as connection:
        yield connection


def write_commit_and_roll_back(connection, lake, row):
    """Returns the table's rows."""
    cursor = connection.cursor()
    cursor.execute(INSERT, row)
    cursor.execute(INSERT, [None] * len(row))
    assert lake.sql("SELECT count(*) FROM t") == [(0,)]
    connection.commit()
    assert lake.sql("SELECT count(*), max(hex(c12)) FROM t") == [(2, "00FF5C78")]
    cursor.execute("DELETE FROM t WHERE " + " AND ".join(f"{name} = %s" for name in NAMES), row)
    assert cursor.rowcount == 1
    connection.rollback()
    cursor.execute("SELECT * FROM t ORDER BY c1")
    return [list(fetched) for fetched in cursor.fetchall()]


def test_psycopg_binds_every_type_and_lists_columns(secure, lake):
    with secure.connect(False, "writer") as connection:
        row = list(VALUES.values())
        assert write_commit_and_roll_back(connection, lake, row) == [row, [None] * len(row)]
        listing = "SELECT table_name, count(*) FROM information_schema.columns GROUP BY 1 ORDER BY 1"
        assert connection.execute(listing).fetchall() == [("t", len(row)), ("v", 1)]


def test_redshift_connector_binds_every_type(redshift, lake):
    # It has no UUID, and gives a varbyte as hex digits.
    sent = VALUES | {"uuid": str(VALUES["uuid"])}
    received = list((sent | {"varbyte": VALUES["varbyte"].hex()}).values())
    assert write_commit_and_roll_back(redshift, lake, list(sent.values())) == [received, [None] * len(sent)]


def test_redshift_connector_has_its_own_intervals_and_super(redshift):
    cursor = redshift.cursor()
    spans = [timedelta(days=3, seconds=1), Interval(months=14), IntervalYearToMonth(14), IntervalDayToSecond(10**6)]
    cursor.execute("SELECT " + ", ".join(["timestamp '2026-01-01' + %s"] * 4), spans)
    assert list(map(str, cursor.fetchone())) == [
        "2026-01-04 00:00:01",
        *["2027-03-01 00:00:00"] * 2,
        "2026-01-01 00:00:01",
    ]
    cursor.execute("SELECT interval '2 days 1 second', interval '40000 days', interval '1 month 2 days', {'a': [1]}")
    short, long, mixed, nested = cursor.fetchone()
    assert (short, long, mixed) == (timedelta(2, 1), timedelta(40000), Interval(0, 2, 1))
    assert json.loads(nested) == {"a": [1]} and cursor.description[3][1] == 4000


def test_redshift_connector_goes_on_after_a_statement_that_cannot_be_planned(redshift):
    cursor = redshift.cursor()
    for statement, code in [("SELECT * FROM absent", "42P01"), ("SELECT 1 +", "42601")]:
        with pytest.raises(redshift_connector.ProgrammingError, match=code):
            cursor.execute(statement + " " * 20000)
        with pytest.raises(redshift_connector.ProgrammingError, match="25P02"):
            cursor.execute("SELECT 2")
        redshift.rollback()
        assert cursor.execute("SELECT pg_backend_pid() > 0").fetchone() == [True]


def test_redshift_connector_lists_and_fetches_by_cursor(redshift, lake):
    lake.sql("CREATE TABLE damaged (id int)")
    # The server may have cached the real file already, so removing that would not do.
    with closing(sqlite3.connect(lake.path / "catalog.db", timeout=30)) as catalog, catalog:
        catalog.execute("UPDATE iceberg_tables SET metadata_location = 'file:///gone' WHERE table_name = 'damaged'")
    cursor = redshift.cursor()
    assert [row[0] for row in cursor.get_catalogs()] == ["dev"]
    assert [row[0] for row in cursor.get_schemas()] == ["public"]
    assert [row[2:4] for row in map(tuple, cursor.get_tables())] == [
        ("damaged", "TABLE"),
        ("t", "TABLE"),
        ("v", "VIEW"),
    ]
    assert [row[3] for row in cursor.get_columns()] == [*NAMES, "c1"]
    assert [row[5] for row in cursor.get_columns(tablename_pattern="t", columnname_pattern="c5")] == ["numeric"]
    assert not cursor.get_primary_keys(table="t") and not cursor.get_procedures()

    cursor.execute("DECLARE c CURSOR FOR SELECT * FROM range(%s)", [5])
    parts = [[n for (n,) in cursor.execute("FETCH FORWARD 2 FROM c").fetchall()] for _ in range(4)]
    assert parts == [[0, 1], [2, 3], [4], []]


def test_pandas_writes_and_reads_through_sqlalchemy(secure, lake):
    login = {"host": "127.0.0.1", "port": secure.port, "database": "dev", "password": PASSWORDS["writer"]}
    tls = {"sslmode": "verify-full", "sslrootcert": str(secure.certificate)}
    engine = sqlalchemy.create_engine(sqlalchemy.URL.create("postgresql+psycopg", "writer", query=tls, **login))

    frame = pandas.DataFrame([list(VALUES.values())], columns=NAMES)
    types = {column["name"]: column["type"] for column in sqlalchemy.inspect(engine).get_columns("t")}
    with engine.connect() as connection:
        for end in (connection.rollback, connection.commit):
            connection.begin()
            frame.to_sql("t", connection, if_exists="append", index=False, dtype=types)
            assert lake.sql("SELECT count(*) FROM t") == [(0,)]
            end()
    assert pandas.read_sql_query("SELECT * FROM t", engine, coerce_float=False).values.tolist() == frame.values.tolist()
    assert list(pandas.read_sql_table("t", engine).columns) == NAMES

    # Making a table is DDL, which must stand alone.
    plain = frame[["c0", "c2", "c4", "c6", "c9"]]
    for _ in range(2):
        plain.to_sql("made", engine.execution_options(isolation_level="AUTOCOMMIT"), if_exists="replace", index=False)
    pandas.testing.assert_frame_equal(pandas.read_sql("SELECT * FROM made", engine), plain)
    assert sorted(sqlalchemy.inspect(engine).get_table_names()) == ["made", "t"]
    engine.dispose()
