"""ClickHouse in this process, as chdb."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from bench.answers import Rows
from bench.peers import CORES, MEMORY, ZSTD_LEVEL
from harness import local_path

SETTINGS = {
    "max_threads": CORES,
    "max_insert_threads": CORES,
    "max_memory_usage": MEMORY // 3,
    "max_execution_time": 60,
    "output_format_parquet_compression_method": "'zstd'",
    "output_format_compression_level": ZSTD_LEVEL,
    "allow_experimental_insert_into_iceberg": 1,
    # The standard's meaning of outer joins, and of an aggregate of no rows.
    "join_use_nulls": 1,
    "aggregate_functions_null_for_empty": 1,
}


class ClickHouse:
    def __init__(self) -> None:
        from chdb.session import Session

        self.session = Session()
        database = f"bench_{uuid4().hex}"  # the sessions of a process share their tables
        self.rows(f"CREATE DATABASE {database}")
        self.rows(f"USE {database}")
        self.rows(f"SET {', '.join(f'{name} = {value}' for name, value in SETTINGS.items())}")

    def rows(self, statement: str) -> Rows:
        import pyarrow

        answer = self.session.query(statement, "ArrowStream").bytes()
        columns = pyarrow.ipc.open_stream(answer).read_all().columns if answer else []
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    def reading(self, lake: Any, tables: Iterable[str]) -> Self:
        for table in tables:
            self.rows(f"CREATE TABLE {table} ENGINE = IcebergLocal('{local_path(lake.metadata(table)['location'])}')")
        return self

    def load(self, table: str, file: Path, folder: Path) -> list[str]:
        columns = ", ".join(f"{name} {kind}" for name, kind, *_ in self.rows(f"DESCRIBE file('{file}')"))
        return [
            f"CREATE TABLE {table} ({columns}) ENGINE = IcebergLocal('{folder / table}')",
            f"INSERT INTO {table} SELECT * FROM file('{file}')",
        ]
