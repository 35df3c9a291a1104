"""The exact replies to each message of the PostgreSQL protocol."""

import random
import struct

import pytest

from raw_client import (
    COPY_DONE,
    FLUSH,
    SYNC,
    VERSION_3,
    RawClient,
    bind,
    close,
    describe,
    execute,
    message,
    packet,
    parse,
    query,
    run,
    startup,
    string,
)

COUNT = query("SELECT count(*) FROM t")


@pytest.fixture
def client(server):
    with RawClient(server) as raw:
        assert raw.exchange(query("CREATE TABLE t (id int)")) == ["C CREATE TABLE", "Z I"]
        yield raw


def test_start_up_declines_encryption_and_reports_settings(server):
    with RawClient(server, start=False) as raw:
        for request in (80877104, 80877103):
            raw.send(packet(struct.pack("!i", request)))
            assert raw.input.read(1) == b"N"
        options = r"-c TimeZone=Asia/Tokyo --application-name=a\ b"
        greeting = raw.exchange(startup(options=options, driver_version="1"))
        assert greeting[0] == "R" and "K" in greeting and greeting[-1] == "Z I"
        assert {"S TimeZone=Asia/Tokyo", "S application_name=a b", "S client_encoding=UTF8"} < set(greeting)
        assert {"S DateStyle=ISO, MDY", "S integer_datetimes=on", "S standard_conforming_strings=on"} < set(greeting)
        assert {"S in_hot_standby=off", "S default_transaction_read_only=off"} < set(greeting)
        assert raw.exchange(query("SET TimeZone TO 'UTC'")) == ["C SET", "S TimeZone=UTC", "Z I"]


def test_a_later_minor_version_is_negotiated_down(server):
    for hello in (startup(VERSION_3 + 2), startup(**{"_pq_.compression": "on"})):
        with RawClient(server, start=False) as raw:
            greeting = raw.exchange(hello)
            assert greeting[:2] == ["v", "R"] and greeting[-1] == "Z I"


def test_a_bad_start_up_is_refused(server):
    for hello, code in [
        (startup(database="other"), "3D000"),
        (startup(2 << 16), "0A000"),
        (startup(replication="database"), "0A000"),
        (startup(client_encoding="LATIN1"), "0A000"),
        (startup(options="-c no_such_setting=1"), "42704"),
        (startup(options="-x"), "42601"),
        (startup(TimeZone="Mars/Olympus"), "22023"),
        (startup(application_name=b"\xff"), "22021"),
        (packet(struct.pack("!i", VERSION_3) + b"user"), "08P01"),
        (b"GET / HTTP/1.1\r\n\r\n", "08P01"),
    ]:
        with RawClient(server, start=False) as raw:
            assert raw.exchange(hello)[-1] == f"E {code}"


@pytest.mark.parametrize("extended", [False, True], ids=["simple", "extended"])
def test_status_bytes_follow_the_transaction(client, extended):
    for statement, tag, status in [
        ("BEGIN", "C BEGIN", "T"),
        ("INSERT INTO t VALUES (1), (2)", "C INSERT 0 2", "T"),
        ("SELECT * FROM absent", "E 42P01", "E"),
        ("SELECT 1", "E 25P02", "E"),
        ("COMMIT", "C ROLLBACK", "I"),
        ("SELEC", "E 42601", "I"),
        ("BEGIN", "C BEGIN", "T"),
        ("SELEC", "E 42601", "E"),
        ("ROLLBACK", "C ROLLBACK", "I"),
        ("INSERT INTO t VALUES (1), (2), (3)", "C INSERT 0 3", "I"),
        ("UPDATE t SET id = 4 WHERE id > 1", "C UPDATE 2", "I"),
        ("DELETE FROM t WHERE id = 1", "C DELETE 1", "I"),
        ("SELECT * FROM t", "C SELECT 2", "I"),
        (" ; -- nothing", "I", "I"),
        ("DROP TABLE t", "C DROP TABLE", "I"),
    ]:
        replies = client.exchange(run(statement) + SYNC if extended else query(statement))
        assert replies[-2:] == [tag, f"Z {status}"], statement


def test_a_query_string_is_one_transaction(client):
    failing = query("INSERT INTO t VALUES (1); SELECT * FROM absent; INSERT INTO t VALUES (2)")
    assert client.exchange(failing) == ["C INSERT 0 1", "E 42P01", "Z I"]
    assert client.exchange(query("INSERT INTO t VALUES (3); BEGIN")) == ["C INSERT 0 1", "C BEGIN", "Z T"]
    assert client.exchange(query("ROLLBACK; SELECT count(*) FROM t")) == ["C ROLLBACK", "T", "D 0", "C SELECT 1", "Z I"]


def test_a_pipeline_is_one_transaction_and_skips_to_sync_after_an_error(client, lake):
    insert = run("INSERT INTO t VALUES (1)")
    replies = client.exchange(insert, run("SELECT * FROM absent"), insert, FLUSH, SYNC)
    assert replies == ["1", "2", "C INSERT 0 1", "1", "2", "E 42P01", "Z I"]
    assert client.exchange(insert, insert, SYNC)[-1] == "Z I"
    assert client.exchange(COUNT) == ["T", "D 2", "C SELECT 1", "Z I"]
    assert len(lake.metadata("t")["snapshots"]) == 1


