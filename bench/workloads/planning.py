"""A point query on a table of many files. Engines are timed to their answer, and Iceberg Java only to its plan."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial

from bench.answers import Rows
from bench.data import many_files
from bench.peers import AHEAD_OF_BOTH, CLICKHOUSE, EXTENSION, FRAZIL, JAVA, Engine
from bench.peers.clickhouse import ClickHouse
from bench.peers.duckdb import DuckDb
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import Frazil, new_lake, serve
from bench.peers.iceberg_java import IcebergJava
from bench.results import Comparison, Finding
from bench.run import Attempt, Run, asking, timed
from harness import local_path

WHOLE_PLANS_TO_WARM_UP = 10
SHORT_PLANS_TO_WARM_UP = 200

type Lookup = Mapping[str, int]


def query(lookup: Lookup) -> str:
    return f"SELECT id, note FROM t WHERE {' AND '.join(f'{name} = {value}' for name, value in lookup.items())}"


def open_and_ask(opener: Callable[[], Engine], lookup: Lookup) -> tuple[float, Rows | None]:
    return asking(opener(), query(lookup))()


class Plans:
    def __init__(self, run: Run, frazil: Frazil, java: IcebergJava | None) -> None:
        self.run = run
        self.frazil = frazil
        self.java = java
        self.reader = DuckDb(run.folder())
        self.openers: dict[str, Callable[[], Engine]] = {
            CLICKHOUSE: lambda: ClickHouse().reading(frazil.lake, ["t"]),
            EXTENSION: lambda: DuckDbIceberg(run.folder()).reading(frazil.lake, ["t"]),
        }

    def new_server(self, lookup: Lookup) -> tuple[float, Rows]:
        with serve(self.frazil.lake, self.run.data) as frazil:
            frazil.rows("SELECT 1")
            return timed(lambda: frazil.rows(query(lookup)))

    def plan(self, java: IcebergJava, state: str, lookup: Lookup) -> tuple[float, Rows]:
        """A plan with a file too many fails here, since no other file exists."""
        seconds, files = java.plan(state, lookup)
        self.reader.view("t", map(local_path, files))
        return seconds, self.reader.rows(query(lookup))

    def compare(self, work: str, state: str, lookup: Lookup, attempts: dict[str, Attempt]) -> Comparison:
        if self.java:
            attempts[JAVA] = partial(self.plan, self.java, state, lookup)
        run = self.run.with_runs(self.run.size.runs, warms_up=state == "warm")
        return run.compare(f"{work}, {state}", attempts, {JAVA: 1, **AHEAD_OF_BOTH})

    def cold(self, work: str, lookup: Lookup) -> Comparison:
        peers = {name: partial(open_and_ask, opener, lookup) for name, opener in self.openers.items()}
        return self.compare(work, "cold", lookup, {FRAZIL: partial(self.new_server, lookup), **peers})

    def warm(self, work: str, lookup: Lookup) -> Comparison:
        engines: dict[str, Engine] = {FRAZIL: self.frazil, **self.run.open(work, self.openers)}
        return self.compare(work, "warm", lookup, {name: asking(e, query(lookup)) for name, e in engines.items()})


def measure(run: Run) -> Iterator[Finding]:
    lake = new_lake(run.folder())
    by_id = {"id": many_files.create(lake, run.size.planned_files)}
    by_partition = {"day": many_files.REAL_DAY, **by_id}
    with serve(lake, run.data) as frazil, ExitStack() as stack:

        def warmed_java() -> IcebergJava:
            java = stack.enter_context(closing(IcebergJava(lake.metadata_location("t"), run.folder() / "java.log")))
            for lookup in [by_id] * WHOLE_PLANS_TO_WARM_UP + [by_partition] * SHORT_PLANS_TO_WARM_UP:
                java.plan("cold", lookup)
                java.plan("warm", lookup)
            return java

        plans = Plans(run, frazil, run.open("Planning", {JAVA: warmed_java}).get(JAVA))
        for how, lookup in {"by id": by_id, "by partition and id": by_partition}.items():
            work = f"Point query on {run.size.planned_files:,} files, {how}"
            yield plans.cold(work, lookup)
            yield plans.warm(work, lookup)
