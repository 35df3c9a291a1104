"""MERGE, UPDATE and DELETE of scattered rows of `lineitem`. Every attempt starts from the same snapshot."""

from collections.abc import Iterator
from functools import partial

from bench.answers import Rows
from bench.data import tpch
from bench.peers import AHEAD_OF_BOTH, CLICKHOUSE, DUCKDB, EXTENSION, FRAZIL, SPARK, Engine
from bench.peers.clickhouse import ClickHouse
from bench.peers.duckdb import DuckDb
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import Frazil, new_lake, serve, table_properties
from bench.peers.spark import Spark
from bench.results import Comparison, Finding
from bench.run import Attempt, Run, timed

ONE_ROW_IN = [10_000, 100, 10]
TOTALS = tpch.TOTALS.format("lineitem")
CHANGED_COLUMNS = (f"c.{c}" if c == "l_quantity" else f"coalesce(lineitem.{c}, c.{c}) AS {c}" for c in tpch.COLUMNS)
CHANGED_ROWS = f"SELECT {', '.join(CHANGED_COLUMNS)} FROM changes c LEFT JOIN lineitem ON {tpch.SAME_KEY}"


class Changes:
    def __init__(self, run: Run, frazil: Frazil) -> None:
        self.run = run
        self.frazil = frazil
        file = tpch.files(run.data, run.size.scale)["lineitem"]
        frazil.rows(tpch.load("lineitem", file))
        self.duckdb = DuckDb(run.folder())
        self.duckdb.view("lineitem", frazil.data_files("lineitem"))
        self.own_table = run.folder()
        self.engines: dict[str, Engine] = run.open(
            "DML",
            {
                FRAZIL: lambda: frazil,
                SPARK: lambda: Spark(frazil.lake),
                CLICKHOUSE: lambda: ClickHouse().load("lineitem", file, self.own_table),
                EXTENSION: lambda: DuckDbIceberg(run.folder()).attached(frazil),
            },
        )

    def execute(self, engine: Engine, statement: str) -> tuple[float, Rows]:
        if isinstance(engine, ClickHouse):
            with engine.undoing(self.own_table):
                return timed(lambda: engine.rows(statement))[0], engine.rows(TOTALS)
        if isinstance(engine, Spark):
            engine.refresh("lineitem", "changes")
        with self.frazil.undoing("lineitem"):
            return timed(lambda: engine.rows(statement))[0], self.frazil.rows(TOTALS)

    def attempts(self, statements: dict[str, str]) -> dict[str, Attempt]:
        return {
            name: partial(self.execute, e, statements[name]) for name, e in self.engines.items() if name in statements
        }

    def join_and_write(self) -> tuple[float, Rows]:
        """All that DuckDB does of a MERGE. It marks no row as deleted, and commits nothing."""
        file = self.run.folder() / "changed.parquet"
        seconds, _ = timed(lambda: self.duckdb.write(CHANGED_ROWS, file))
        return seconds, self.duckdb.rows(tpch.TOTALS.format(tpch.merged(f"'{file}'")))

    def merge(self, work: str, one_in: int) -> Comparison:
        """Neither ClickHouse nor the extension has the statement."""
        self.frazil.rows("DROP TABLE IF EXISTS changes")
        self.frazil.rows(f"CREATE TABLE changes {table_properties()} AS {tpch.changes(one_in)}")
        self.duckdb.view("changes", self.frazil.data_files("changes"))
        attempts = self.attempts(dict.fromkeys([FRAZIL, SPARK], tpch.MERGE)) | {DUCKDB: self.join_and_write}
        expected = self.duckdb.rows(tpch.TOTALS.format(tpch.merged("changes")))
        return self.run.compare(work, attempts, {DUCKDB: 1.5, SPARK: 1 / 5}, expected)

    def change(self, work: str, statement: str, mutation: str, outcome: str) -> Comparison:
        statements = dict.fromkeys(self.engines, statement) | {CLICKHOUSE: f"ALTER TABLE lineitem {mutation}"}
        expected = self.duckdb.rows(tpch.TOTALS.format(outcome))
        return self.run.compare(work, self.attempts(statements), {SPARK: 1 / 5, **AHEAD_OF_BOTH}, expected)

    def update(self, work: str, one_in: int) -> Comparison:
        chosen = tpch.one_row_in(one_in)
        assignment = f"l_quantity = l_quantity + 1 WHERE {chosen}"
        outcome = f"(SELECT l_orderkey, l_quantity + ({chosen})::int AS l_quantity FROM lineitem)"
        return self.change(work, f"UPDATE lineitem SET {assignment}", f"UPDATE {assignment}", outcome)

    def delete(self, work: str, one_in: int) -> Comparison:
        chosen = tpch.one_row_in(one_in)
        outcome = f"lineitem WHERE NOT {chosen}"
        return self.change(work, f"DELETE FROM lineitem WHERE {chosen}", f"DELETE WHERE {chosen}", outcome)


def measure(run: Run) -> Iterator[Finding]:
    with serve(new_lake(run.folder()), run.data) as frazil:
        changes = Changes(run, frazil)
        for verb, compare in {"MERGE": changes.merge, "UPDATE": changes.update, "DELETE": changes.delete}.items():
            for one_in in ONE_ROW_IN:
                yield compare(f"{verb} of {100 / one_in:g}%", one_in)
