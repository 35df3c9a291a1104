"""The server as a process: starting, limits, cancelling, clients that vanish, and stopping."""

import http.client
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from harness import eventually
from raw_client import FLUSH, SYNC, RawClient, bind, cancel, execute, parse, query, run, startup
from server import Server

ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9"
ENDLESS_ROWS = "SELECT range FROM range(1000000000000000)"


def start_endless(raw):
    """Returns once the server has the statement in hand."""
    raw.exchange(run("SELECT 1"), FLUSH, run(ENDLESS), FLUSH, until="C")


def test_it_refuses_an_address_beyond_loopback_and_a_port_in_use(lake, server):
    http_port = server.http.rpartition(":")[2]
    for arguments, cause in [
        (["--host", "0.0.0.0", "--port", 0, "--http-port", 0], "loopback"),
        (["--port", server.port, "--http-port", 0], f"port {server.port}: Address already in use"),
        (["--port", 0, "--http-port", http_port], f"port {http_port}: Address already in use"),
    ]:
        done = lake.run("serve", *arguments)
        assert done.returncode != 0 and cause in done.stderr, done.stderr


def test_the_http_port_refuses_a_foreign_host_or_origin(server):
    def status(**headers):
        with closing(http.client.HTTPConnection(server.http.removeprefix("http://"))) as connection:
            connection.request("GET", "/health", headers=headers)
            return connection.getresponse().status

    assert status() == status(Origin=server.http) == status(Host="localhost:1") == 200
    assert status(Host="localhost.example") == status(Origin="http://localhost:1") == status(Origin="null") == 403


def test_it_holds_two_hundred_connections(server):
    with ExitStack() as stack, ThreadPoolExecutor(20) as pool:
        connections = [stack.enter_context(server.connect()) for _ in range(200)]
        answers = pool.map(lambda number: connections[number].execute("SELECT %s", [number]).fetchone()[0], range(200))
        assert list(answers) == list(range(200))


def test_a_full_server_says_so_and_still_cancels(lake):
    with Server(lake, "--max-connections", 1) as server, RawClient(server) as first:
        with RawClient(server, start=False) as second:
            assert second.exchange(startup()) == ["E 53300"]
        first.exchange(query(ENDLESS_ROWS), until="D")
        cancel(server, first.key)
        assert first.exchange()[-2:] == ["E 57014", "Z I"]


def test_only_the_right_key_cancels_and_only_a_running_statement(server):
    with RawClient(server) as raw:
        cancel(server, raw.key)
        raw.exchange(query("SELECT repeat('x', 1000) FROM range(50000)"), until="D")
        cancel(server, raw.key[:-1] + bytes([raw.key[-1] ^ 1]))
        assert raw.exchange()[-2:] == ["C SELECT 50000", "Z I"]


@pytest.mark.parametrize("statement", [ENDLESS, "SELECT pg_sleep(100000)"], ids=["work", "sleep"])
def test_a_driver_cancels_a_statement_that_has_no_row_yet(server, statement):
    with server.connect() as connection, ThreadPoolExecutor(1) as pool:
        running = pool.submit(connection.execute, statement)
        eventually(lambda: connection.cancel_safe() or running.done())
        assert isinstance(running.exception(), psycopg.errors.QueryCanceled)
        assert connection.execute("SELECT 1").fetchone() == (1,)


def test_a_session_cancels_or_ends_another_by_its_id(lake, server):
    lake.sql("CREATE TABLE t (id int)")
    before = lake.files()
    with server.connect() as admin, RawClient(server) as busy, RawClient(server) as idle, RawClient(server) as deaf:

        def call(function, raw):
            return admin.execute(f"SELECT {function}(%s)", [int.from_bytes(raw.key[:4])]).fetchone()[0]

        assert admin.execute("SELECT pg_backend_pid()").fetchone() == (admin.info.backend_pid,)
        assert admin.execute("SELECT pg_cancel_backend(0), pg_terminate_backend(NULL)").fetchone() == (False, None)
        busy.exchange(query(ENDLESS_ROWS), until="D")
        assert call("pg_cancel_backend", busy)
        assert busy.exchange()[-2:] == ["E 57014", "Z I"]

        idle.exchange(query("BEGIN; INSERT INTO t VALUES (1)"))
        admin.execute(f"EXPLAIN SELECT pg_terminate_backend({int.from_bytes(idle.key[:4])})")
        assert idle.exchange(query("SELECT 1"))[-1] == "Z T"
        start_endless(busy)
        deaf.exchange(query(f"BEGIN; INSERT INTO t VALUES (2); {ENDLESS_ROWS}"), until="D")
        assert all(call("pg_terminate_backend", raw) for raw in (idle, busy, deaf))
        assert idle.exchange() == busy.exchange()[-1:] == ["E 57P01"]
        eventually(lambda: not call("pg_cancel_backend", deaf))
        assert lake.files() == before
    assert lake.sql("SELECT pg_backend_pid(), pg_terminate_backend(1)") == [(0, False)]


def test_a_copy_whose_data_has_stalled_is_cancelled(lake, server):
    lake.sql("CREATE TABLE t (id int)")
    with RawClient(server) as raw:
        raw.exchange(query("COPY t FROM STDIN"), until="G")
        cancel(server, raw.key)
        assert raw.exchange() == ["E 57014", "Z I"]


