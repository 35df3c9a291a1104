"""JSON from a Kafka topic into a table, in the CPU time of the process that delivers it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.answers import Rows
from bench.data import events
from bench.peers import CONNECT, CORES, FRAZIL
from bench.peers.connect import sink
from bench.peers.frazil import new_lake, serve
from bench.results import Finding
from bench.run import Run, wait_until
from interop.kafka import start_kafka

COMMIT_SECONDS = 5
HOURS = 1  # as in a live stream


def cpu_seconds(process_id: int) -> float:
    user, system = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def committed_rows(lake: Any) -> int:
    snapshots = lake.metadata("t").get("snapshots", [])
    return max((int(snapshot["summary"]["total-records"]) for snapshot in snapshots), default=0)


class Deliveries:
    def __init__(self, run: Run, kafka: Any) -> None:
        self.run = run
        self.kafka = kafka
        self.count = run.size.kafka_records
        self.records = events.file(run.data, 2 * self.count, HOURS).read_bytes().splitlines()

    def send(self, topic: str, records: list[bytes]) -> None:
        producer = self.kafka.producer({"queue.buffering.max.messages": 0, "linger.ms": 50})
        for number, record in enumerate(records):
            producer.produce(topic, record, partition=number % CORES)
        producer.flush()

    def deliver(self, topic: str, lake: Any, process_id: int) -> tuple[float, Rows]:
        """The first half of the records warms the process up. The cost is that of a million of the rest."""

        def used_through(end: int) -> float:
            self.send(topic, self.records[end - self.count : end])
            wait_until(lambda: committed_rows(lake) >= end)
            return cpu_seconds(process_id)

        before, after = used_through(self.count), used_through(2 * self.count)
        return (after - before) * 1e6 / self.count, lake.sql(events.TOTALS.format("t"))

    def frazil(self) -> tuple[float, Rows]:
        source = self.kafka.create_topic("frazil", CORES)
        lake = new_lake(self.run.folder())
        lake.sql(events.create_stream(f"FROM '{source}' WITH (freshness = '{COMMIT_SECONDS} seconds')"))
        with serve(lake, self.run.data) as frazil:
            return self.deliver("frazil", lake, frazil.server.process.pid)

    def connect(self) -> tuple[float, Rows]:
        self.kafka.create_topic("connect", CORES)
        lake = new_lake(self.run.folder())
        lake.sql(f"{events.create_stream()}; ALTER STREAMING TABLE t DETACH")  # the same columns and partitions
        with sink(self.kafka, "connect", lake, COMMIT_SECONDS) as process_id:
            return self.deliver("connect", lake, process_id)


def measure(run: Run) -> Iterator[Finding]:
    once = run.with_runs(1, warms_up=False)
    with start_kafka(run.folder()) as kafka:
        deliveries = Deliveries(run, kafka)
        attempts = {FRAZIL: deliveries.frazil, CONNECT: deliveries.connect}
        expected = events.totals(2 * deliveries.count)
        yield once.compare("CPU time for a million records from Kafka", attempts, {CONNECT: 1 / 5}, expected)
