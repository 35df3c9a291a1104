"""`frazil ingest`."""

import gzip
import json
import os
import pty
import signal
import subprocess
from itertools import count

import pyarrow
import pytest

from crashes import under_load
from harness import ENVIRONMENT, eventually
from server import Server
from streams import TIME, create, ids, lines, record, schema

THREE = lines(range(3))
OBJECTS = [json.loads(line) for line in THREE.splitlines()]
SAVED = {
    "no-last-newline.ndjson": THREE.rstrip().encode(),
    "windows.jsonl": THREE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "array.json": json.dumps(OBJECTS).encode(),
    "indented-array.json": json.dumps(OBJECTS, indent=2).encode(),
    "indented [1].json": "\n".join(json.dumps(each, indent=2) for each in OBJECTS).encode(),
    "events.ndjson.gz": gzip.compress(THREE.encode()),
    "events.ndjson.zst": pyarrow.compress(THREE.encode(), "zstd", asbytes=True),
}


def ingest(lake, *arguments, stdin=""):
    return lake.run("ingest", "t", "--schema", schema(), *arguments, stdin=stdin)


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_are_delivered_once(lake, tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert ingest(lake, tmp_path / name).stdout == "Created streaming table public.t\nDelivered 3 records to public.t\n"
    again = lake.run("ingest", "t", tmp_path / name)
    assert again.returncode == 0 and "Delivered 0 records" in again.stdout and "Nothing is new" in again.stdout
    assert ids(lake) == [0, 1, 2]


def test_a_file_that_grew_adds_its_new_lines_and_another_of_that_name_all(lake, tmp_path):
    for numbers in (range(3), range(5), range(5, 12)):
        (tmp_path / "a").write_text(lines(numbers))
        assert ingest(lake, tmp_path / "a").returncode == 0
    assert ids(lake) == list(range(12))


def test_a_busy_followed_file_does_not_starve_an_ingest(lake, tmp_path):
    lake.sql(create(f"FROM 'file://{tmp_path}/log' WITH (freshness = '100 ms')"))
    # Passing its blanks takes as long as several of the server's commits.
    blanks = gzip.compress((b" " * 1023 + b"\n") * 1024) * 200
    (tmp_path / "slow.gz").write_bytes(gzip.compress(lines([0]).encode()) + blanks + gzip.compress(lines([1]).encode()))
    numbers = count(2)
    with Server(lake), open(tmp_path / "log", "a", buffering=1) as log:
        with under_load(lambda: log.write(lines([next(numbers)]))):
            eventually(lambda: ids(lake))
            assert "Delivered 2 records" in lake.run("ingest", "t", tmp_path / "slow.gz").stdout
        expected = list(range(next(numbers)))
        eventually(lambda: len(ids(lake)) >= len(expected))
    assert ids(lake) == expected


def test_dead_letters_follow_their_streams_gc_setting(lake):
    lake.sql(create("TABLE PROPERTIES ('gc.enabled' = 'false')"))
    assert lake.metadata("t_dead_letters")["properties"]["gc.enabled"] == "false"
    lake.sql("ALTER STREAMING TABLE t SET TABLE PROPERTIES ('gc.enabled' = 'true')")
    assert lake.metadata("t_dead_letters")["properties"]["gc.enabled"] == "true"


def test_standard_input_is_delivered_every_time(lake, tmp_path):
    assert ingest(lake, stdin=THREE).returncode == ingest(lake, "-", stdin=THREE).returncode == 0
    (tmp_path / "a").write_text(THREE)
    assert "standard input" in ingest(lake, tmp_path / "a", "-", stdin=THREE).stderr
    assert ids(lake) == [0, 0, 1, 1, 2, 2]


def test_the_report_says_why_records_were_refused(lake, tmp_path):
    refused = [record("one"), record("two"), '{"id": 3}', "\x1b[2J"]
    (tmp_path / "a").write_text("\n".join([record(0, **{"ex\x1btra": 1}), *refused]))
    done = ingest(lake, tmp_path / "a")
    assert done.returncode == 0 and "\x1b" not in done.stdout
    for part in (
        "Delivered 1 record to",
        "Refused 4 records",
        "2 TYPE_MISMATCH",
        "1 MISSING_PARTITION_KEY",
        "/a:2: $.id: ",
        "tra (1)",
    ):
        assert part in done.stdout
    assert len(lake.sql(done.stdout.rpartition("dead letters: ")[2])) == 4


@pytest.mark.parametrize("bad", ["absent.ndjson", "."])
def test_a_file_that_cannot_be_read_fails_before_anything_is_made(lake, tmp_path, bad):
    (tmp_path / "a").write_text(THREE)
    done = ingest(lake, tmp_path / "a", tmp_path / bad)
    assert (done.returncode, done.stdout) == (1, "") and str(tmp_path / bad) in done.stderr
    assert not lake.path.exists()


def test_a_schema_is_needed_only_at_first_and_must_then_agree(lake):
    done = lake.run("ingest", "t", stdin=THREE)
    assert done.returncode == 1 and "--schema" in done.stderr
    assert ingest(lake, stdin=THREE).returncode == 0
    done = lake.run("ingest", "t", "--schema", schema(note={"type": "string"}), stdin=THREE)
    assert done.returncode == 1 and "SET JSON SCHEMA" in done.stderr
    lake.sql("CREATE TABLE ordinary (id int)")
    assert "not a streaming table" in lake.run("ingest", "ordinary", "--schema", schema(), stdin=THREE).stderr
    assert ids(lake) == [0, 1, 2]


def test_one_of_several_date_times_must_be_chosen(lake):
    arguments = ["ingest", "t", "--schema", schema(sentAt=TIME)]
    done = lake.run(*arguments)
    assert done.returncode == 1 and "--partition-by" in done.stderr
    assert lake.run(*arguments, "--partition-by", "sentAt").returncode == 0
    assert lake.metadata("t")["partition-specs"][0]["fields"][0]["name"] == "sentAt_hour"
    assert lake.run(*arguments, "--partition-by", "ts").returncode == 1


def test_a_terminal_shows_progress_and_ctrl_c_reports_exactly_what_was_delivered(lake):
    screen, terminal = pty.openpty()
    command = lake.command("ingest", "t", "--schema", schema())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(command, **pipes, text=True, env=ENVIRONMENT) as process:
        os.close(terminal)
        process.stdin.write(THREE)
        process.stdin.flush()
        shown = b""
        while b"Read 3 records" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
        assert f"Delivered {len(ids(lake))} records" in process.stdout.read()
    os.close(screen)
    lake.check()
