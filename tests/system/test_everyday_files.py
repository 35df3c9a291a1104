"""Scripts, config files and JSON Schemas as people save them, and input that is past a limit."""

import gzip
import os
import subprocess

import pytest

from harness import BINARY
from streams import ids, lines, schema

SCRIPT = "-- rows\nCREATE TEMP TABLE t (s varchar);\nCOPY t FROM STDIN;\nZoë\n\\.\nSELECT s FROM t;\n"
MB = 1 << 20


def encoded(text):
    return text.encode() if isinstance(text, str) else text


def test_a_script_runs_the_same_or_says_why_not(lake, tmp_path):
    for content, cause in [
        ("\ufeff" + SCRIPT.replace("\n", "\r\n"), None),
        (SCRIPT.rstrip(";\n"), None),
        (SCRIPT.replace(" ", "\u00a0"), None),
        (SCRIPT.replace("\\.", "\\.  "), None),
        (
            SCRIPT.replace("-- rows", "-- " + "x" * 3 * MB).replace("Zoë", "\\N\n" * MB + "Zoë")[:-2] + " WHERE s > ''",
            None,
        ),
        ("SELECT 1 AS “one”", "curly quote"),
        ("SELECT 5 \u2013n FROM range(1) r(n)", "no minus"),
        (SCRIPT.replace("\n", "\r"), "carriage return"),
        (SCRIPT.encode("utf-16"), "UTF8"),
        (SCRIPT.encode("latin-1"), "UTF-8"),
    ]:
        (tmp_path / "script.sql").write_bytes(encoded(content))
        done = lake.run("sql", "--format", "csv", "-f", tmp_path / "script.sql")
        assert cause in done.stderr if cause else done.stdout == "s\nZoë\n", (content[:80], done.stderr)
        assert done.returncode == (1 if cause else 0)
    assert "cannot read script" in lake.run("sql", "-f", tmp_path).stderr


def test_a_config_file_means_the_same_or_says_why_not(lake, tmp_path):
    config = '# lake\nwarehouse = "~/café"\nthreads = 1\n'
    for content, cause in [
        ("\ufeff" + config.replace("\n", " \r\n\r\n"), None),
        (config.replace("1", '"1"  # one').rstrip(), None),
        (config.replace('"', "“"), "straight quotes"),
        (config.replace("warehouse", "Warehouse"), "Warehouse"),
        (config + "[AWS]\nregion = 'eu-west-1'\n", "AWS"),
        (config + "threads = 2\n", "line 4"),
        (config.encode("utf-16"), "line 1 is not UTF-8"),
        (config.encode("latin-1"), "line 2 is not UTF-8"),
        (config + "memory-limit = '1,5GB'", "whole number"),
        (config + "memory-limit = '010GB'", "whole number"),
        ("a" + ".a" * 200_000 + " = 1", "line 1 has more than 1000 dots"),
        ("#" * 17 * MB, "16 MB"),
    ]:
        (tmp_path / "frazil.toml").write_bytes(encoded(content))
        command = [BINARY, "sql", "-c", "CREATE TABLE IF NOT EXISTS t (n int)", "--config", tmp_path / "frazil.toml"]
        environment = lake.environment | {"HOME": str(tmp_path / "home")}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=tmp_path)
        assert done.returncode != 0 and cause in done.stderr if cause else done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["frazil.toml", "home"]
    assert (tmp_path / "home/café/catalog.db").exists()


