"""Iceberg's Java library by itself, with no engine around it."""

import subprocess
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from interop.spark import JARS, JAVA_HOME

JVM = [str(JAVA_HOME / "bin/java"), "-XX:+UseParallelGC", "-Xms1g"]  # the collector with the best throughput


class IcebergJava:
    def __init__(self, table_metadata: str, log: Path) -> None:
        hadoop = metadata.distribution("pyspark").locate_file("pyspark/jars")
        command = [*JVM, "-cp", f"{JARS}/*:{hadoop}/*", str(Path(__file__).with_name("PlanScan.java")), table_metadata]
        self.log = log
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
            )

    def plan(self, state: str, equalities: Mapping[str, int]) -> tuple[float, list[str]]:
        """The seconds, by the JVM's clock, and the files to read. A cold plan loads the table, and caches nothing."""
        assert self.process.stdin and self.process.stdout
        print(state, *(f"{name}={value}" for name, value in equalities.items()), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().split()
        if not answer:
            raise RuntimeError(self.log.read_text())
        return int(answer[0]) / 1e9, answer[1:]

    def close(self) -> None:
        self.process.communicate()
