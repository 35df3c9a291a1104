"""ClickHouse in this process, as chdb. It reads no deletion vectors, and writes tables of its own, of format version 2."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from bench.answers import Rows
from bench.peers import CORES, MEMORY, ZSTD_LEVEL
from harness import local_path

SETTINGS = {
    "max_threads": CORES,
    "max_insert_threads": CORES,
    "max_memory_usage": MEMORY // 2,
    "max_execution_time": 60,
    "output_format_parquet_compression_method": "'zstd'",
    "output_format_compression_level": ZSTD_LEVEL,
    "allow_experimental_insert_into_iceberg": 1,
    # The standard's meaning of outer joins, and of an aggregate of no rows.
    "join_use_nulls": 1,
    "aggregate_functions_null_for_empty": 1,
}
FORGET = "SYSTEM DROP ICEBERG METADATA CACHE"


class ClickHouse:
    """It starts with no table and nothing cached, though the sessions of a process share one engine."""

    def __init__(self) -> None:
        from chdb.session import Session

        self.session = Session()
        database = f"bench_{uuid4().hex}"
        self.rows(f"CREATE DATABASE {database}")
        self.rows(f"USE {database}")
        self.rows(f"SET {', '.join(f'{name} = {value}' for name, value in SETTINGS.items())}")
        self.rows(FORGET)

    def rows(self, statement: str) -> Rows:
        import pyarrow

        try:
            with chdir(tempfile.gettempdir()):  # its tables must lie under the working folder
                answer = self.session.query(statement, "ArrowStream").bytes()
        except Exception:
            self.session.query("SELECT 1")  # what a failed query wrote would otherwise begin the next answer
            raise
        columns = pyarrow.ipc.open_stream(answer).read_all().columns if answer else []
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    def reading(self, lake: Any, tables: Iterable[str]) -> Self:
        for table in tables:
            self.rows(f"CREATE TABLE {table} ENGINE = IcebergLocal('{local_path(lake.metadata(table)['location'])}')")
        return self

    def create(self, table: str, columns: str, folder: Path) -> None:
        self.rows(f"CREATE TABLE {table} ({columns}) ENGINE = IcebergLocal('{folder / table}')")

    def load(self, table: str, file: Path, folder: Path) -> Self:
        columns = self.rows(f"DESCRIBE file('{file}')")
        self.create(table, ", ".join(f"{name} {kind}" for name, kind, *_ in columns), folder)
        self.rows(f"INSERT INTO {table} SELECT * FROM file('{file}')")
        return self

    @contextmanager
    def undoing(self, folder: Path) -> Iterator[None]:
        """With no catalog, the newest metadata file is the current one."""
        before = set(folder.rglob("*"))
        try:
            yield
        finally:
            for file in set(folder.rglob("*")) - before:
                file.unlink()
            self.rows(FORGET)
