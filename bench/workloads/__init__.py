"""The workloads, by the names that select them, in the order that they run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench.peers import CLICKHOUSE, EXTENSION, SPARK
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

type Measure = Callable[[Run], Iterator[Finding]]


@dataclass(frozen=True)
class Workload:
    measure: Measure
    rehearsal: Measure | None = None  # what Spark does first on tiny data, so that the JVM compiles its code
    # Only the full size runs a slow workload, or a workload's slow peer, without being asked to.
    is_slow: bool = False
    slow_peers: tuple[str, ...] = ()


WORKLOADS = {
    "startup": Workload(startup.measure),
    "commits": Workload(commits.measure),
    "history": Workload(commits.measure_history),
    "ingest": Workload(ingest.measure),
    "planning": Workload(planning.measure, slow_peers=(CLICKHOUSE, EXTENSION)),
    "load": Workload(load.measure, rehearsal=load.measure, slow_peers=(SPARK,)),
    "tpch": Workload(tpch.measure, rehearsal=tpch.measure, slow_peers=(SPARK,)),
    "dml": Workload(dml.measure, rehearsal=dml.measure),
    "compaction": Workload(compaction.measure, rehearsal=compaction.measure),
    "scaling": Workload(scaling.measure),
    "tpch-large": Workload(tpch.measure_large, rehearsal=tpch.measure, is_slow=True),
    "kafka": Workload(kafka.measure, is_slow=True),
    "streams": Workload(streams.measure, is_slow=True),
    "object-store": Workload(object_store.measure, is_slow=True),
    "maintenance": Workload(maintenance.measure, is_slow=True),
}
