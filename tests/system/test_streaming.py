"""The STREAMING TABLE statements, the rules of a managed table, and the config file's sections for streams."""

import base64
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psycopg
import pytest

from harness import ENVIRONMENT, eventually, local_path
from server import Server
from streams import TIME, create, ids, lines, record, schema

GLUE_ARN = "arn:aws:glue:eu-west-1:123456789012:schema/registry/events"
NO_ZONE = "2026-10-06 12:00:00"


def ingest(lake, text):
    done = lake.run("ingest", "t", stdin=text)
    assert done.returncode == 0, done.stderr


def statuses(lake):
    return [
        json.loads(line) for line in lake.run("sql", "--format=json", stdin="SHOW STREAMING TABLES").stdout.splitlines()
    ]


def tables(lake):
    return [row[2] for row in lake.sql("SHOW TABLES")]


def test_a_stream_waits_for_a_server_and_shows_its_totals(lake, tmp_path):
    assert statuses(lake) == []
    lake.sql(create(f"FROM 'file://{tmp_path}/*.log'") + "CREATE TABLE ordinary (a int)")
    ingest(lake, lines(range(3)) + record(3, extra=1) + "\nbad\n")
    (status,) = statuses(lake)
    assert status.items() >= {"table_name": "t", "state": "waiting for a server", "rows": 4, "dead_letters": 1}.items()
    assert (status["source"], status["last_error"]) == (f"file://{tmp_path}/*.log", None)
    assert json.loads(status["dropped_fields"]) == {"extra": 1}
    lake.sql("ALTER STREAMING TABLE t PAUSE")
    assert statuses(lake)[0]["state"] == "paused"
    lake.sql("ALTER STREAMING TABLE t RESUME")
    assert statuses(lake)[0]["state"] == "waiting for a server"
    lake.check()


def test_show_table_gives_a_statement_that_makes_the_same_table(lake, tmp_path):
    clauses = f"""WITH (Freshness = '2 seconds', validation = strict, allow_writes = true, retention = '7 days')
        PARTITIONED BY (hour(sentAt)) TABLE PROPERTIES ('format-version'='3') FROM 'kafka://127.0.0.1:1/topic'
        LOCATION '{tmp_path}/here'"""
    lake.sql(create(clauses, sentAt=TIME, note={"type": "string", "description": "it''s"}))
    ((statement,),) = lake.sql("SHOW TABLE t")
    assert statement.startswith("CREATE STREAMING TABLE public.t") and "frazil.stream" not in statement
    assert all(
        part in statement for part in ("2 seconds", "strict", "7 days", '"sentAt"', "kafka://", "/here", "it''s")
    )
    assert lake.sql("DROP STREAMING TABLE t PURGE;" + statement + "SHOW TABLE t") == [(statement,)]
    assert lake.metadata("t")["format-version"] == 3
    assert lake.metadata("t_dead_letters")["properties"]["frazil.record-retention"] == "7 days"


def test_a_schema_file_is_found_from_the_current_folder_and_is_not_needed_afterwards(lake, tmp_path):
    (tmp_path / "id.json").write_text('{"type": "integer"}')
    (tmp_path / "schema.json").write_text(schema(id={"$ref": "id.json"}))
    command = lake.command("sql", "-c", "CREATE STREAMING TABLE t JSON SCHEMA 'schema.json'")
    subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, check=True, capture_output=True)
    for file in tmp_path.glob("*.json"):
        file.unlink()
    ingest(lake, lines([1]))
    assert ids(lake) == [1]


