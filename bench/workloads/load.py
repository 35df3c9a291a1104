"""Loads TPC-H's eight tables from Parquet files."""

from collections.abc import Iterator
from pathlib import Path

from bench.answers import Rows
from bench.data import tpch
from bench.peers import AHEAD_OF_BOTH, CLICKHOUSE, DUCKDB, EXTENSION, FRAZIL, SPARK, Engine
from bench.peers.clickhouse import ClickHouse
from bench.peers.duckdb import DuckDb
from bench.peers.duckdb_iceberg import DuckDbIceberg
from bench.peers.frazil import PROPERTIES, new_lake, property_list, serve
from bench.peers.spark import Spark
from bench.report import figure
from bench.results import Finding, Table
from bench.run import Run, timed

COUNTS = ", ".join(f"(SELECT count(*) FROM {table})" for table in tpch.TABLES)
CONTENTS = f"SELECT *, {COUNTS} FROM ({tpch.ALL_TOTALS.format('lineitem')}) t"


class Loads:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.files = tpch.files(run.data, run.size.scale)
        self.megabytes: dict[str, float] = {}

    def execute(self, name: str, folder: Path, engine: Engine, statements: list[str]) -> float:
        seconds, _ = timed(lambda: [engine.rows(statement) for statement in statements])
        self.weigh(name, folder)
        return seconds

    def weigh(self, name: str, folder: Path) -> None:
        self.megabytes[name] = sum(file.stat().st_size for file in folder.rglob("*.parquet")) / 1e6

    def frazil(self) -> tuple[float, Rows]:
        folder = self.run.folder()
        with serve(new_lake(folder), self.run.data) as frazil:
            statements = [tpch.load(table, file) for table, file in self.files.items()]
            return self.execute(FRAZIL, folder, frazil, statements), frazil.rows(CONTENTS)

    def duckdb(self) -> tuple[float, Rows]:
        folder = self.run.folder()
        duckdb = DuckDb(folder)
        seconds, _ = timed(lambda: [duckdb.write(f"FROM '{file}'", folder / file.name) for file in self.files.values()])
        self.weigh(DUCKDB, folder)
        for table, file in self.files.items():
            duckdb.view(table, [folder / file.name])
        return seconds, duckdb.rows(CONTENTS)

    def spark(self) -> tuple[float, Rows]:
        lake = new_lake(self.run.folder())
        clauses = f"USING iceberg TBLPROPERTIES {property_list(PROPERTIES)} AS SELECT *"
        statements = [f"CREATE TABLE {table} {clauses} FROM parquet.`{file}`" for table, file in self.files.items()]
        return self.execute(SPARK, lake.path, Spark(lake), statements), lake.sql(CONTENTS)

    def clickhouse(self) -> tuple[float, Rows]:
        folder = self.run.folder()
        clickhouse = ClickHouse()
        seconds, _ = timed(lambda: [clickhouse.load(table, file, folder) for table, file in self.files.items()])
        self.weigh(CLICKHOUSE, folder)
        return seconds, clickhouse.rows(CONTENTS)

    def extension(self) -> tuple[float, Rows]:
        folder = self.run.folder()
        with serve(new_lake(folder), self.run.data) as catalog:
            for table, file in self.files.items():
                catalog.rows(f"{tpch.load(table, file)} LIMIT 0")
            extension = DuckDbIceberg(folder).attached(catalog)
            statements = [f"INSERT INTO {table} FROM '{file}'" for table, file in self.files.items()]
            return self.execute(EXTENSION, folder, extension, statements), catalog.rows(CONTENTS)


def measure(run: Run) -> Iterator[Finding]:
    loads = Loads(run)
    attempts = {
        FRAZIL: loads.frazil,
        DUCKDB: loads.duckdb,
        SPARK: loads.spark,
        CLICKHOUSE: loads.clickhouse,
        EXTENSION: loads.extension,
    }
    work = f"Bulk load at scale {run.size.scale:g}"
    yield run.compare(work, attempts, {DUCKDB: 1.25, **AHEAD_OF_BOTH})
    yield Table(work, ["Engine", "Parquet written"], [[name, figure(mb, "MB")] for name, mb in loads.megabytes.items()])
