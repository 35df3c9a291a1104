"""TPC-H's 22 queries. Every engine reads the Parquet files that Frazil wrote."""

from collections.abc import Iterator, Mapping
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


def duckdb_on_files(run: Run, frazil: Frazil, deleted: Mapping[str, str]) -> DuckDb:
    duckdb = DuckDb(run.folder())
    for table in tpch.TABLES:
        duckdb.view(table, frazil.data_files(table), f"NOT ({deleted.get(table, 'false')})")
    return duckdb


def open_engines(run: Run, work: str, frazil: Frazil) -> dict[str, Engine]:
    return run.open(
        work,
        {
            FRAZIL: lambda: frazil,
            DUCKDB: lambda: duckdb_on_files(run, frazil, {}),
            SPARK: lambda: Spark(frazil.lake).refresh(*tpch.TABLES),
            CLICKHOUSE: lambda: ClickHouse().reading(frazil.lake, tpch.TABLES),
            EXTENSION: lambda: DuckDbIceberg(run.folder()).reading(frazil.lake, tpch.TABLES),
        },
    )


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


def intact(run: Run, frazil: Frazil, work: str, others: Mapping[str, float]) -> Iterator[Finding]:
    engines = open_engines(run, work, frazil)
    queries = {
        label: run.compare(f"{work}, {label}", {name: asking(engine, query) for name, engine in engines.items()}, {})
        for label, query in tpch.queries().items()
    }
    yield from findings(work, queries, {DUCKDB: 1.1, SPARK: 1 / 5, **others})


def with_deletes(run: Run, frazil: Frazil, work: str, others: Mapping[str, float]) -> Iterator[Finding]:
    """DuckDB is timed on the files as they are, so it pays nothing for the deletes. An untimed filter gives the answers."""
    for table, condition in DELETED.items():
        frazil.rows(f"DELETE FROM {table} WHERE {condition}")
    work += ", 10% deleted"
    engines = open_engines(run.without(SPARK, CLICKHOUSE), work, frazil)
    reference = duckdb_on_files(run, frazil, DELETED)
    queries = {}
    for label, query in tpch.queries().items():
        attempts = {name: asking(engine, query) for name, engine in engines.items()}
        if DUCKDB in attempts:
            attempts[DUCKDB] = unchecked(attempts[DUCKDB])
        queries[label] = run.compare(f"{work}, {label}", attempts, {}, reference.rows(query))
    yield from findings(work, queries, {DUCKDB: 1.25, **others})


def measure(run: Run) -> Iterator[Finding]:
    work = f"TPC-H at scale {run.size.scale:g}"
    with loaded(run, run.size.scale) as frazil:
        yield from intact(run, frazil, work, AHEAD_OF_BOTH)
        yield from with_deletes(run, frazil, work, {EXTENSION: 1})


def measure_large(run: Run) -> Iterator[Finding]:
    """Each query runs once, on files that the load has left in the page cache."""
    once = run.with_runs(1, warms_up=False).without(*AHEAD_OF_BOTH)
    with loaded(run, run.size.scale) as frazil:
        tenth = sum(asking(frazil, query)()[0] for query in tpch.queries().values())
    work = f"TPC-H at scale {10 * run.size.scale:g}"
    with loaded(run, 10 * run.size.scale) as frazil:
        whole, *details = intact(once, frazil, work, {})
        yield from (whole, *details)
        assert isinstance(whole, Comparison)
        smaller = f"Scale {run.size.scale:g}"
        times = {FRAZIL: whole.samples[FRAZIL], smaller: [tenth]}
        yield Comparison("Ten times the data: queries", times, {smaller: 12})
        yield from with_deletes(once, frazil, work, {})
