"""DuckDB with its Iceberg extension. It writes only through a REST catalog, and is given Frazil's."""

from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from bench.peers.duckdb import DuckDb
from bench.peers.frazil import Frazil
from harness import local_path


class DuckDbIceberg(DuckDb):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        for name in ("avro", "httpfs", "iceberg"):
            files = metadata.files(f"duckdb-extension-{name}") or []
            (extension,) = (file.locate() for file in files if file.suffix == ".duckdb_extension")
            self.rows(f"LOAD '{extension}'")

    def reading(self, lake: Any, tables: Iterable[str]) -> Self:
        """By their metadata files, which spares it the calls to a catalog."""
        for table in tables:
            self.rows(f"CREATE VIEW {table} AS FROM iceberg_scan('{local_path(lake.metadata_location(table))}')")
        return self

    def attached(self, catalog: Frazil) -> Self:
        self.rows(f"ATTACH '' AS lake (TYPE iceberg, ENDPOINT '{catalog.server.http}', AUTHORIZATION_TYPE 'none')")
        self.rows("USE lake.public")
        return self
