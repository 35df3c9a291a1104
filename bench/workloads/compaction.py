"""Compacts `lineitem` from many small files, each with a deletion vector. Every attempt starts from the same snapshot."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from bench.answers import Rows, WrongAnswer, check
from bench.data import tpch
from bench.peers import CORES, FRAZIL, SPARK, Engine
from bench.peers.duckdb import DuckDb
from bench.peers.frazil import Frazil, new_lake, serve, table_properties
from bench.peers.spark import Spark
from bench.results import Finding
from bench.run import Attempt, Run, timed

REWRITE = "CALL frazil.system.rewrite_data_files(table => 'public.lineitem', options => map('rewrite-all', 'true'))"
DELETED = tpch.one_row_in(10)


def write_small_files(frazil: Frazil, source: str, count: int) -> None:
    frazil.rows(f"CREATE TEMP TABLE source AS {source}")
    frazil.rows(f"CREATE TABLE lineitem {table_properties()} AS SELECT * FROM source LIMIT 0")
    ((last,),) = frazil.rows("SELECT max(l_orderkey) FROM source")
    with frazil.connection.transaction():
        for low, high in pairwise(last * number // count for number in range(count + 1)):
            frazil.rows(f"INSERT INTO lineitem SELECT * FROM source WHERE l_orderkey > {low} AND l_orderkey <= {high}")
    frazil.rows("DROP TABLE source")
    frazil.rows(f"DELETE FROM lineitem WHERE {DELETED}")
    check(frazil.rows('SELECT content, count(*) FROM "lineitem$files" GROUP BY 1 ORDER BY 1'), [(0, count), (1, count)])
    # Spark runs one task for each file that it writes, so a larger target would leave it a single core.
    share = sum(file.stat().st_size for file in frazil.data_files("lineitem")) // CORES
    frazil.rows(f"ALTER TABLE lineitem SET TABLE PROPERTIES ('write.target-file-size-bytes'='{share}')")


def measure(run: Run) -> Iterator[Finding]:
    source = f"SELECT * FROM read_parquet('{tpch.files(run.data, run.size.scale)['lineitem']}')"
    expected = DuckDb(run.folder()).rows(tpch.ALL_TOTALS.format(f"({source}) WHERE NOT {DELETED}"))
    with serve(new_lake(run.folder()), run.data) as frazil:
        write_small_files(frazil, source, run.size.small_files)
        small = set(frazil.data_files("lineitem"))

        def compact(engine: Engine, statement: str) -> tuple[float, Rows]:
            with frazil.undoing("lineitem"):
                seconds, _ = timed(lambda: engine.rows(statement))
                if left := small.intersection(frazil.data_files("lineitem")):
                    raise WrongAnswer(f"{len(left)} small files were not rewritten")
                return seconds, frazil.rows(tpch.ALL_TOTALS.format("lineitem"))

        attempts: dict[str, Attempt] = {
            FRAZIL: partial(compact, frazil, "OPTIMIZE lineitem"),
            SPARK: lambda: compact(Spark(frazil.lake).refresh("lineitem"), REWRITE),
        }
        yield run.compare(f"Compaction of {run.size.small_files:,} files", attempts, {SPARK: 1 / 5}, expected)
