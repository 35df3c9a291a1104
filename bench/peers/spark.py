"""Spark with Iceberg's own library, on the catalog file of a Frazil warehouse. One JVM serves the whole run."""

import tempfile
from functools import cache
from typing import Any, Self

from bench.answers import Rows
from bench.peers import CORES, MEMORY
from interop import spark

SETTINGS = {
    "spark.master": f"local[{CORES}]",
    "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",  # the collector with the best throughput
    "spark.driver.memory": f"{MEMORY // 3 >> 20}m",
    "spark.sql.autoBroadcastJoinThreshold": "64m",
    "spark.sql.codegen.cache.maxEntries": "2000",
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.sql.shuffle.partitions": str(2 * CORES),
}
CATALOG = {".cache-enabled": "true", ".cache.expiration-interval-ms": "-1", ".io.manifest.cache-enabled": "true"}


@cache
def running_session() -> Any:
    return spark.start_spark(tempfile.gettempdir(), SETTINGS)


class Spark:
    """It caches tables, so another engine's commit shows only after `refresh`."""

    def __init__(self, lake: Any) -> None:
        self.session = spark.Spark(running_session(), lake, CATALOG)

    def rows(self, statement: str) -> Rows:
        return list(self.session.sql(statement))

    def refresh(self, *tables: str) -> Self:
        """Loads them too, so that no timed statement has to."""
        for table in tables:
            self.session.sql(f"REFRESH TABLE {table}", f"DESCRIBE TABLE {table}")
        return self