def test_ingest_reads_a_schema_and_records_or_says_why_not(lake, tmp_path):
    good = schema(note={"description": "café"}).replace("\\u00e9", "é").replace(", ", ",\n")
    for text, records, said in [
        (good.encode("utf-16"), "", "is UTF-16"),
        (good.encode("latin-1"), "", "not UTF-8"),
        (good.replace("]}", "],}"), "", "line 6"),
        (good.replace('"café"', "“café”"), "", "curly quote"),
        (good + " " * 2 * MB, "", "2 MiB"),
        ("\ufeff" + good.replace("\n", "\r\n"), lines([0]), "Delivered 1 record"),
        (good, gzip.compress(lines([9]).encode()), "compressed"),
        (good, lines([7, 8]).replace("\n", "\r"), "carriage return"),
        (good, "[" + lines([1]) + ",", "ends within its JSON array"),
    ]:
        (tmp_path / "schema.json").write_bytes(encoded(text))
        (tmp_path / "records").write_bytes(encoded(records))
        done = lake.run("ingest", "t", "--schema", tmp_path / "schema.json", tmp_path / "records")
        assert said in done.stdout + done.stderr
    assert "ends within its JSON array" in lake.run("ingest", "t", stdin="[" + lines([2])).stdout
    assert ids(lake) == [0, 1, 2]


def run_measured(lake, *arguments):
    """All that it printed, and the most memory that it held."""
    command = lake.command(*arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **lake.launch) as process:
        output = process.stdout.read().decode()
        return output, os.wait4(process.pid, 0)[2].ru_maxrss * 1024


def bomb(start, filler, megabytes):
    """A small gzip file of many members."""
    return gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * megabytes


@pytest.mark.parametrize(
    "name, start, filler, megabytes, cause",
    [
        ("a.csv.gz", b"1,", b"x", 8000, "longer than 256 MB"),
        ("a.csv.gz", b"1", b",", 100, "more than 100000 values"),
        ("a.json.gz", b'{"s":[', b"1,", 100, "4000000 keys and values"),
    ],
    ids=["row", "fields", "values"],
)
def test_copy_refuses_what_is_past_a_limit_within_bounded_memory(lake, tmp_path, name, start, filler, megabytes, cause):
    (tmp_path / name).write_bytes(bomb(start, filler, megabytes) + gzip.compress(b"1]}"))
    copy = f"CREATE TEMP TABLE t (n int, s varchar); COPY t FROM '{tmp_path / name}'"
    output, memory = run_measured(lake, "sql", "-c", copy)
    assert cause in output and "line 1" in output and memory < 1024 * MB


def test_a_scripts_data_is_read_as_it_is_loaded(lake, tmp_path):
    start = b"CREATE TEMP TABLE t (s varchar);\nCOPY t FROM STDIN;\n"
    with open(tmp_path / "script.sql", "wb") as script:
        script.write(start)
        script.truncate(8000 * MB)
    output, memory = run_measured(lake, "sql", "-f", tmp_path / "script.sql")
    assert "longer than 256 MB" in output and memory < 1024 * MB

    # Where a long line is cut, a piece of it may look like the end of the data.
    rows = b"x" * (MB - 1) + b"\\\\.\n" + b"y" * 40 * MB + b"\n"
    (tmp_path / "script.sql").write_bytes(start + rows + b"\\.\nSELECT len(s) FROM t")
    assert lake.sql("", "-f", tmp_path / "script.sql") == [(MB + 1,), (40 * MB,)]
    (tmp_path / "script.sql").write_bytes(start + rows)
    assert "ends within the data" in lake.error("", "-f", tmp_path / "script.sql")


def test_a_long_statement_or_record_takes_little_memory(lake, tmp_path):
    with open(tmp_path / "script.sql", "wb") as script:
        script.write(b"SELECT '")
        script.truncate(8000 * MB)
    output, memory = run_measured(lake, "sql", "-f", tmp_path / "script.sql")
    assert "limit of 32 MB" in output and memory < 512 * MB

    deep = b'"}\n{"id":1,"other":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n" + lines([2]).encode()
    (tmp_path / "a.json.gz").write_bytes(bomb(b'{"id":"', b"x", 600) + gzip.compress(deep))
    output, memory = run_measured(lake, "ingest", "t", "--schema", schema(), tmp_path / "a.json.gz")
    assert "1 TOO_LARGE" in output and "1000 deep" in output and memory < 512 * MB
    assert ids(lake) == [2]
