"""From the start of `frazil sql` to its exit, against a program that only loads the same libraries."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.answers import Rows
from bench.peers import FRAZIL, LOADER, LOADER_PROGRAM
from bench.peers.frazil import new_lake, table_properties
from bench.results import Finding
from bench.run import Attempt, Run, timed
from harness import BINARY

QUERIES = {"Start to first answer": "SELECT 42 AS n", "Start to first answer from a table": "SELECT n FROM t"}


def libraries(program: Path) -> set[str]:
    listing = subprocess.run(["ldd", program], check=True, capture_output=True, text=True).stdout
    return {line.split()[0] for line in listing.splitlines()}


def measure(run: Run) -> Iterator[Finding]:
    if LOADER in run.peers and (extra := libraries(LOADER_PROGRAM) - libraries(Path(BINARY))):
        raise RuntimeError(f"{LOADER_PROGRAM} loads libraries that Frazil does not: {', '.join(sorted(extra))}")
    lake = new_lake(run.folder())
    lake.sql(f"CREATE TABLE t {table_properties()} AS SELECT 42 AS n")

    def start(command: list[str]) -> tuple[float, Rows | None]:
        seconds, output = timed(lambda: subprocess.check_output(command, env=lake.environment, text=True))
        return seconds, [tuple(output.split())] if len(command) > 1 else None

    often = run.with_runs(10 * run.size.runs)
    for work, query in QUERIES.items():
        attempts: dict[str, Attempt] = {
            FRAZIL: partial(start, lake.command("sql", "--format", "csv", "-c", query)),
            LOADER: partial(start, [str(LOADER_PROGRAM)]),
        }
        yield often.compare(work, attempts, {LOADER: 1.5}, [("n", "42")])
