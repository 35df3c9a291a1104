"""How soon a followed file's records can be queried, and the delivery of a backlog over many hours."""

import random
import statistics
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from bench.answers import check
from bench.data import events
from bench.peers.frazil import new_lake, serve
from bench.report import figure
from bench.results import Finding, Table
from bench.run import Run, wait_until

BACKLOG_HOURS = 1000
RECORDS_A_SECOND = 200


def append_steadily(path: Path, records: list[bytes], arrivals: list[float]) -> None:
    chance = random.Random(1)
    with path.open("ab", buffering=0) as out:
        for record in records:
            time.sleep(chance.expovariate(RECORDS_A_SECOND))
            arrivals.append(time.perf_counter())
            out.write(record)


def freshness(run: Run) -> Table:
    """A file's records are delivered in order, so a count says which of them a query sees."""
    count = run.size.follow_seconds * RECORDS_A_SECOND
    first, *records = events.file(run.data, count + 1, 1).read_bytes().splitlines(keepends=True)
    folder = run.folder()
    log = folder / "followed.ndjson"
    log.write_bytes(first)
    arrivals: list[float] = []
    waits: list[float] = []
    with serve(new_lake(run.folder()), folder) as frazil:

        def sees_all() -> bool:
            ((rows,),) = frazil.rows("SELECT count(*) FROM t")
            now = time.perf_counter()
            waits.extend(now - arrival for arrival in arrivals[len(waits) : rows - 1])
            return len(waits) == count

        frazil.rows(events.create_stream(f"FROM '{log.as_uri()}' WITH (freshness = '1 second')"))
        wait_until(lambda: frazil.rows("SELECT count(*) FROM t") == [(1,)])
        threading.Thread(target=append_steadily, args=(log, records, arrivals), daemon=True).start()
        wait_until(sees_all, pause=0.02)
    percentiles = statistics.quantiles(waits, n=100, method="inclusive")
    return Table(
        "A followed file, at a freshness of 1 second",
        ["Records", "Queryable after, at the median", "At the 99th percentile"],
        [[f"{count:,}", figure(percentiles[49], "s"), figure(percentiles[98], "s")]],
    )


def backlog(run: Run) -> Table:
    count = run.size.backlog_records
    log = events.file(run.data, count, BACKLOG_HOURS)
    with serve(new_lake(run.folder()), run.data) as frazil:
        start = time.perf_counter()
        frazil.rows(events.create_stream(f"FROM '{log.as_uri()}'"))
        wait_until(lambda: sum(frazil.rows("SHOW STREAMING TABLES")[0][5:7]) >= count)
        seconds, peak = time.perf_counter() - start, frazil.peak_megabytes()
        check(frazil.rows(events.TOTALS.format("t")), events.totals(count))
        files = len(frazil.data_files("t"))
    return Table(
        f"A backlog over {BACKLOG_HOURS:,} hours",
        ["JSON", "Time", "Files", "Peak resident memory"],
        [[figure(log.stat().st_size / 1e6, "MB"), figure(seconds, "s"), f"{files:,}", figure(peak, "MB")]],
    )


def measure(run: Run) -> Iterator[Finding]:
    yield freshness(run)
    yield backlog(run)
