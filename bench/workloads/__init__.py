"""The workloads, by the names that select them, in the order that they run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench.results import Finding
from bench.run import Run
from bench.workloads import (
    commits,
    compaction,
    dml,
    ingest,
    kafka,
    load,
    maintenance,
    object_store,
    planning,
    scaling,
    startup,
    streams,
    tpch,
)


@dataclass(frozen=True)
class Workload:
    measure: Callable[[Run], Iterator[Finding]]
    uses_spark: bool = False
    is_quick: bool = True  # whether a size below the full one runs it unasked


WORKLOADS = {
    "startup": Workload(startup.measure),
    "commits": Workload(commits.measure),
    "history": Workload(commits.measure_history),
    "ingest": Workload(ingest.measure),
    "load": Workload(load.measure, uses_spark=True),
    "tpch": Workload(tpch.measure, uses_spark=True),
    "dml": Workload(dml.measure, uses_spark=True),
    "compaction": Workload(compaction.measure, uses_spark=True),
    "planning": Workload(planning.measure),
    "kafka": Workload(kafka.measure, is_quick=False),
    "scaling": Workload(scaling.measure),
    "tpch-large": Workload(tpch.measure_large, uses_spark=True, is_quick=False),
    "streams": Workload(streams.measure),
    "object-store": Workload(object_store.measure, is_quick=False),
    "maintenance": Workload(maintenance.measure),
}
