"""The programs that Frazil is compared with, and the settings that all of them share."""

import os
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Protocol

from bench.answers import Rows
from harness import BINARY, DEPS

FRAZIL = "Frazil"
DUCKDB = "DuckDB"
SPARK = "Spark"
PYICEBERG = "PyIceberg"
JAVA = "Iceberg Java"
CONNECT = "Iceberg Connect"
CLICKHOUSE = "ClickHouse"
EXTENSION = "DuckDB Iceberg"
LOADER = "Libraries only"

CORES = os.process_cpu_count() or 1
MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
ZSTD_LEVEL = 1  # the engines' defaults differ
LOADER_PROGRAM = Path(BINARY).with_name("libraries_only")


class Engine(Protocol):
    def rows(self, statement: str) -> Rows: ...


@dataclass(frozen=True)
class Peer:
    flag: str
    packages: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    is_partial: bool = False  # it is known to support only some of the work

    @property
    def slow_seconds(self) -> float:
        """After an attempt that takes longer, it makes no other."""
        return 3 if self.is_partial else 15

    def lacks(self) -> list[str]:
        packages = [name for name in self.packages if not any(metadata.distributions(name=name))]
        return packages + [str(path) for path in self.files if not path.exists()]


ICEBERG_JARS = DEPS / "jars/.installed"
PEERS = {
    DUCKDB: Peer("duckdb", ("duckdb",)),
    SPARK: Peer("spark", ("pyspark",), (ICEBERG_JARS,)),
    PYICEBERG: Peer("pyiceberg", ("pyiceberg",)),
    JAVA: Peer("java", ("pyspark",), (ICEBERG_JARS,)),
    CONNECT: Peer("connect", files=(DEPS / "connect-jars/.installed", DEPS / "kafka-jars/.installed")),
    CLICKHOUSE: Peer("chdb", ("chdb-core",), is_partial=True),
    EXTENSION: Peer(
        "duckdb-iceberg", tuple(f"duckdb-extension-{name}" for name in ("iceberg", "avro", "httpfs")), is_partial=True
    ),
    LOADER: Peer("libraries", files=(LOADER_PROGRAM,)),
}

AHEAD_OF_BOTH = {CLICKHOUSE: 1.0, EXTENSION: 1.0}
