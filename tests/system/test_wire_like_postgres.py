"""The same messages go to PostgreSQL and to Frazil, and must get the same replies."""

import os
import socket
import struct

import psycopg

from raw_client import (
    COPY_DONE,
    FLUSH,
    SYNC,
    RawClient,
    bind,
    close,
    describe,
    execute,
    message,
    parse,
    query,
    run,
    string,
)

ROWS = "SELECT id FROM t ORDER BY id"
BEGIN, ROLLBACK, FAIL = query("BEGIN"), query("ROLLBACK"), query("SELECT * FROM absent")
LITERALS = """SELECT true, (-2)::smallint, 3, 4::bigint, 1.5::real, 'NaN'::float8, 'ñ'::varchar, NULL::int,
    -12345.678::decimal(10,4), 0::decimal(5,2), 0.00001::decimal(9,6), 10000::decimal(9,0), date '1969-12-31',
    time '23:59:58.5', timestamp '1999-12-31 23:59:59.000001', timestamptz '2026-10-06 12:00:00+02',
    interval '1 month 2 days 3 seconds', '80000000-0000-0000-0000-000000000005'::uuid"""


def bind_with_formats(*formats):
    return message("B", b"\0\0" + struct.pack(f"!hhh{len(formats)}h", 0, 0, len(formats), *formats))


# Each item ends with one ReadyForQuery.
CONVERSATIONS = {
    "a table": [query("CREATE TABLE t (id int)"), query("INSERT INTO t VALUES (1), (2), (3), (4)")],
    "empty queries": [
        query(""),
        query(" ;; -- nothing"),
        parse("") + describe("S") + bind() + describe("P") + execute() + execute() + SYNC,
        parse("", types=[23]) + describe("S") + bind([b"1"]) + execute() + SYNC,
        SYNC,
        FLUSH + SYNC,
    ],
    "all is skipped until Sync": [
        bind(statement="absent") + query("SELECT 1") + parse("SELECT 1", "skipped") + close("S") + FLUSH + SYNC,
        describe("S", "skipped") + SYNC,
        describe("P") + SYNC,
        describe("P", "absent") + SYNC,
        execute("absent") + SYNC,
        close("S", "absent") + close("P", "absent") + SYNC,
    ],
    "a Parse that fails leaves its name free": [
        parse("SELECT * FROM absent", "s") + describe("S", "s") + SYNC,
        parse("SELECT 1 +", "s") + FLUSH + describe("S", "s") + SYNC,
        parse("SELECT 1", "s") + describe("S", "s") + close("S", "s") + SYNC,
    ],
    "an aborted transaction": [
        parse(ROWS, "rows") + parse("ROLLBACK", "end") + SYNC,
        BEGIN,
        bind(statement="rows", portal="begun") + execute("begun", 1) + bind(statement="rows", portal="fresh") + SYNC,
        FAIL,
        parse("SELECT 1", "late") + SYNC,
        bind(statement="rows") + SYNC,
        describe("S", "rows") + SYNC,
        execute("begun") + SYNC,
        execute("fresh") + SYNC,
        query(""),
        close("S", "rows") + close("P", "begun") + SYNC,
        describe("S", "end") + bind(statement="end") + describe("P") + execute() + SYNC,
        describe("S", "late") + SYNC,
    ],
    "suspension": [
        parse(ROWS) + bind() + execute(limit=2) * 4 + SYNC,
        parse(ROWS) + bind() + execute(limit=3) + describe("P") + execute(limit=-1) + SYNC,
        parse("DELETE FROM t WHERE id > 9") + bind() + execute(limit=1) + SYNC,
        BEGIN,
        parse(ROWS, "s") + bind(statement="s", portal="p") + execute("p", 1) + close("S", "s") + SYNC,
        execute("p", 1) + close("P", "p") + execute("p", 1) + SYNC,
        ROLLBACK,
    ],
    "the unnamed statement and portal": [
        parse("SELECT 1") + SYNC,
        bind() + execute() + SYNC,
        BEGIN,
        bind() + SYNC,
        ROLLBACK,
        BEGIN,
        parse(ROWS) + bind() + parse("SELECT 9") + execute(limit=1) + SYNC,
        query("SELECT 2"),
        execute() + SYNC,
        ROLLBACK,
    ],
    "a cursor is a portal": [
        query(f"DECLARE c CURSOR FOR {ROWS}"),
        query(f"BEGIN; DECLARE c CURSOR FOR {ROWS}"),
        describe("P", "c") + execute("c", 1) + SYNC,
        query("FETCH 1 FROM c"),
        execute("c", 1) + close("P", "c") + SYNC,
        query("FETCH 1 FROM c"),
        ROLLBACK,
    ],
    "transactions in a query string or a pipeline": [
        query("INSERT INTO t VALUES (5); COMMIT; SELECT 1 +"),
        query("INSERT INTO t VALUES (6); COMMIT; INSERT INTO t VALUES (7); SELECT * FROM absent"),
        run("INSERT INTO t VALUES (8)") + run("BEGIN") + SYNC,
        ROLLBACK,
        run("INSERT INTO t VALUES (9)") + query("SELECT * FROM absent"),
        query(ROWS),
    ],
    "formats": [
        query(LITERALS),
        parse(LITERALS) + bind(binary_results=True) + execute() + SYNC,
        parse("SELECT 1, 2") + bind_with_formats(0, 1) + execute() + SYNC,
        parse("SELECT $1, $2", types=[23, 25]) + bind([None, b""], binary=True) + execute() + SYNC,
    ],
    "COPY": [
        query("COPY t FROM STDIN") + message("f", string("no")) + message("d", b"1\n") + COPY_DONE,
        run("COPY t FROM STDIN") + message("d", b"10\n") + FLUSH + SYNC + COPY_DONE + SYNC,
        query("COPY (SELECT 1 WHERE false) TO STDOUT"),
    ],
    "the encoding": [query(f"SET client_encoding TO '{name}'") for name in ("sql_ascii", "utf-8", "Unicode")],
}


def replies_to(client, messages):
    """Without notices, whose wording and number are each server's own."""
    return [reply for reply in client.exchange(messages) if reply != "N"]


def test_frazil_replies_as_postgresql_does(server, postgres):
    with psycopg.connect(postgres.new_database(), options="-c TimeZone=UTC") as logged_in:
        connected = socket.socket(fileno=os.dup(logged_in.fileno()))
        with RawClient(connected, start=False) as theirs, RawClient(server) as ours:
            differences = [
                (title, step, got, expected)
                for title, conversation in CONVERSATIONS.items()
                for step, messages in enumerate(conversation)
                if (got := replies_to(ours, messages)) != (expected := replies_to(theirs, messages))
            ]
    assert not differences, "\n".join(map(str, differences))
