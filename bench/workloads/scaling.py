"""Loads, merges into and compacts `lineitem` under a memory limit, and then ten times as much of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench.answers import WrongAnswer, check
from bench.data import tpch
from bench.peers import FRAZIL
from bench.peers.duckdb import DuckDb
from bench.peers.frazil import new_lake, serve, table_properties
from bench.results import Comparison, Finding
from bench.run import Run, timed

MEMORY_LIMIT = "2GB"
MOST_MEGABYTES = 3000.0
MERGED_ONE_IN = 10


@dataclass
class Cost:
    seconds: float
    megabytes: float


def costs(run: Run, scale: float) -> dict[str, Cost]:
    file = tpch.files(run.data, scale)["lineitem"]
    duckdb = DuckDb(run.folder())
    duckdb.view("lineitem", [file])
    loaded = duckdb.rows(tpch.TOTALS.format("lineitem"))
    merged = duckdb.rows(tpch.TOTALS.format(tpch.merged(f"({tpch.changes(MERGED_ONE_IN)})")))
    lake = new_lake(run.folder())

    def cost(statement: str) -> Cost:
        """In a process of its own, whose peak is that statement's."""
        with serve(lake, run.data, "--memory-limit", MEMORY_LIMIT) as frazil:
            return Cost(timed(lambda: frazil.rows(statement))[0], frazil.peak_megabytes())

    found = {"load": cost(tpch.load("lineitem", file))}
    check(lake.sql(tpch.TOTALS.format("lineitem")), loaded)
    lake.sql(f"CREATE TABLE changes {table_properties()} AS {tpch.changes(MERGED_ONE_IN)}")
    found |= {"MERGE": cost(tpch.MERGE), "compaction": cost("OPTIMIZE lineitem")}
    check(lake.sql(tpch.TOTALS.format("lineitem")), merged)
    if lake.sql('SELECT 1 FROM "lineitem$files" WHERE content > 0'):
        raise WrongAnswer("the compaction left deletes")
    return found


def measure(run: Run) -> Iterator[Finding]:
    scale = run.size.limited_scale / 10
    small, large = costs(run, scale), costs(run, 10 * scale)
    smaller = f"Scale {scale:g}"
    for work, cost in large.items():
        times = {FRAZIL: [cost.seconds], smaller: [small[work].seconds]}
        yield Comparison(f"Ten times the data: {work}", times, {smaller: 12})
    for work, cost in large.items():
        memory = {FRAZIL: [cost.megabytes], "The limit": [MOST_MEGABYTES]}
        yield Comparison(f"Peak memory at scale {10 * scale:g}: {work}", memory, {"The limit": 1}, "MB")
