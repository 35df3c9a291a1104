"""The benchmark checks every answer, so at its smallest size it is also the test of TPC-H against DuckDB."""

import json
import subprocess
import sys
from xml.etree import ElementTree

from harness import ENVIRONMENT, ROOT


def bench(words, *more):
    command = [sys.executable, "-B", "-m", "bench", *words.split(), *more]
    environment = ENVIRONMENT | {"PYTHONPATH": ROOT / "tests"}
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=environment)


def test_tpch_and_its_changes_give_duckdbs_answers(tmp_path):
    results, chart = tmp_path / "results.json", tmp_path / "chart.svg"
    done = bench("run --size tiny --scale 0.05 --workloads tpch dml --peers duckdb --output", results)
    assert done.returncode == 0, done.stderr
    found = json.loads(results.read_text())
    assert [len(table["rows"]) for table in found["tables"]] == [22, 22]

    report = bench("report", results, "--chart", chart).stdout
    drawn = set(ElementTree.parse(chart).getroot().itertext())
    for work in ("TPC-H at scale 0.05", "TPC-H at scale 0.05, 10% deleted", "MERGE of 0.01%", "MERGE of 10%"):
        assert work in report and work in drawn


def test_a_failed_workload_loses_no_other_and_a_missing_peer_is_named(tmp_path):
    (tmp_path / "tpch-0.01").mkdir()  # kept data that lacks its files
    results = tmp_path / "results.json"
    done = bench("run --size tiny --workloads load ingest --peers chdb --data", tmp_path, "--output", results)
    found = json.loads(results.read_text())
    assert done.returncode == 1 and [fault.split(":")[0] for fault in found["faults"]] == ["load"]
    assert [comparison["work"] for comparison in found["comparisons"]] == ["JSON ingest of 2 MB"]
    assert "ClickHouse is MISSING" in done.stdout
