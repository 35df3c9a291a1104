"""A stream with maintenance beside it. maintenance.cpp does the work, since it needs a simulated clock."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.results import Finding, Table
from bench.run import Run
from harness import BINARY

PROGRAM = Path(BINARY).with_name("maintenance_bench")


def measure(run: Run) -> Iterator[Finding]:
    if not PROGRAM.exists():
        run.gap(f"Maintenance under a stream: {PROGRAM} is MISSING")
        return
    done = subprocess.run([PROGRAM, str(run.size.stream_commits)], stdout=subprocess.PIPE, text=True)
    table, _, note = done.stdout.strip().partition("\n\n")
    if done.returncode != 0:
        raise RuntimeError(f"{PROGRAM.name} failed. {note}")
    columns, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    yield Table("Maintenance under a stream", columns, rows, note)