def test_an_endless_portal_is_not_read_into_memory_for_ever(server):
    with RawClient(server) as raw:
        raw.exchange(query("BEGIN"))
        raw.exchange(
            parse("SELECT repeat('x', 5000) FROM range(1000000000000000)"), bind(portal="p"), execute("p", 1), SYNC
        )
        assert raw.exchange(query("SELECT 1")) == ["E 54000", "Z E"]
        assert raw.exchange(query("ROLLBACK; SELECT 1"))[-3:] == ["D 1", "C SELECT 1", "Z I"]


def test_what_nests_too_deeply_fails_only_its_statement(server):
    def nested(depth):
        return f"""(repeat('{{"a":[', {depth} / 2) || repeat(']}}', {depth} / 2))"""

    def pattern(wildcard, count):
        return f"(repeat('{wildcard}a', {count}) || '_?')"

    text = "repeat('a', 200000)"
    with server.connect() as connection:
        for statement in [
            "SELECT " + "(" * 50000 + "1" + ")" * 50000,
            "SELECT 1" + " + 1" * 50000,
            "SELECT NULL::int" + "[]" * 50000,
            "CREATE TABLE deep (c int" + "[]" * 65 + ")",
        ]:
            with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="nested more than"):
                connection.execute(statement)
        for expression in [
            f"{nested(200000)}::json::variant",
            f"json_structure({nested(200000)})",
            f"json_merge_patch('1', {nested(200000)})",
            f"json_transform('1', {nested(200000)})",
            f"list_transform([{nested(200000)}], lambda json: json_contains(json, '1'))",
            f"{text} LIKE {pattern('%', 200000)}",
            f"{text} NOT ILIKE {pattern('%', 200000)} ESCAPE '!'",
            f"{text} GLOB {pattern('*', 200000)}",
        ]:
            with pytest.raises(psycopg.errors.ProgramLimitExceeded):
                connection.execute(f"SELECT {expression}")
        at_the_limits = f"""SELECT {nested(1000)}::json::variant IS NOT NULL, json_contains({nested(1000)}, '[]'),
            json_contains('"\\"' || repeat('[', 2000) || '"', '1'), {text} LIKE repeat('%a', 9999) || '_%'"""
        assert connection.execute(at_the_limits).fetchone() == (True, True, False, True)


def test_an_internal_error_of_the_executor_fails_only_its_statement(lake, server):
    lake.sql("CREATE TABLE t (id int)")
    with server.connect() as unlucky, server.connect(autocommit=False) as bystander:
        bystander.execute("INSERT INTO t VALUES (1)")
        with pytest.raises(psycopg.errors.InternalError_):
            unlucky.execute("SELECT st_setcrs(1::variant, 1::variant)")
        bystander.commit()
        assert unlucky.execute("SELECT * FROM t").fetchall() == [(1,)]


def test_a_variant_is_a_list_only_by_a_cast(server):
    with server.connect() as connection:
        for call in ("list_sort(v)", "list_grade_up(v)", "list_resize(v, 1, 1)"):
            with pytest.raises(psycopg.errors.UndefinedFunction):
                connection.execute(f"SELECT {call} FROM (SELECT [2, 1]::variant AS v)")
        assert connection.execute("SELECT list_sort([2, 1]::variant::int[])").fetchone() == ([1, 2],)


@pytest.mark.parametrize(
    "last",
    [b"", query(ENDLESS), query(ENDLESS_ROWS), query("COPY t FROM STDIN")],
    ids=["idle", "computing", "sending", "loading"],
)
def test_a_client_that_vanishes_is_rolled_back(lake, server, last):
    lake.sql("CREATE TABLE t (id int)")
    before = lake.files()
    with RawClient(server) as raw:
        assert raw.exchange(query("BEGIN; INSERT INTO t VALUES (1)"))[-1] == "Z T"
        assert lake.files() > before
        raw.send(last)
    eventually(lambda: lake.files() == before)


def test_a_client_that_never_starts_up_is_dropped(server):
    with RawClient(server, start=False) as silent:
        assert silent.exchange(startup()[:6]) == []


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["term", "int"])
def test_a_signal_ends_it_cleanly(lake, how):
    lake.sql("CREATE TABLE t (id int)")
    before = lake.files()
    with Server(lake) as server, RawClient(server) as idle, RawClient(server) as busy, RawClient(server) as deaf:
        idle.exchange(query("BEGIN; INSERT INTO t VALUES (1)"))
        start_endless(busy)
        deaf.exchange(query(ENDLESS_ROWS), until="D")
        assert server.stop(how) == 0
        assert idle.exchange() == busy.exchange()[-1:] == ["E 57P01"]
    assert lake.files() == before


def test_a_signal_ends_it_even_if_a_statement_cannot_be_cancelled(lake):
    # Backtracking over this one value takes years.
    stubborn = "SELECT repeat('a', 100) LIKE repeat('%a', 30) || 'b_'"
    with Server(lake) as server, RawClient(server) as raw:
        raw.exchange(run("SELECT 1"), FLUSH, run(stubborn), FLUSH, until="C")
        assert server.stop() == 0
