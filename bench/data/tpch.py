"""TPC-H's tables as Parquet files, its queries, and the changes that the workloads make to `lineitem`."""

import subprocess
from pathlib import Path

from bench.data import generated
from bench.peers.frazil import table_properties
from harness import DEPS, program

TABLES = ["region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"]
TOTALS = "SELECT count(*), sum(l_orderkey), sum(l_quantity) FROM {}"
# For work that encodes every column: one of each kind.
ALL_TOTALS = """SELECT count(*), sum(l_orderkey), sum(l_quantity), sum(l_extendedprice),
    CAST(max(l_shipdate) AS varchar), min(l_shipmode), sum(length(l_comment)) FROM {}"""
COLUMNS = ["l_orderkey", "l_partkey", "l_suppkey", "l_linenumber", "l_quantity", "l_extendedprice", "l_discount"]
COLUMNS += ["l_tax", "l_returnflag", "l_linestatus", "l_shipdate", "l_commitdate", "l_receiptdate", "l_shipinstruct"]
COLUMNS += ["l_shipmode", "l_comment"]
SAME_KEY = "lineitem.l_orderkey = c.l_orderkey AND lineitem.l_linenumber = c.l_linenumber"
MERGE = f"""MERGE INTO lineitem USING changes c ON {SAME_KEY}
    WHEN MATCHED THEN UPDATE SET l_quantity = c.l_quantity
    WHEN NOT MATCHED THEN INSERT ({", ".join(COLUMNS)}) VALUES ({", ".join(f"c.{name}" for name in COLUMNS)})"""


def files(data: Path, scale: float) -> dict[str, Path]:
    command = [program("tpchgen-cli"), f"--scale-factor={scale:g}", "--format=parquet", "--output-dir"]
    folder = generated(data / f"tpch-{scale:g}", lambda into: subprocess.run([*command, into], check=True))
    return {table: folder / f"{table}.parquet" for table in TABLES}


def queries() -> dict[str, str]:
    folder = DEPS / "duckdb/tpch/dbgen/queries"
    return {f"Q{number}": (folder / f"q{number:02}.sql").read_text().rstrip("; \n") for number in range(1, 23)}


def load(table: str, file: Path) -> str:
    return f"CREATE TABLE {table} {table_properties()} AS SELECT * FROM read_parquet('{file}')"


def one_row_in(count: int) -> str:
    """A condition on `lineitem` whose rows lie scattered, so that no file or row group can be pruned."""
    return f"(l_orderkey + l_partkey) % {count} = 0"


def changes(one_in: int) -> str:
    """The source of the MERGE. A tenth of its rows are new, since no order has more than seven lines."""
    return f"""SELECT * REPLACE (CAST(l_quantity + 1 AS decimal(15, 2)) AS l_quantity,
            CASE WHEN l_suppkey % 10 = 0 THEN l_linenumber + 7 ELSE l_linenumber END AS l_linenumber)
        FROM lineitem WHERE {one_row_in(one_in)}"""


def merged(rows: str) -> str:
    """What `lineitem` holds once these rows have been merged into it."""
    return f"(SELECT lineitem.* FROM lineitem ANTI JOIN {rows} c ON {SAME_KEY} UNION ALL SELECT * FROM {rows})"
