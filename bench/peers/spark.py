"""Spark with Iceberg's own library, on the catalog file of a Frazil warehouse. One JVM serves the whole run."""

import os
import sys
import tempfile
from functools import cache
from typing import Any, Self

from bench.answers import Rows
from bench.peers import CORES, MEMORY
from interop.spark import JARS, JAVA_HOME


@cache
def running_session() -> Any:
    os.environ.update(JAVA_HOME=str(JAVA_HOME), SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, TZ="UTC")
    os.environ.pop("SPARK_HOME", None)
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.extraClassPath": f"{JARS}/*",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",  # the collector with the best throughput
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": f"{MEMORY // 3 >> 20}m",
        "spark.log.level": "ERROR",
        "spark.sql.autoBroadcastJoinThreshold": "64m",
        "spark.sql.codegen.cache.maxEntries": "2000",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.join.preferSortMergeJoin": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(2 * CORES),
        "spark.sql.warehouse.dir": tempfile.gettempdir(),  # never written
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.master(f"local[{CORES}]").config(map=settings).getOrCreate()


class Spark:
    """It caches tables, so another engine's commit shows only after `refresh`."""

    def __init__(self, lake: Any) -> None:
        self.session = running_session().newSession()
        # Iceberg's JDBC catalog finds its rows by the catalog's name, so that must be Frazil's.
        settings = {
            "": "org.apache.iceberg.spark.SparkCatalog",
            ".type": "jdbc",
            ".uri": f"jdbc:sqlite:{lake.path}/catalog.db?busy_timeout=30000",
            ".jdbc.schema-version": "V1",
            ".warehouse": lake.path.as_uri(),
            ".cache.expiration-interval-ms": "-1",
            ".io.manifest.cache-enabled": "true",
        }
        for key, value in settings.items():
            self.session.conf.set(f"spark.sql.catalog.frazil{key}", value)
        self.rows("USE frazil.public")

    def rows(self, statement: str) -> Rows:
        self.session._jvm.org.apache.spark.sql.classic.SparkSession.setActiveSession(self.session._jsparkSession)
        return [tuple(row) for row in self.session.sql(statement).collect()]

    def refresh(self, *tables: str) -> Self:
        """Loads them too, so that no timed statement has to."""
        for table in tables:
            self.rows(f"REFRESH TABLE {table}")
            self.rows(f"DESCRIBE TABLE {table}")
        return self
