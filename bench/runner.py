"""Runs workloads one after another, and saves what each finds."""

import datetime as dt
import re
import subprocess
import tempfile
import traceback
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import metadata
from pathlib import Path

from bench import report
from bench.peers import CORES, MEMORY, PEERS, SPARK
from bench.results import Results
from bench.run import Run, summary, timed
from bench.sizes import SIZES, Size
from bench.workloads import WORKLOADS, Measure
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


@dataclass(frozen=True)
class Plan:
    workloads: list[str]
    peers: list[str]
    size: Size
    spares_slow_peers: bool
    data: Path | None
    output: Path


class Runner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.peers = frozenset(name for name in plan.peers if not PEERS[name].lacks())
        self.results = Results(setting(plan.size, self.peers))
        self.rehearsed: set[Measure] = set()

    def run_all(self) -> Results:
        with tempfile.TemporaryDirectory(prefix="frazil-bench-") as folder:
            data = (self.plan.data or Path(folder)).resolve()
            data.mkdir(parents=True, exist_ok=True)
            run = Run(self.plan.size, self.peers, data, Path(folder), self.results)
            for name in self.plan.peers:
                if name not in self.peers:
                    run.gap(f"{name} is MISSING: it needs {', '.join(PEERS[name].lacks())}")
            for name in self.plan.workloads:
                print(f"\n## {name}", flush=True)
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    seconds, _ = timed(partial(self.run_one, name, replace(run, scratch=Path(scratch))))
                self.results.seconds[name] = round(seconds, 1)
                self.results.save(self.plan.output)
        return self.results

    def run_one(self, name: str, run: Run) -> None:
        workload = WORKLOADS[name]
        if self.plan.spares_slow_peers and (slow := run.peers.intersection(workload.slow_peers)):
            run.gap(f"{name}: too slow for this size, unless --peers names it: {', '.join(sorted(slow))}")
            run = run.without(*slow)
        try:
            if workload.rehearsal and SPARK in run.peers:
                self.rehearse(workload.rehearsal, run)
            for finding in workload.measure(run):
                print(f"\n{report.progress(finding)}", flush=True)
                self.results.add(finding)
                self.results.save(self.plan.output)
        except Exception as error:
            traceback.print_exc()
            run.fault(f"{name}: {summary(error)}")

    def rehearse(self, rehearsal: Measure, run: Run) -> None:
        if rehearsal not in self.rehearsed:
            self.rehearsed.add(rehearsal)
            list(rehearsal(replace(run, size=SIZES["tiny"], peers=frozenset({SPARK}), warms_up=False)))
