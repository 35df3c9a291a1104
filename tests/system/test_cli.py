"""`frazil sql`, `check` and `demo` as a script would use them."""

import json
import signal
import subprocess

import pytest

from harness import BINARY, ENVIRONMENT, local_path, table_properties

ENDLESS = "SELECT n FROM range(1000000000000000) r(n)"


def frazil(*arguments, **options):
    options = {"env": ENVIRONMENT, "input": ""} | options
    return subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)


def start(lake, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(lake.command("sql", *arguments), text=True, env=ENVIRONMENT, **pipes)


def test_version_and_help():
    assert frazil("--version").stdout.startswith("frazil 0.")
    done = frazil("sql", "--help")
    assert done.returncode == 0 and "--format" in done.stdout and "--warehouse" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "sql"),
        (["sqll"], "sqll"),
        (["sql", "SELECT 1"], "SELECT 1"),
        (["sql", "--format", "xml"], "xml"),
        (["sql", "--threads", "0"], "--threads"),
        (["sql", "--memory-limit", "lots"], "--memory-limit"),
        (["sql", "--catalog", ""], "--catalog"),
        (["sql", "--config", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_usage_exits_with_2(tmp_path, arguments, named):
    done = frazil(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and named in done.stderr


def test_the_warehouse_is_created_by_the_first_write_which_says_where(tmp_path):
    assert frazil("sql", "-c", "SELECT 1; SHOW TABLES", cwd=tmp_path).returncode == 0
    assert not any(tmp_path.iterdir())
    assert str(tmp_path / "warehouse") in frazil("sql", "-c", "CREATE SCHEMA a", cwd=tmp_path).stderr
    assert frazil("sql", "-c", "CREATE SCHEMA b", cwd=tmp_path).stderr == ""


def test_options_come_from_the_environment_or_a_config_file(tmp_path):
    create = ["sql", "-c", "CREATE SCHEMA s"]
    frazil(*create, cwd=tmp_path, env=ENVIRONMENT | {"FRAZIL_WAREHOUSE": "a"})
    (tmp_path / "frazil.toml").write_text('warehouse = "b"\nthreads = 3\nmemory-limit = "1GB"\n')
    frazil(*create, "--config", "frazil.toml", cwd=tmp_path)
    frazil(*create, "--config", "frazil.toml", "--warehouse", "c", cwd=tmp_path)
    assert sorted(path.parent.name for path in tmp_path.glob("*/catalog.db")) == ["a", "b", "c"]
    query = "SELECT current_setting('threads') AS n"
    assert frazil("sql", "--config", "frazil.toml", "--format=json", "-c", query, cwd=tmp_path).stdout == '{"n":3}\n'

    (tmp_path / "frazil.toml").write_text('warehous = "b"\n')
    done = frazil(*create, "--config", "frazil.toml", cwd=tmp_path)
    assert done.returncode == 2 and 'unknown key "warehous"' in done.stderr


def test_the_table_format(lake):
    done = lake.run(
        "sql", "-c", "SET timezone = UTC; SELECT * FROM (VALUES (1, E'é\\nb', ''), (200, NULL, 'x')) v(n, s, t)"
    )
    assert [line.rstrip() for line in done.stdout.split("\n")] == [
        "SET",
        "   n | s    | t",
        "-----+------+---",
        "   1 | é    |",
        "     | b    |",
        " 200 | NULL | x",
        "(2 rows)",
        "",
        "",
    ]


def test_csv_holds_only_rows_and_tells_null_from_empty(lake):
    done = lake.run("sql", "--format", "csv", "-c", """COMMIT; SELECT NULL AS a, '' AS b, 'x,"y"' AS "c,d" """)
    assert done.stdout == 'a,b,"c,d"\n,"","x,""y"""\n'
    assert "NOTICE:" in done.stderr


def test_json_loses_no_value_to_a_repeated_name(lake):
    done = lake.run("sql", "--format", "json", "-c", "SELECT 1 AS a, 2 AS a, 3 AS a_2, [1.50] AS a")
    assert list(json.loads(done.stdout).items()) == [("a", 1), ("a_3", 2), ("a_2", 3), ("a_4", [1.5])]


def test_commands_and_a_file_share_a_session_in_autocommit(lake, tmp_path):
    (tmp_path / "script.sql").write_bytes(
        b"\xef\xbb\xbfINSERT INTO t VALUES (2);\r\n-- done\r\nCOMMIT;\r\nSELECT * FROM t"
    )
    commands = ["-c", "CREATE TABLE t (a int); INSERT INTO t VALUES (1)", "-c", "BEGIN", "-f", tmp_path / "script.sql"]
    assert sorted(lake.sql("", *commands)) == [(1,), (2,)]
    assert "absent.sql" in lake.error("", "-c", "DROP TABLE t", "-f", tmp_path / "absent.sql")
    assert len(lake.metadata("t")["snapshots"]) == 2


def test_a_script_stops_at_its_first_error_and_points_at_it(lake):
    script = "CREATE TABLE t (a int);\n\n/* é */ SELECT a::float,\n  'é', absent FROM t;\nDROP TABLE t;"
    lines = lake.error(script).split("\n")
    place = lines.index("LINE 4:   'é', absent FROM t;")
    assert lines[place + 1] == " " * lines[place].index("absent") + "^"
    assert lake.sql("SELECT count(*) FROM t") == [(0,)]
    assert "LINE 2: DROP TABLE t;\nHINT:" in lake.error("BEGIN;\nDROP TABLE t;")
    assert len(lake.error("SELECT " + "1, " * 1000 + "absent" + ", 1" * 1000)) < 1000


def test_a_script_that_ends_in_a_transaction_rolls_back(lake):
    lake.sql("CREATE TABLE t (a int)")
    before = lake.files()
    assert "rolled back" in lake.error("BEGIN; INSERT INTO t VALUES (1);")
    assert lake.files() == before


def test_each_statement_runs_as_soon_as_it_arrives(lake):
    with start(lake, "--format", "json") as process:
        for n in range(2):
            process.stdin.write(f"SELECT {n} AS n;")
            process.stdin.flush()
            assert json.loads(process.stdout.readline()) == {"n": n}
    assert process.returncode == 0


def test_copy_takes_data_from_the_script_or_from_standard_input(lake, tmp_path):
    lake.sql("CREATE TABLE t (a int, s varchar)")
    inline = "COPY t FROM STDIN; -- data\n1\tit's;\n2\t\\N\n\\.\nSELECT count(*) FROM t;\n"
    assert lake.sql(inline) == [(2,)]
    (tmp_path / "inline.sql").write_text(inline)
    assert lake.sql("", "-f", tmp_path / "inline.sql") == [(4,)]
    assert lake.sql("3,x\n", "-c", "COPY t FROM STDIN CSV; SELECT count(*) FROM t") == [(5,)]
    (tmp_path / "piped.sql").write_text("COPY t (s) FROM STDIN WITH (FORMAT csv);\nSELECT count(*) FROM t;")
    assert lake.sql("y\n", "-f", tmp_path / "piped.sql") == [(6,)]
    assert "LINE 6:" in lake.error(inline + "SELEC")


@pytest.mark.parametrize("options", ["", "CSV HEADER", "(FORMAT csv, DELIMITER '|', NULL 'x')", "(FORMAT json)"])
def test_what_copy_prints_loads_back_the_same(lake, options):
    lake.sql(r"""CREATE TABLE t (n int, s varchar); CREATE TABLE u (LIKE t);
        INSERT INTO t VALUES (1, NULL), (2, ''), (3, E'a\tb\n"c",|\\N'), (4, 'x'), (NULL, '\.')""")
    printed = lake.run("sql", "-c", f"COPY t TO STDOUT {options}").stdout
    lake.sql(printed, "-c", f"COPY u FROM STDIN {options}")
    assert lake.sql("SELECT * FROM u ORDER BY n") == lake.sql("SELECT * FROM t ORDER BY n")


def test_only_explain_analyze_writes(lake):
    lake.sql("CREATE TABLE t (a int)")
    assert lake.sql("EXPLAIN INSERT INTO t VALUES (1)") and lake.sql("EXPLAIN ANALYZE INSERT INTO t VALUES (2)")
    assert lake.sql("SELECT * FROM t") == [(2,)]


def test_show_table_recreates_the_table(lake, tmp_path, version):
    defaults = """, x float DEFAULT 0.1, y real DEFAULT 1e-7, s text DEFAULT 'it''s\n\\', b varbyte DEFAULT X'00ff',
        at timestamptz DEFAULT '1969-01-01 00:00:00.5+02', u uuid DEFAULT '00000000-0000-0000-0000-0000000000ff',
        ns timestamp_ns DEFAULT '2026-01-01 00:00:00.000000001', d decimal(38,37) DEFAULT -1.5, v super"""
    name = '"odd schema"."a;""b"'
    lake.sql(f"""CREATE SCHEMA "odd schema";
        CREATE TABLE {name} ("like" int NOT NULL COMMENT 'why', "2nd.é" date, "check" time,
          m map(text, struct("a b" decimal(5,2)[], c bigint NOT NULL)) {defaults if version == 3 else ""})
        PARTITIONED BY (truncate(5, "like"), month("2nd.é"), "check") LOCATION '{tmp_path}/it''s here'
        TABLE PROPERTIES ('format-version'='{version}', 'compression_type'='gzip', 'owner''s'='a''b')""")
    first = lake.metadata('odd schema.a;"b')
    ((ddl,),) = lake.sql(f"SHOW TABLE {name}")
    lake.sql(f"DROP TABLE {name} PURGE; {ddl}")
    second = lake.metadata('odd schema.a;"b')
    assert first["table-uuid"] != second["table-uuid"]
    for key in ("format-version", "location", "schemas", "partition-specs", "properties"):
        assert first[key] == second[key]


def test_register_adopts_a_dropped_table(lake, version):
    lake.sql(f"CREATE TABLE t {table_properties(version)} AS SELECT 1 AS a")
    location = lake.metadata_location("t")
    assert lake.sql(f"DROP TABLE t; REGISTER TABLE u FROM '{location}'; SELECT * FROM u") == [(1,)]


def test_a_table_whose_metadata_is_lost_can_be_dropped(lake):
    lake.sql("CREATE TABLE t (a int)")
    local_path(lake.metadata_location("t")).unlink()
    assert lake.sql("DROP TABLE t; SHOW TABLES") == []


def test_a_closed_pipe_ends_it_quietly(lake):
    with start(lake, "--format", "csv", "-c", ENDLESS) as process:
        assert process.stdout.readline() == "n\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_publishes_nothing(lake, how):
    lake.sql("CREATE TABLE t (n bigint)")
    before = lake.files()
    script = f"BEGIN; INSERT INTO t VALUES (1); INSERT INTO t {ENDLESS} WHERE hash(n) = 1; COMMIT"
    with start(lake, "-c", script) as process:
        assert [process.stdout.readline(), process.stdout.readline()] == ["BEGIN\n", "INSERT 0 1\n"]
        process.send_signal(how)
        assert "canceling statement" in process.stderr.read() and process.wait() == 1
    assert lake.files() == before


def test_check_names_what_is_broken(lake):
    lake.sql("CREATE SCHEMA s; CREATE TABLE s.good AS SELECT 1 AS a; CREATE TABLE bad AS SELECT 1 AS a")
    assert lake.run("check").stdout == "public.bad: ok\ns.good: ok\n"
    (lost,) = local_path(lake.metadata("bad")["location"]).rglob("*.parquet")
    lost.unlink()
    done = lake.run("check")
    assert done.returncode == 1 and lost.name in done.stdout
    assert lake.run("check", "S.Good").returncode == 0
    done = lake.run("check", "absent")
    assert done.returncode == 1 and "absent" in done.stdout + done.stderr


def test_the_demo_runs_anywhere_and_leaves_nothing(tmp_path):
    done = frazil("demo", cwd=tmp_path, env=ENVIRONMENT | {"TMPDIR": str(tmp_path)})
    assert (done.returncode, done.stderr) == (0, "NOTICE:  dead letters: 1 delivered, 1 still refused\n")
    assert all(part in done.stdout for part in ("pending", "_row_id", "PUFFIN", "TYPE_MISMATCH", "That is the tour"))
    assert not any(tmp_path.iterdir())
