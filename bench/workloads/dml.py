"""MERGE, UPDATE and DELETE of scattered rows of `lineitem`. Every attempt starts from the same snapshot."""

from collections.abc import Iterator
from functools import partial

from bench.answers import Rows
from bench.data import tpch
from bench.peers import DUCKDB, EXTENSION, FRAZIL, SPARK, Engine
from bench.peers.duckdb import DuckDb
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import Frazil, new_lake, serve, table_properties
from bench.peers.spark import Spark
from bench.results import Comparison, Finding
from bench.run import Attempt, Run, timed

ONE_ROW_IN = [10_000, 100, 10]
CHANGED_COLUMNS = (f"c.{c}" if c == "l_quantity" else f"coalesce(lineitem.{c}, c.{c}) AS {c}" for c in tpch.COLUMNS)
CHANGED_ROWS = f"SELECT {', '.join(CHANGED_COLUMNS)} FROM changes c LEFT JOIN lineitem ON {tpch.SAME_KEY}"


class Changes:
    def __init__(self, run: Run, frazil: Frazil) -> None:
        self.run = run
        self.frazil = frazil
        frazil.rows(tpch.load("lineitem", tpch.files(run.data, run.size.scale)["lineitem"]))
        self.start = frazil.snapshot("lineitem")
        self.duckdb = DuckDb(run.folder())
        self.duckdb.view("lineitem", frazil.data_files("lineitem"))
        self.engines: dict[str, Engine] = run.open(
            "DML",
            {
                FRAZIL: lambda: frazil,
                SPARK: lambda: Spark(frazil.lake),
                EXTENSION: lambda: DuckDbIceberg(run.folder()).attached(frazil),
            },
        )

    def execute(self, engine: Engine, statement: str) -> tuple[float, Rows]:
        if isinstance(engine, Spark):
            engine.refresh("lineitem", "changes")
        try:
            return timed(lambda: engine.rows(statement))[0], self.frazil.rows(tpch.TOTALS.format("lineitem"))
        finally:
            self.frazil.roll_back("lineitem", self.start)

    def join_and_write(self) -> tuple[float, Rows]:
        """All that DuckDB does of a MERGE. It marks no row as deleted, and commits nothing."""
        file = self.run.folder() / "changed.parquet"
        seconds, _ = timed(lambda: self.duckdb.write(CHANGED_ROWS, file))
        return seconds, self.duckdb.rows(tpch.TOTALS.format(tpch.merged(f"'{file}'")))

    def compare(self, work: str, statement: str, outcome: str) -> Comparison:
        attempts: dict[str, Attempt] = {name: partial(self.execute, e, statement) for name, e in self.engines.items()}
        targets = {SPARK: 1 / 5, EXTENSION: 1.0}
        if statement == tpch.MERGE:
            # The extension has no MERGE.
            attempts = {name: attempts[name] for name in attempts if name != EXTENSION} | {DUCKDB: self.join_and_write}
            targets = {DUCKDB: 1.5, SPARK: 1 / 5}
        return self.run.compare(work, attempts, targets, self.duckdb.rows(tpch.TOTALS.format(outcome)))

    def of_one_row_in(self, count: int) -> Iterator[Comparison]:
        self.frazil.rows("DROP TABLE IF EXISTS changes")
        self.frazil.rows(f"CREATE TABLE changes {table_properties()} AS {tpch.changes(count)}")
        self.duckdb.view("changes", self.frazil.data_files("changes"))
        share, chosen = f"{100 / count:g}%", tpch.one_row_in(count)
        yield self.compare(f"MERGE of {share}", tpch.MERGE, tpch.merged("changes"))
        yield self.compare(
            f"UPDATE of {share}",
            f"UPDATE lineitem SET l_quantity = l_quantity + 1 WHERE {chosen}",
            f"(SELECT l_orderkey, l_quantity + ({chosen})::int AS l_quantity FROM lineitem)",
        )
        yield self.compare(f"DELETE of {share}", f"DELETE FROM lineitem WHERE {chosen}", f"lineitem WHERE NOT {chosen}")


def measure(run: Run) -> Iterator[Finding]:
    with serve(new_lake(run.folder()), run.data) as frazil:
        changes = Changes(run, frazil)
        for count in ONE_ROW_IN:
            yield from changes.of_one_row_in(count)
