"""Counts the requests, round trips and time of queries and commits, with 20 ms added to each request to the store."""

import statistics
import time
from collections.abc import Iterable, Iterator
from typing import Any

from backends import PostgresLake
from bench.report import figure
from bench.results import Finding, Table
from bench.run import Run
from harness import table_properties
from postgres import start_postgres
from proxies import HttpProxy, round_trips
from seaweed import start_seaweed
from server import Server

DELAY = 0.02
FILES = 64
RUNS = 5
POINT = "SELECT note FROM t WHERE id = 12345"
SCAN = "SELECT sum(amount), max(note) FROM t"
COMMITS = {
    "INSERT one row": "INSERT INTO t VALUES (-{}, 0, 'new')",
    "UPDATE one row": "UPDATE t SET amount = 0 WHERE id = 100 + {}",
    "DELETE one row": "DELETE FROM t WHERE id = 200 + {}",
}

Measure = tuple[int, int, float]


def count_requests(proxy: Any, connection: Any, statement: str) -> Measure:
    """Requests, round trips and seconds."""
    proxy.take_requests()
    start = time.perf_counter()
    connection.execute(statement)
    elapsed = time.perf_counter() - start
    requests = proxy.take_requests()
    return len(requests), round_trips(requests), elapsed


def measure_cold(proxy: Any, lake: Any, statement: str) -> Measure:
    with Server(lake) as server, server.connect() as connection:
        connection.execute("SELECT 1")
        return count_requests(proxy, connection, statement)


def medians(measures: Iterable[Measure]) -> list[float]:
    return [statistics.median(column) for column in zip(*measures, strict=True)]


def measure_warm(proxy: Any, lake: Any) -> dict[str, list[float]]:
    results = {}
    with Server(lake) as server, server.connect() as connection:
        for name, query in {"Point query": POINT, "Scan": SCAN}.items():
            connection.execute(query)
            results[f"{name}, warm"] = medians(count_requests(proxy, connection, query) for _ in range(RUNS))
        for name, statement in COMMITS.items():
            results[f"{name}, warm"] = medians(
                count_requests(proxy, connection, statement.format(n)) for n in range(RUNS)
            )
    return results


def load(lake: Any, rows: int) -> None:
    step = rows // FILES
    lake.sql(
        f"""CREATE TABLE t (id bigint, amount bigint, note text) {table_properties(3)};
        ALTER TABLE t SET TABLE PROPERTIES ('frazil.maintenance'='off');"""
        + "".join(
            f"INSERT INTO t SELECT id, id % 1000, md5(id::text) FROM range({first}, {first + step}) r(id);"
            for first in range(0, step * FILES, step)
        )
    )


def measure(run: Run) -> Iterator[Finding]:
    with start_seaweed(run.folder()) as seaweed, start_postgres() as postgres, HttpProxy(seaweed.endpoint) as proxy:
        lake = PostgresLake(seaweed, postgres.new_database())
        load(lake, run.size.stored_rows)
        lake.variables["AWS_ENDPOINT_URL"] = proxy.url
        proxy.delay = DELAY
        results = {
            f"{name}, cold": medians(measure_cold(proxy, lake, query) for _ in range(RUNS))
            for name, query in {"Point query": POINT, "Scan": SCAN}.items()
        }
        results |= measure_warm(proxy, lake)
    yield Table(
        "An object store",
        ["Work", "Requests", "Round trips", "Time"],
        [[name, f"{requests:.0f}", f"{trips:.0f}", figure(s, "s")] for name, (requests, trips, s) in results.items()],
        f"{run.size.stored_rows:,} rows in {FILES} files and {FILES} manifests. Medians of {RUNS} runs.",
    )
