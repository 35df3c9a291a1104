"""A point query on a table of many files. Frazil is timed to its answer, and Iceberg Java only to its plan."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial

from bench.answers import Rows
from bench.data import many_files
from bench.peers import FRAZIL, JAVA
from bench.peers.duckdb import DuckDb
from bench.peers.frazil import Frazil, new_lake, serve
from bench.peers.iceberg_java import IcebergJava
from bench.results import Finding
from bench.run import Attempt, Run, timed
from harness import local_path

JIT_WARM_UP_PLANS = 20


def query(equalities: Mapping[str, int]) -> str:
    return f"SELECT id, note FROM t WHERE {' AND '.join(f'{name} = {value}' for name, value in equalities.items())}"


def warm(frazil: Frazil, equalities: Mapping[str, int]) -> tuple[float, Rows]:
    return timed(lambda: frazil.rows(query(equalities)))


def cold(run: Run, running: Frazil, equalities: Mapping[str, int]) -> tuple[float, Rows]:
    with serve(running.lake, run.data) as frazil:
        frazil.rows("SELECT 1")
        return warm(frazil, equalities)


def plan(java: IcebergJava, reader: DuckDb, state: str, equalities: Mapping[str, int]) -> tuple[float, Rows]:
    """A plan with a file too many fails here, since no other file exists."""
    seconds, files = java.plan(state, equalities)
    reader.view("t", map(local_path, files))
    return seconds, reader.rows(query(equalities))


def measure(run: Run) -> Iterator[Finding]:
    lake = new_lake(run.folder())
    key = many_files.create(lake, run.size.planned_files)
    lookups = {"by id": {"id": key}, "by partition and id": {"day": many_files.REAL_DAY, "id": key}}
    often = run.with_runs(3 * run.size.runs)
    with serve(lake, run.data) as frazil, ExitStack() as stack:

        def warmed_java() -> IcebergJava:
            java = stack.enter_context(closing(IcebergJava(lake.metadata_location("t"), run.folder() / "java.log")))
            for _ in range(JIT_WARM_UP_PLANS):
                java.plan("cold", lookups["by id"])
                java.plan("warm", lookups["by partition and id"])
            return java

        peers, reader = run.open("Planning", {JAVA: warmed_java}), DuckDb(run.folder())
        for how, equalities in lookups.items():
            for state, ours in {"cold": partial(cold, run, frazil), "warm": partial(warm, frazil)}.items():
                attempts: dict[str, Attempt] = {FRAZIL: partial(ours, equalities)}
                attempts |= {name: partial(plan, java, reader, state, equalities) for name, java in peers.items()}
                yield often.compare(f"{run.size.planned_files:,} files, {how}, {state}", attempts, {JAVA: 1})
