"""How much work a run does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    scale: float  # of TPC-H
    limited_scale: float  # of the work under a memory limit, which is compared with a tenth of it
    runs: int  # of each measurement, after one that warms up
    commits: int  # in a run of one-row commits. Many writers share five times as many
    history: int  # snapshots kept by a table that takes ten times as many commits
    records: int  # of JSON, about 200 bytes each
    kafka_records: int
    small_files: int  # to compact
    planned_files: int
    follow_seconds: int  # of appending to a followed file
    backlog_records: int
    stored_rows: int  # in the object store
    stream_commits: int  # beside maintenance


SIZES = {
    "full": Size(
        scale=1,
        limited_scale=10,
        runs=3,
        commits=100,
        history=1000,
        records=5_000_000,
        kafka_records=1_000_000,
        small_files=1000,
        planned_files=100_000,
        follow_seconds=30,
        backlog_records=25_000_000,
        stored_rows=1_000_000,
        stream_commits=10_000,
    ),
    "quick": Size(
        scale=0.1,
        limited_scale=0.2,
        runs=1,
        commits=20,
        history=40,
        records=500_000,
        kafka_records=200_000,
        small_files=100,
        planned_files=10_000,
        follow_seconds=3,
        backlog_records=200_000,
        stored_rows=64_000,
        stream_commits=240,
    ),
    # Too small to measure anything. It warms Spark up, and tests the benchmark.
    "tiny": Size(
        scale=0.01,
        limited_scale=0.1,
        runs=1,
        commits=16,
        history=10,
        records=10_000,
        kafka_records=10_000,
        small_files=20,
        planned_files=1000,
        follow_seconds=1,
        backlog_records=10_000,
        stored_rows=6400,
        stream_commits=120,
    ),
}
