"""Spark with Iceberg's own library, sharing a warehouse's catalog file with Frazil."""

import os
import sys
from pathlib import Path

from harness import DEPS

JARS = DEPS / "jars"
JAVA_HOME = Path(sys.prefix) / "lib/jvm"

# Spark copies a whole file for each change unless told otherwise.
MERGE_ON_READ = ", ".join(f"'write.{change}.mode'='merge-on-read'" for change in ("delete", "update", "merge"))


def start_spark(scratch, overrides=None):
    os.environ.update(JAVA_HOME=str(JAVA_HOME), SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, TZ="UTC")
    os.environ.pop("SPARK_HOME", None)
    from pyspark.sql import SparkSession

    settings = {
        "spark.master": "local[2]",
        "spark.driver.extraClassPath": f"{JARS}/*",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.driver.host": "127.0.0.1",
        "spark.log.level": "ERROR",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(scratch),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.config(map=settings | (overrides or {})).getOrCreate()


class Spark:
    """Runs Spark SQL with a warehouse's `public` schema as the default."""

    def __init__(self, session, lake, overrides=None):
        lake.sql("CREATE SCHEMA first_write; DROP SCHEMA first_write")
        self.session = session.newSession()
        # Iceberg's JDBC catalog finds its rows by the catalog's name, so that must be Frazil's.
        settings = {
            "": "org.apache.iceberg.spark.SparkCatalog",
            ".type": "jdbc",
            ".uri": f"jdbc:sqlite:{lake.path}/catalog.db?busy_timeout=30000",
            ".jdbc.schema-version": "V1",
            ".warehouse": lake.path.as_uri(),
            ".cache-enabled": "false",
        }
        for key, value in (settings | (overrides or {})).items():
            self.session.conf.set(f"spark.sql.catalog.frazil{key}", value)
        self.sql("USE frazil.public")

    def sql(self, *statements):
        """The rows of the last statement."""
        for statement in statements:
            self.session._jvm.org.apache.spark.sql.classic.SparkSession.setActiveSession(self.session._jsparkSession)
            rows = self.session.sql(statement).collect()
        return [tuple(row) for row in rows]
