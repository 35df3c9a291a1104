"""A file of JSON records into a committed streaming table."""

from collections.abc import Iterator

from bench.answers import Rows
from bench.data import events
from bench.peers import DUCKDB, FRAZIL
from bench.peers.duckdb import DuckDb
from bench.peers.frazil import new_lake
from bench.results import Finding
from bench.run import Run, timed

HOURS = 24


def measure(run: Run) -> Iterator[Finding]:
    file = events.file(run.data, run.size.records, HOURS)

    def frazil() -> tuple[float, Rows]:
        lake = new_lake(run.folder())
        lake.sql(events.create_stream())
        seconds, done = timed(lambda: lake.run("ingest", "t", file))
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return seconds, lake.sql(events.TOTALS.format("t"))

    def duckdb() -> tuple[float, Rows]:
        """It is given the columns' types. It neither validates, nor partitions, nor commits."""
        folder = run.folder()
        peer, copy = DuckDb(folder), folder / "events.parquet"
        read = f"FROM read_json('{file}', format='newline_delimited', columns={events.SQL_TYPES})"
        return timed(lambda: peer.write(read, copy))[0], peer.rows(events.TOTALS.format(f"'{copy}'"))

    work = f"JSON ingest of {file.stat().st_size / 1e6:,.0f} MB"
    yield run.compare(work, {FRAZIL: frazil, DUCKDB: duckdb}, {DUCKDB: 1 / 1.3}, events.totals(run.size.records))
