"""Runs workloads one after another, and saves what each finds."""

import datetime as dt
import re
import subprocess
import tempfile
import time
import traceback
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path

from bench import report
from bench.peers import CORES, MEMORY, PEERS, SPARK
from bench.results import Results
from bench.run import Run, summary
from bench.sizes import SIZES, Size
from bench.workloads import WORKLOADS, Workload
from harness import BINARY


def setting(size: Size, peers: frozenset[str]) -> dict[str, str]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = sorted({package for name in peers for package in PEERS[name].packages})
    return {
        "Date": dt.date.today().isoformat(),
        "Machine": f"{CORES} cores{f' of {processor[1]}' if processor else ''}, {MEMORY / 2**30:.0f} GB",
        "Frazil": subprocess.check_output([BINARY, "--version"], text=True).strip(),
        "Peers": ", ".join(f"{package} {metadata.version(package)}" for package in packages),
        "Size": ", ".join(f"{name} {value:,}" for name, value in asdict(size).items()),
    }


def rehearse(workload: Workload, run: Run) -> None:
    """Has the JVM load and compile Spark's code for this work."""
    small = replace(run, size=SIZES["tiny"], peers=frozenset({SPARK}), results=Results({}), warms_up=False)
    for _ in workload.measure(small):
        pass


def run_workload(name: str, run: Run, output: Path) -> None:
    workload, start = WORKLOADS[name], time.perf_counter()
    print(f"\n## {name}", flush=True)
    try:
        if workload.uses_spark and SPARK in run.peers and run.size != SIZES["tiny"]:
            rehearse(workload, run)
        for finding in workload.measure(run):
            print(f"\n{report.progress(finding)}", flush=True)
            run.results.add(finding)
            run.results.save(output)
    except Exception as error:
        traceback.print_exc()
        run.fault(f"{name}: {summary(error)}")
    run.results.seconds[name] = round(time.perf_counter() - start, 1)
    run.results.save(output)


def run_workloads(names: list[str], size: Size, wanted: list[str], data: Path | None, output: Path) -> Results:
    peers = frozenset(name for name in wanted if not PEERS[name].lacks())
    results = Results(setting(size, peers))
    with tempfile.TemporaryDirectory(prefix="frazil-bench-") as folder:
        run = Run(size, peers, (data or Path(folder)).resolve(), Path(folder), results)
        run.data.mkdir(parents=True, exist_ok=True)
        for name in (name for name in wanted if name not in peers):
            run.gap(f"{name} is MISSING: install {', '.join(PEERS[name].lacks())}")
        for name in names:
            with tempfile.TemporaryDirectory(prefix="frazil-bench-") as scratch:
                run_workload(name, replace(run, scratch=Path(scratch)), output)
    return results