@pytest.mark.parametrize(
    ("statement", "message", "place"),
    [
        (create("WITH (freshnes = '1 second')"), "freshnes", "freshnes"),
        (create("WITH (start = 'latest', freshness = '99 ms')"), "100", "freshness"),
        (create("WITH (freshness = '16 minutes')"), "15 minutes", "freshness"),
        (create("WITH (freshness = 5 seconds)"), "single quotes", "seconds"),
        (create("WITH (validation = 'lax')"), "strict", "validation"),
        (create("WITH (time_zone = 'Mars/Olympus')"), "Mars/Olympus", "time_zone"),
        (create("WITH (start = 'soon')"), "earliest", "start"),
        (create("WITH (allow_writes = true, ALLOW_WRITES = true)"), "twice", "ALLOW_WRITES"),
        (create("FROM 'ftp://x'"), "kafka://", "'ftp"),
        (create("FROM 'file:///a' FROM 'file:///b'"), "twice", "FROM 'file:///b'"),
        (create("PARTITIONED BY (day(ts))"), "hour", "PARTITIONED"),
        (create("PARTITIONED BY (hour(absent))"), "absent", "PARTITIONED"),
        ("CREATE STREAMING TABLE t (id int)", "JSON Schema", "(id"),
        ("CREATE STREAMING TABLE t JSON SCHEMA 'absent.json'", "absent.json", "'absent"),
        ("CREATE STREAMING TABLE t JSON SCHEMA '{\"type\": '", "JSON", "'{"),
        ("ALTER STREAMING TABLE t ADD COLUMN a int", "PAUSE", "ADD"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_error_points_at_its_clause_and_creates_nothing(lake, statement, message, place):
    error, excerpt, caret, *hint = lake.error(statement).splitlines()
    assert message in error + "".join(hint)
    assert excerpt[caret.index("^") :].startswith(place)
    assert lake.files() == set()


def test_if_exists_and_if_not_exists(lake):
    lake.sql(create() + "CREATE TABLE ordinary (a int)")
    assert "already exists" in lake.error(create())
    assert "does not exist" in lake.error("DROP STREAMING TABLE absent")
    assert "not a streaming table" in lake.error("DROP STREAMING TABLE IF EXISTS ordinary")
    lake.sql(create(name="IF NOT EXISTS t") + "DROP STREAMING TABLE IF EXISTS absent")
    assert tables(lake) == ["ordinary", "t", "t_dead_letters"]


def test_the_statements_are_ddl(lake, server):
    lake.sql(create())
    with server.connect(autocommit=False) as connection:
        for statement in (create(name="u"), "ALTER STREAMING TABLE t PAUSE", "DROP STREAMING TABLE t"):
            with pytest.raises(psycopg.errors.ActiveSqlTransaction):
                connection.execute(statement)
            connection.rollback()
        assert connection.execute("SHOW STREAMING TABLES", binary=True).fetchone()[5] == 0


def test_the_table_is_managed_until_it_is_detached(lake):
    lake.sql(create())
    ingest(lake, lines(range(3)))
    for statement in (
        "INSERT INTO t SELECT * FROM t",
        "UPDATE t SET id = 9",
        "DELETE FROM t",
        "TRUNCATE t",
        "MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE",
        "ALTER TABLE t ADD COLUMN x int",
        "ALTER TABLE t RENAME TO u",
        "ALTER TABLE t SET TABLE PROPERTIES ('a'='b')",
        "DROP TABLE t",
    ):
        assert "streaming table" in lake.error(statement), statement
    lake.sql("ALTER STREAMING TABLE t SET (allow_writes = true); DELETE FROM t WHERE id = 0")
    assert "streaming table" in lake.error("DROP TABLE t")
    lake.sql("ALTER STREAMING TABLE t DETACH; ALTER TABLE t ADD COLUMN x int")
    assert (ids(lake), statuses(lake)) == ([1, 2], [])
    lake.check()


@pytest.mark.parametrize("purge", ["", "PURGE"])
def test_drop_takes_the_dead_letters_too(lake, purge):
    lake.sql(create())
    ingest(lake, lines([1]) + "bad\n")
    metadata = local_path(lake.metadata_location("t"))
    lake.sql(f"DROP STREAMING TABLE t {purge}")
    assert tables(lake) == [] and metadata.exists() == (not purge)


def test_the_schema_and_properties_can_grow(lake):
    lake.sql(create(small={"type": "integer", "maximum": 9}))
    ingest(lake, record(1, note="lost"))
    grown = schema(small={"type": "integer"}, note={"type": "string"})
    lake.sql(f"ALTER STREAMING TABLE t SET JSON SCHEMA '{grown}'")
    lake.sql("ALTER STREAMING TABLE t SET TABLE PROPERTIES ('format-version'='3')")
    ingest(lake, record(2, note="kept", small=2**40))
    assert lake.sql("SELECT id, small, note FROM t ORDER BY id") == [(1, None, None), (2, 2**40, "kept")]
    narrower = schema(small={"type": "boolean"}, note={"type": "string"})
    assert "small" in lake.error(f"ALTER STREAMING TABLE t SET JSON SCHEMA '{narrower}'")
    quoting = schema(small={"type": "integer"}, note={"type": ["string", "integer"]})
    assert "JSON text at $.note" in lake.error(f"ALTER STREAMING TABLE t SET JSON SCHEMA '{quoting}'")
    lake.check()


def test_a_running_ingest_of_standard_input_takes_up_a_new_schema(lake):
    lake.sql(create("WITH (freshness = '100 ms')"))
    with subprocess.Popen(lake.command("ingest", "t"), stdin=subprocess.PIPE, bufsize=0, env=ENVIRONMENT) as process:
        sent = [0]
        process.stdin.write(lines(sent).encode() + b'{"id": ')
        eventually(lambda: ids(lake) == sent)
        lake.sql(f"ALTER STREAMING TABLE t SET JSON SCHEMA '{schema(note={'type': 'string'})}'")

        def keeps_a_note():
            sent.append(len(sent))
            process.stdin.write(record(sent[-1], note="kept").removeprefix('{"id": ').encode() + b'\n{"id": ')
            return lake.sql("SELECT 1 FROM t WHERE note = 'kept'")

        eventually(keeps_a_note)
    assert (process.returncode, ids(lake)) == (0, sent)


def test_a_server_that_is_stopped_commits_what_it_has_read(lake, tmp_path):
    log = tmp_path / "app.log"
    log.write_text(lines(range(3)))
    lake.sql(create(f"FROM 'file://{log}' WITH (freshness = '15 minutes')"))
    with Server(lake):
        eventually(lambda: (statuses(lake)[0]["lag"] or "").endswith(" 0 bytes"))
        log.unlink()
    assert ids(lake) == [0, 1, 2]


def test_a_log_that_is_rotated_before_any_server_runs_is_not_lost(lake, tmp_path):
    lake.sql(create(f"FROM 'file://{tmp_path}/app.log' WITH (freshness = '100 ms')"))
    (tmp_path / "app.log.1").write_text(lines([1, 2]))
    (tmp_path / "app.log").write_text(lines([3]))
    with Server(lake):
        eventually(lambda: 3 in ids(lake))
    assert ids(lake) == [1, 2, 3]


def test_skipping_ahead_forgets_no_file_that_was_delivered(lake, tmp_path):
    lake.sql(create(f"FROM 'file://{tmp_path}/app.log'"))
    (tmp_path / "old.json").write_text(lines([1, 2]))
    for _ in range(2):
        assert lake.run("ingest", "t", tmp_path / "old.json").returncode == 0
        lake.sql("ALTER STREAMING TABLE t PAUSE; ALTER STREAMING TABLE t RESUME FROM 'latest'")
    assert ids(lake) == [1, 2]


@pytest.mark.parametrize(
    "start, rest, delivered",
    [
        ('{\n  "id": 1,', '\n  "ts": "2026-01-01T00:00:00Z"\n}\n', [1]),
        ('{"id": 1,\n', lines([2]), [2]),
        ('{"i', "\n " + lines([2]), [2]),
    ],
    ids=["completed", "abandoned", "abandoned for an indented one"],
)
def test_a_record_that_was_cut_at_a_line_end_is_refused_once(lake, tmp_path, start, rest, delivered):
    lake.sql(create())
    for text in (start, start + rest):
        (tmp_path / "a.json").write_text(text)
        lake.run("ingest", "t", tmp_path / "a.json")
    assert ids(lake) == delivered
    assert lake.sql("SELECT count(*) FROM t_dead_letters") == [(1,)]


def test_following_a_folder_is_shown_as_an_error(lake, tmp_path):
    lake.sql(create(f"FROM 'file://{tmp_path}'"))
    with Server(lake):
        eventually(lambda: "add /*" in (statuses(lake)[0]["last_error"] or ""))


def test_a_replay_moves_what_now_fits_and_only_once(lake):
    lake.sql(create("WITH (validation = 'strict')", age={"type": "integer", "minimum": 0}))
    ingest(lake, "\n".join([record(1), record(2, ts=NO_ZONE), record(3, age=-1)]))
    letters = "SELECT error_code, error_path FROM t_dead_letters ORDER BY 1"
    assert lake.sql(letters) == [("CONSTRAINT_VIOLATION", "$.age"), ("INVALID_FORMAT", "$.ts")]
    lake.sql("ALTER STREAMING TABLE t SET (time_zone = 'Asia/Tokyo')")
    for delivered in (1, 0):
        assert (
            f"{delivered} delivered, 1 still"
            in lake.run("sql", stdin="ALTER STREAMING TABLE t REPLAY DEAD LETTERS").stderr
        )
    assert lake.sql("SELECT id, ts FROM t ORDER BY id") == [(1, "2026-10-06 12:00:00"), (2, "2026-10-06 03:00:00")]
    assert lake.sql(letters) == [("CONSTRAINT_VIOLATION", "$.age")]
    lake.check()


@pytest.mark.parametrize(
    "verb", [["sql", "-c", "SELECT 1"], ["ingest", "t"], ["serve", "--port=0", "--http-port=0"]], ids=str
)
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[kafka]\n"sasl.pasword" = "hunter2"', "sasl.pasword"),
        ('[kafka]\nsecurity.protocol = "hunter2"', "security.protocol"),
        ('[registry]\npasword = "hunter2"', "registry.pasword"),
        ('[registry]\npassword = "hunter2"', "url"),
        ('[aws]\nsecret-access-key = "hunter2"', "aws.secret-access-key"),
        ('[kafak]\nsasl.password = "hunter2"', "kafak"),
        ("[registry]\npassword: hunter2", "line 2"),
    ],
)
def test_a_fault_in_the_config_file_is_named_without_its_value(lake, tmp_path, verb, text, named):
    (tmp_path / "frazil.toml").write_text(text)
    done = lake.run(*verb, "--config", tmp_path / "frazil.toml")
    assert done.returncode == 2 and named in done.stderr and "hunter2" not in done.stderr + done.stdout


def test_no_secret_is_stored_or_shown(lake, tmp_path):
    config = tmp_path / "frazil.toml"
    config.write_text("""kafka = { sasl.password = "hunter2", "socket.timeout.ms" = 5000 }
        registry = { url = "http://127.0.0.1:1", user = "me", password = "hunter2" }
        aws = { region = "eu-west-1", endpoint = "http://127.0.0.1:1" }""")
    shown = lake.sql(create("FROM 'kafka://127.0.0.1:1/a'") + "SHOW TABLE t; SHOW STREAMING TABLES", "--config", config)
    assert "hunter2" not in str(shown) and not any(b"hunter2" in file.read_bytes() for file in lake.files())
    assert "hunter2" not in lake.error(create("FROM 'kafka://me:hunter2@127.0.0.1:1/a'", name="u"))
    assert "hunter2" not in lake.error(
        "CREATE STREAMING TABLE u JSON SCHEMA 'http://me:hunter2@127.0.0.1:1/subjects/a'"
    )


class Registry(BaseHTTPRequestHandler):
    """Gives one schema, as a Confluent-style registry or as Glue, to whoever has the right credentials."""

    def do_GET(self):
        self.answer(base64.b64encode(b"me:hunter2").decode(), {"schemaType": "JSON", "schema": schema()})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer("Credential=me/", {"SchemaArn": GLUE_ARN, "DataFormat": "JSON", "SchemaDefinition": schema()})

    def answer(self, credentials, reply):
        self.send_response(200 if credentials in self.headers.get("Authorization", "") else 403)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@pytest.fixture
def registry():
    with HTTPServer(("127.0.0.1", 0), Registry) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{listening.server_port}"
        listening.shutdown()


@pytest.mark.parametrize("glue", [False, True], ids=["confluent", "glue"])
def test_every_command_reaches_a_registry_by_the_config_file(lake, tmp_path, monkeypatch, registry, glue):
    monkeypatch.setitem(ENVIRONMENT, "AWS_ACCESS_KEY_ID", "me")
    monkeypatch.setitem(ENVIRONMENT, "AWS_SECRET_ACCESS_KEY", "hunter2")
    config = tmp_path / "frazil.toml"
    config.write_text(f"""registry = {{ url = "{registry}", user = "me", password = "hunter2" }}
        aws.endpoint = "{registry}"
        access.sources = ["{GLUE_ARN}"]""")
    reference = GLUE_ARN if glue else f"{registry}/subjects/events-value"
    lake.sql(f"CREATE STREAMING TABLE a JSON SCHEMA '{reference}'", "--config", config)
    assert lake.run("ingest", "b", "--schema", reference, "--config", config, stdin=record(1)).returncode == 0
    with Server(lake, "--config", config) as server, server.connect() as connection:
        connection.execute(f"CREATE STREAMING TABLE c JSON SCHEMA '{reference}'")
        assert f"JSON SCHEMA '{reference}'" in connection.execute("SHOW TABLE c").fetchone()[0]
    assert [ids(lake, name) for name in "abc"] == [[], [1], []]