def test_flush_answers_without_committing(client, lake):
    assert client.exchange(run("INSERT INTO t VALUES (1)"), FLUSH, until="C") == ["1", "2", "C INSERT 0 1"]
    assert lake.sql("SELECT count(*) FROM t") == [(0,)]
    assert client.exchange(SYNC) == ["Z I"]
    assert lake.sql("SELECT count(*) FROM t") == [(1,)]


def test_a_lone_statement_may_be_ddl_whatever_stands_before_its_sync(client):
    assert client.exchange(run("CREATE SCHEMA a"), FLUSH, SYNC) == ["1", "2", "C CREATE SCHEMA", "Z I"]
    assert client.exchange(run("CREATE SCHEMA b"), close("P"), SYNC) == ["1", "2", "C CREATE SCHEMA", "3", "Z I"]
    assert client.exchange(run("SELECT 1"), run("CREATE SCHEMA c"), SYNC)[-2:] == ["E 25001", "Z I"]


def test_a_portal_gives_rows_in_tens_until_its_transaction_ends(client):
    numbers = parse("SELECT * FROM range(25)") + bind(portal="p")
    ten = execute("p", 10) + SYNC
    rows = [f"D {number}" for number in range(25)]
    client.exchange(query("BEGIN"))
    assert client.exchange(numbers, ten) == ["1", "2", *rows[:10], "s", "Z T"]
    assert client.exchange(query("INSERT INTO t VALUES (1)")) == ["C INSERT 0 1", "Z T"]
    assert client.exchange(ten) == [*rows[10:20], "s", "Z T"]
    assert client.exchange(ten) == [*rows[20:], "C SELECT 5", "Z T"]
    assert client.exchange(ten) == ["C SELECT 0", "Z T"]
    client.exchange(query("COMMIT; BEGIN"))
    assert client.exchange(ten) == ["E 34000", "Z E"]
    client.exchange(query("ROLLBACK"))

    assert client.exchange(numbers, execute("p", 10), ten) == ["1", "2", *rows[:10], "s", *rows[10:20], "s", "Z I"]
    assert client.exchange(numbers, ten)[-2:] == ["s", "Z I"]
    assert client.exchange(ten) == ["E 34000", "Z I"]


def test_statements_are_described_run_and_closed_by_name(client):
    insert = parse("INSERT INTO t VALUES ($1)", "i")
    assert client.exchange(insert, describe("S", "i"), SYNC) == [
        "1",
        "t 23",
        "n",
        "Z I",
    ]
    assert client.exchange(bind([b"\0\0\0\7"], "i", binary=True), execute(), SYNC) == ["2", "C INSERT 0 1", "Z I"]
    assert client.exchange(parse("SELECT id FROM t WHERE id = $1", "s"), SYNC) == ["1", "Z I"]
    lookup = bind([b"\0\0\0\7"], "s", binary=True, binary_results=True)
    assert client.exchange(lookup, describe("P"), SYNC) == ["2", "T", "Z I"]
    assert client.exchange(lookup, execute(), SYNC) == ["2", "D \0\0\0\7", "C SELECT 1", "Z I"]

    client.exchange(query("ALTER TABLE t ALTER COLUMN id TYPE bigint"))
    assert client.exchange(bind([b"7"], "s"), execute(), SYNC) == ["2", "E 0A000", "Z I"]
    assert client.exchange(close("S", "s"), close("S", "s"), lookup, SYNC) == ["3", "3", "E 26000", "Z I"]


def test_a_statement_runs_with_the_types_that_it_was_described_with(client):
    for text, declared, values, described, row in [
        ("SELECT $1 + 1, $2 || 'x'", [], [b"2", b"007"], "t 1700 1043", "D 3,007x"),
        ("SELECT $1 + 1, $2 || 'x'", [], [None, None], "t 1700 1043", "D NULL,NULL"),
        (
            "SELECT date_trunc($1, $2)",
            [25, 1114],
            [b"year", b"0044-03-15 01:00:00 BC"],
            "t 25 1114",
            "D 0044-01-01 00:00:00 BC",
        ),
        ("SELECT 1 WHERE 2 = ANY($1) AND 5 > $2", [1007], [b"{1, 2}", b"4"], "t 1007 23", "D 1"),
        (
            "SELECT $1, $2",
            [1186, 1700],
            [b"-1 mons +2 days", b"-1.5E-7"],
            "t 1186 1700",
            "D -1 mons +2 days,-0.00000015",
        ),
    ]:
        replies = client.exchange(parse(text, types=declared), describe("S"), bind(values), execute(), SYNC)
        assert replies == ["1", described, "T", "2", row, "C SELECT 1", "Z I"]


