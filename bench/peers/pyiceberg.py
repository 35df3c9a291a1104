"""PyIceberg in this process, with a SQLite catalog. It does not sync its files to disk."""

from pathlib import Path

from bench.answers import Rows
from bench.peers.frazil import COMPRESSION


class PyIceberg:
    """A table of format version 2, the latest that PyIceberg writes."""

    def __init__(self, folder: Path) -> None:
        import pyarrow
        from pyiceberg.catalog.sql import SqlCatalog

        catalog = SqlCatalog("peer", uri=f"sqlite:///{folder}/catalog.db", warehouse=folder.as_uri())
        catalog.create_namespace("public")
        self.to_arrow = pyarrow.table
        self.table = catalog.create_table(
            "public.t", self.to_arrow({"id": [0], "note": [""]}).schema, properties=COMPRESSION
        )

    def append(self, key: int, note: str) -> None:
        self.table.append(self.to_arrow({"id": [key], "note": [note]}))

    def totals(self) -> Rows:
        keys = self.table.scan().to_arrow()["id"].to_pylist()
        return [(len(keys), sum(keys))]
