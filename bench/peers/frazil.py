"""Frazil as its users run it: a server with default settings, which syncs every commit to disk."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.answers import Rows
from bench.peers import CORES, ZSTD_LEVEL
from harness import Lake, local_path
from server import Server

COMPRESSION = {"write.parquet.compression-codec": "zstd", "write.parquet.compression-level": str(ZSTD_LEVEL)}
PROPERTIES = COMPRESSION | {
    "format-version": "3",
    # A compaction in the background would take from whichever engine's turn it is, and fold the deletes in.
    "frazil.maintenance": "off",
    # Spark would otherwise copy a whole file for each change.
    **{f"write.{change}.mode": "merge-on-read" for change in ("delete", "update", "merge")},
}


def property_list(properties: dict[str, str]) -> str:
    return "(" + ", ".join(f"'{key}'='{value}'" for key, value in properties.items()) + ")"


def table_properties(more: dict[str, str] | None = None) -> str:
    return f"TABLE PROPERTIES {property_list(PROPERTIES | (more or {}))}"


def new_lake(folder: Path) -> Any:
    lake = Lake(folder / "warehouse", "--threads", str(CORES))
    lake.sql("CREATE SCHEMA first_write; DROP SCHEMA first_write")  # which makes the catalog
    return lake


class Frazil:
    def __init__(self, lake: Any, server: Any, connection: Any) -> None:
        self.lake = lake
        self.server = server
        self.connection = connection

    def rows(self, statement: str) -> Rows:
        cursor = self.connection.execute(statement, prepare=False)
        return list(cursor.fetchall()) if cursor.description else []

    def data_files(self, table: str) -> list[Path]:
        return [local_path(path) for (path,) in self.rows(f'SELECT file_path FROM "{table}$files" WHERE content = 0')]

    @contextmanager
    def undoing(self, table: str) -> Iterator[None]:
        """Not by ROLLBACK TO: DuckDB's extension would go on reading the newest snapshot instead of the current one."""
        before = self.lake.metadata_location(table)
        try:
            yield
        finally:
            self.rows(f"DROP TABLE {table}")
            self.rows(f"REGISTER TABLE {table} FROM '{before}'")

    def peak_megabytes(self) -> float:
        (kilobytes,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.server.process.pid}/status").read_text())
        return int(kilobytes) * 1024 / 1e6


@contextmanager
def serve(lake: Any, readable: Path, *options: str) -> Iterator[Frazil]:
    with Server(lake, *options, access={"import": [readable]}) as server, server.connect() as connection:
        yield Frazil(lake, server, connection)