def test_a_parameter_of_no_type_is_text_unless_text_will_not_do(client):
    select = parse("SELECT 7 - $1, $2, 1 + $3, 'b' = ANY($4), $5")
    assert (
        client.exchange(select, bind([b"2", b"007", None, b"{a,b}", b"{ a }"]), execute(), SYNC)[2]
        == "D 5,007,NULL,t,{ a }"
    )


def test_a_statement_may_have_as_many_parameters_as_the_protocol_counts(client):
    most = 65535
    values = [b"1"] * (most - 1) + [b"7"]
    for text, types in [(f"SELECT ${most}", [23] * most), (f"SELECT ${most}::int", [])]:
        replies = client.exchange(parse(text, types=types), describe("S"), bind(values), execute(), SYNC)
        assert len(replies[1].split()) == 1 + most and replies[-3] == "D 7"
    assert client.exchange(run(f"SELECT ${most + 1}"), SYNC)[-2:] == ["E 42601", "Z I"]


def test_deallocate_forgets_statements(client):
    client.exchange(parse("SELECT 1", "a"), parse("SELECT 2", "b"), SYNC)
    assert client.exchange(query("DEALLOCATE a")) == ["C DEALLOCATE", "Z I"]
    assert client.exchange(bind(statement="b"), bind(statement="a"), SYNC) == ["2", "E 26000", "Z I"]
    assert client.exchange(query("DEALLOCATE ALL")) == ["C DEALLOCATE ALL", "Z I"]
    assert client.exchange(parse("SELECT 3", "b"), SYNC) == ["1", "Z I"]


def test_a_bad_request_is_an_error_that_the_connection_survives(client):
    one = parse("SELECT $1", types=[23])
    for request, code in [
        (parse("SELECT 1", "twice") * 2, "42P05"),
        (parse("SELECT 1") + bind(portal="twice") * 2, "42P03"),
        (parse("SELECT 1; SELECT 2"), "42601"),
        (parse(b"SELECT '\xc3('"), "22021"),
        (one + bind(), "08P01"),
        (parse("SELECT $2") + bind([b"1"]), "08P01"),
        (parse("SELECT '$1' -- $2") + bind([b"1"]), "08P01"),
        (one + bind([b"\0\0\1"], binary=True), "22P03"),
        (one + bind([b"seven"]) + execute(), "22P02"),
        (parse("SELECT $1") + bind([b"a\0b"]), "22021"),
        (run("INSERT INTO t VALUES (1)") + execute(), "55000"),
        (message("B", b"\0\0\xff\xff"), "08P01"),
        (describe("X"), "08P01"),
    ]:
        assert client.exchange(request, SYNC)[-2:] == [f"E {code}", "Z I"], request
    assert client.exchange(message("F")) == ["E 0A000", "Z I"]
    assert client.exchange(COUNT)[1] == "D 0"


def test_what_is_no_message_ends_only_its_own_connection(server, client):
    for garbage in (b"?\0\0\0\4", b"Q\0\0\0\3", b"Q\x7f\xff\xff\xff", b"S\0\1\0\0"):
        with RawClient(server) as raw:
            assert raw.exchange(garbage) == ["E 08P01"]
    assert client.exchange(COUNT)[1] == "D 0"


def test_damaged_messages_always_get_an_answer(client):
    chance = random.Random(1)
    numeric = struct.pack("!hhhhhh", 2, 0, 0, 2, 12, 5000)
    array = struct.pack("!iiiiiii", 1, 0, 23, 1, 1, 4, 7)
    requests = [
        parse("SELECT $1, $2", types=[1700, 1007]),
        bind([numeric, array], binary=True),
        describe("P"),
        execute(),
    ]
    for _ in range(500):
        damaged = [bytearray(request) for request in requests]
        victim = chance.choice(damaged)
        victim[chance.randrange(5, len(victim))] = chance.randrange(256)
        replies = client.exchange(*damaged, SYNC)
        assert replies[-1] == "Z I" and "E XX000" not in replies, damaged


@pytest.mark.parametrize("extended", [False, True], ids=["simple", "extended"])
def test_copy_in_and_out(client, extended):
    def begin(statement):
        return parse(statement) + bind() + describe("P") + execute() + SYNC if extended else query(statement)

    opening, end = (["1", "2", "n"], SYNC) if extended else ([], b"")
    for data, outcome in [
        (message("d", b"1\n2") + message("d") + FLUSH + message("d", b"2\n") + COPY_DONE, "C COPY 2"),
        (message("d", b"3\n") + message("f", string("changed my mind")), "E 57014"),
        (message("d", b"4\nfive\n") + message("d", b"6\n") + COPY_DONE, "E 22"),
    ]:
        assert client.exchange(begin("COPY t FROM STDIN"), until="G") == [*opening, "G"]
        result, ready = client.exchange(data, end)
        assert result.startswith(outcome) and ready == "Z I"
    assert client.exchange(begin("COPY t TO STDOUT")) == [*opening, "H", "d", "d", "c", "C COPY 2", "Z I"]
    assert client.exchange(query("SELECT sum(id) FROM t"))[1] == "D 23"
