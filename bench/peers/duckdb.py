"""DuckDB on plain files, with no table layer. It is also where the expected answers come from."""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from bench.answers import Rows
from bench.peers import CORES, ZSTD_LEVEL


class DuckDb:
    def __init__(self, scratch: Path) -> None:
        settings = {
            "autoinstall_known_extensions": False,
            "threads": CORES,
            "temp_directory": str(scratch),
            "preserve_insertion_order": False,
        }
        self.connection = duckdb.connect(config=settings)
        self.rows("SET parquet_metadata_cache = true; SET enable_progress_bar = false; SET TimeZone = 'UTC'")

    def rows(self, statement: str) -> Rows:
        return list(self.connection.execute(statement).fetchall())

    def view(self, name: str, files: Iterable[Path], condition: str = "true") -> None:
        self.rows(f"CREATE OR REPLACE VIEW {name} AS FROM read_parquet({list(map(str, files))}) WHERE {condition}")

    def write(self, query: str, file: Path) -> Rows:
        return self.rows(
            f"COPY ({query}) TO '{file}' (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL {ZSTD_LEVEL})"
        )
