"""A standalone Kafka Connect worker with Iceberg's sink, on the catalog file of a Frazil warehouse."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.peers import CORES
from bench.peers.iceberg_java import JVM
from harness import DEPS
from interop.loopback import HOST, free_ports, running


def properties(path: Path, settings: Mapping[str, object]) -> Path:
    path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    return path


@contextmanager
def sink(kafka: Any, topic: str, lake: Any, commit_seconds: int) -> Iterator[int]:
    """Delivers the topic to the table `t`. It yields the worker's process id."""
    folder, (port,) = lake.path.parent, free_ports(1)
    kafka.create_topic(f"{topic}-control")
    worker = {
        "bootstrap.servers": kafka.address,
        "listeners": f"http://{HOST}:{port}",
        "plugin.discovery": "service_load",
        "offset.storage.file.filename": folder / "offsets",
        "offset.flush.interval.ms": 500,  # an idle task wakes this often, and only then joins in a commit
        "key.converter": "org.apache.kafka.connect.converters.ByteArrayConverter",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter.schemas.enable": "false",
        "consumer.max.poll.records": 10_000,
        "consumer.max.partition.fetch.bytes": 8 << 20,
    }
    connector = {
        "name": topic,
        "connector.class": "org.apache.iceberg.connect.IcebergSinkConnector",
        "tasks.max": CORES,
        "topics": topic,
        "iceberg.tables": "public.t",
        "iceberg.control.topic": f"{topic}-control",
        "iceberg.control.commit.interval-ms": 1000 * commit_seconds,
        "iceberg.catalog": "frazil",
        "iceberg.catalog.type": "jdbc",
        "iceberg.catalog.uri": f"jdbc:sqlite:{lake.path}/catalog.db?busy_timeout=30000",
        "iceberg.catalog.jdbc.schema-version": "V1",
        "iceberg.catalog.warehouse": lake.path.as_uri(),
        "iceberg.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",  # which writes no checksum files
    }
    command = [*JVM, "-cp", f"{DEPS}/connect-jars/*", "org.apache.kafka.connect.cli.ConnectStandalone"]
    files = [properties(folder / "worker.properties", worker), properties(folder / "sink.properties", connector)]
    with running([*command, *files], port, folder / "connect.log") as process:
        yield process.pid
