"""TPC-H's 22 queries. Every engine reads the Parquet files that Frazil wrote."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from bench.data import tpch
from bench.peers import AHEAD_OF_BOTH, CLICKHOUSE, DUCKDB, EXTENSION, FRAZIL, SPARK, Engine
from bench.peers.clickhouse import ClickHouse
from bench.peers.duckdb import DuckDb
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import Frazil, new_lake, serve
from bench.peers.spark import Spark
from bench.report import figure
from bench.results import Comparison, Finding, Table
from bench.run import Attempt, Run, asking

# As TPC-H's own refresh does, it takes whole orders. These two tables hold 87% of all rows.
DELETED = {"orders": "o_orderkey % 10 = 0", "lineitem": "l_orderkey % 10 = 0"}


@contextmanager
def loaded(run: Run, scale: float) -> Iterator[Frazil]:
    with serve(new_lake(run.folder()), run.data) as frazil:
        for table, file in tpch.files(run.data, scale).items():
            frazil.rows(tpch.load(table, file))
        yield frazil


def unchecked(attempt: Attempt) -> Attempt:
    return lambda: (attempt()[0], None)


def total(work: str, queries: list[Comparison], targets: Mapping[str, float]) -> Comparison:
    """The sum of each query's median."""
    engines = [name for name in queries[0].samples if all(name in query.samples for query in queries)]
    return Comparison(work, {name: [sum(query.median(name) for query in queries)] for name in engines}, dict(targets))


def findings(work: str, queries: dict[str, Comparison], targets: Mapping[str, float]) -> Iterator[Finding]:
    """A peer that answers only some of the queries is compared on those."""
    answered = {name: [query for query in queries.values() if name in query.samples] for name in [FRAZIL, *targets]}
    partly = [name for name in targets if 0 < len(answered[name]) < len(queries)]
    yield total(work, answered[FRAZIL], {name: most for name, most in targets.items() if name not in partly})
    for name in partly:
        some = total(f"{work}, {len(answered[name])} of the queries", answered[name], {name: targets[name]})
        yield replace(some, samples={engine: some.samples[engine] for engine in (FRAZIL, name)})
    engines = [name for name in answered if answered[name]]
    rows = [
        [label, *(figure(query.median(name), "s") if name in query.samples else "" for name in engines)]
        for label, query in queries.items()
    ]
    yield Table(work, ["Query", *engines], rows)


class Queries:
    def __init__(self, run: Run, frazil: Frazil, scale: float) -> None:
        self.run = run
        self.frazil = frazil
        self.work = f"TPC-H at scale {scale:g}"
        self.duckdb = DuckDb(run.folder())
        self.show_duckdb({})

    def show_duckdb(self, deleted: Mapping[str, str]) -> None:
        for table in tpch.TABLES:
            self.duckdb.view(table, self.frazil.data_files(table), f"NOT ({deleted.get(table, 'false')})")

    def engines(self, targets: Mapping[str, float]) -> dict[str, Engine]:
        """DuckDB is first, so that its answers, whose quotients are not cut short, are the expected ones."""
        lake = self.frazil.lake
        openers: dict[str, Callable[[], Engine]] = {
            DUCKDB: lambda: self.duckdb,
            FRAZIL: lambda: self.frazil,
            SPARK: lambda: Spark(lake).refresh(*tpch.TABLES),
            CLICKHOUSE: lambda: ClickHouse().reading(lake, tpch.TABLES),
            EXTENSION: lambda: DuckDbIceberg(self.run.folder()).reading(lake, tpch.TABLES),
        }
        return self.run.open(self.work, {name: openers[name] for name in openers if name in (FRAZIL, *targets)})

    def intact(self, others: Mapping[str, float]) -> Iterator[Finding]:
        targets = {DUCKDB: 1.1, SPARK: 1 / 5, **others}
        engines, queries = self.engines(targets), {}
        for label, query in tpch.queries().items():
            attempts = {name: asking(engine, query) for name, engine in engines.items()}
            queries[label] = self.run.compare(f"{self.work}, {label}", attempts, {})
        yield from findings(self.work, queries, targets)

    def with_deletes(self) -> Iterator[Finding]:
        """DuckDB is timed on the files as they are, and so pays nothing for the deletes.

        ClickHouse reads no deletion vectors, and the extension's threads race on them, which gives wrong answers.
        """
        for table, condition in DELETED.items():
            self.frazil.rows(f"DELETE FROM {table} WHERE {condition}")
        self.show_duckdb(DELETED)
        expected = {label: self.duckdb.rows(query) for label, query in tpch.queries().items()}
        self.show_duckdb({})
        work, targets = f"{self.work}, 10% deleted", {DUCKDB: 1.25}
        engines, queries = self.engines(targets), {}
        for label, query in tpch.queries().items():
            attempts = {name: asking(engine, query) for name, engine in engines.items()}
            if DUCKDB in attempts:
                attempts[DUCKDB] = unchecked(attempts[DUCKDB])
            queries[label] = self.run.compare(f"{work}, {label}", attempts, {}, expected[label])
        yield from findings(work, queries, targets)


def measure(run: Run) -> Iterator[Finding]:
    with loaded(run, run.size.scale) as frazil:
        queries = Queries(run, frazil, run.size.scale)
        yield from queries.intact(AHEAD_OF_BOTH)
        yield from queries.with_deletes()


def measure_large(run: Run) -> Iterator[Finding]:
    """Each query runs once, on files that the load has left in the page cache."""
    scale = run.size.scale
    with loaded(run, scale) as frazil:
        tenth = sum(asking(frazil, query)()[0] for query in tpch.queries().values())
    with loaded(run, 10 * scale) as frazil:
        queries = Queries(run.with_runs(1, warms_up=False), frazil, 10 * scale)
        whole, *details = queries.intact({})
        yield from (whole, *details)
        assert isinstance(whole, Comparison)
        smaller = f"Scale {scale:g}"
        times = {FRAZIL: whole.samples[FRAZIL], smaller: [tenth]}
        yield Comparison("Ten times the data: queries", times, {smaller: 12})
        yield from queries.with_deletes()
