"""Seeded random conditions select the same rows whether or not files are pruned by them.

Pruning is off where the condition is no filter: it is worked out for every row of a temp table's copy.
"""

import random
from dataclasses import dataclass, field

from harness import table_properties

CONDITIONS = 40
TIME_TRANSFORMS = ["year(v)", "month(v)", "day(v)", "hour(v)", "bucket(3, v)"]
DAYS = ["0001-01-01", "1968-12-31", "1969-11-30", "1969-12-31", "1970-01-01", "1970-01-02", "2024-02-29", "9999-12-30"]
CLOCK_TIMES = ["00:00:00", "00:00:00.000001", "00:59:59.999999", "01:00:00", "23:59:59.999999"]
MOMENTS = [f"{day} {time}" for day in DAYS[1:7] for time in CLOCK_TIMES]
TAILS = ["", "k", "ka", "kz", "l", "ñandú", "ò", "\ud7ffa", "\ue000", "\U0010ffff" * 2]


@dataclass
class Kind:
    type: str
    values: list
    transforms: list
    wider: str | None = None
    wider_values: list = field(default_factory=list)


KINDS = [
    Kind(
        "int",
        [-(2**31), -(2**31) + 1, -11, -10, -9, -1, 0, 1, 9, 10, 11, 2**31 - 1],
        ["truncate(10, v)", "bucket(3, v)"],
        "bigint",
        [-(2**63), -(2**31) - 1, 2**31, 2**32 + 1, 2**63 - 1],
    ),
    Kind(
        "decimal(5, 2)",
        ["-999.99", "-327.68", "-1.28", "-0.5", "-0.01", "0", "0.05", "0.49", "0.5", "1.28", "999.99"],
        ["truncate(50, v)", "bucket(3, v)"],
        "decimal(24, 2)",
        ["-1000", "1000.01", "99999999999999999999.99"],
    ),
    Kind(
        "real",
        ["NaN", "-Infinity", "-2.5", "-0.0", "0.0", "1e-40", "0.1", "2.5", "16777216", "Infinity"],
        [],
        "double precision",
        ["NaN", "0.1", "0.10000000149011612", "16777217", "1e300", "-1e-300"],
    ),
    Kind(
        "varchar",
        ["", "a", "ab", "ab ", "abc", "a%", "ñ", "ññá", "😀", "\U0010ffff" * 20, *("k" * 15 + tail for tail in TAILS)],
        ["truncate(2, v)", "bucket(3, v)", "truncate(16, v)"],
    ),
    Kind(
        "varbyte",
        [
            "\\x" + digits
            for digits in ["", "00", "0000", "7f", "80", "ff", "ff00", "ff" * 16, "ff" * 20, "01" + "ff" * 17]
        ],
        ["truncate(1, v)", "bucket(3, v)"],
    ),
    Kind(
        "uuid",
        [f"{top}000000-0000-0000-{low}00-000000000000" for top in ("00", "7f", "80", "ff") for low in ("00", "80")],
        ["bucket(3, v)"],
    ),
    Kind("boolean", ["true", "false"], []),
    Kind("time", CLOCK_TIMES, ["bucket(3, v)"]),
    Kind("date", DAYS, ["year(v)", "month(v)", "day(v)", "bucket(3, v)"]),
    Kind("timestamp", MOMENTS, TIME_TRANSFORMS),
    Kind("timestamptz", MOMENTS, TIME_TRANSFORMS),
    Kind("timestamp_ns", [*MOMENTS, "1969-12-31 23:59:59.999999999", "1970-01-01 00:00:00.000000001"], TIME_TRANSFORMS),
]

# Conditions on a column, with constants of other types than its own.
MIXED = {
    "int": ["{} < 9.5", "{} = 10.0", "{} >= -10.5", "{}::float > 9", "{}::varchar < '1'"],
    "decimal(5, 2)": ["{} < 0.495", "{} = 0.500", "{} >= 1", "{} > 0.05::float"],
    "real": ["{} = 0.1", "{} > 0", "{} <= 0", "isnan({})"],
    "varchar": ["{} LIKE 'ab%'", "{} NOT LIKE 'a%'", "{} LIKE 'ñ%'", "{} LIKE 'a_'", f"{{}} LIKE '{'k' * 16}%'"],
    "date": ["{} < timestamp '1970-01-01 00:00:01'", "{} >= timestamptz '1970-01-01 00:00:00+00'"],
    "timestamp": ["{}::date = '1969-12-31'", "{} > date '1970-01-01'", "date_trunc('day', {}) <= '1969-12-31'"],
    "timestamptz": ["{}::date = '1969-12-31'", "{} > date '1970-01-01'", "{} <= timestamp '1970-01-01 01:00'"],
    "timestamp_ns": ["{} > timestamp '1970-01-01'", "{}::timestamp = '1970-01-01'"],
}


class Dice(random.Random):
    def __init__(self, kind):
        super().__init__(kind.type)
        self.kind = kind
        self.constants = [f"'{value}'::{kind.type}" for value in kind.values]

    def widen(self):
        self.constants += [f"'{value}'::{self.kind.wider}" for value in self.kind.wider_values]

    def constant(self):
        return "NULL" if self.random() < 0.12 else self.choice(self.constants)

    def comparison(self):
        column, a, b = self.choice("vvw"), self.constant(), self.constant()
        plain = [f"{{}} {operator} {a}" for operator in ("=", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM")]
        lists = [f"{{}} {test}" for test in (f"IN ({a}, {b})", f"NOT IN ({a}, {b})", f"BETWEEN {a} AND {b}")]
        # This one is a join, whose filter is found while the query runs.
        joined = f"{{}} IN (SELECT v FROM plain WHERE id % 17 = {self.randrange(17)})"
        forms = [*plain, *lists, joined, "{} IS NULL", "{} IS NOT NULL", *MIXED.get(self.kind.type, [])]
        return self.choice(forms).format(column)

    def condition(self, depth=2):
        if depth == 0 or self.random() < 0.5:
            return self.comparison()
        a, b = self.condition(depth - 1), self.condition(depth - 1)
        return self.choice([f"({a} AND {b})", f"({a} OR {b})", f"NOT ({a})"])


def fill(connection, dice):
    """Writes small files under each partitioning in turn. Half-way, `w` appears with a default, and both are widened."""
    kind, previous, columns, ids = dice.kind, None, 1, iter(range(1000))
    connection.execute(f"CREATE TABLE t (id int, v {kind.type}) {table_properties(3)}")
    partitionings = [None, *dice.sample(["v", *kind.transforms], len(kind.transforms) + 1)]
    for turn, partitioning in enumerate(partitionings * (2 if kind.wider else 1)):
        if previous:
            connection.execute(f"ALTER TABLE t DROP PARTITION FIELD {previous}")
        if previous := partitioning:
            connection.execute(f"ALTER TABLE t ADD PARTITION FIELD {partitioning}")
        if turn == 1:
            connection.execute(f"ALTER TABLE t ADD w {kind.type} DEFAULT '{kind.values[len(kind.values) // 2]}'")
            columns = 2
        if turn == len(partitionings):
            for column in "vw":
                connection.execute(f"ALTER TABLE t ALTER {column} TYPE {kind.wider}")
            dice.widen()
        for size in (1, 2, 5):
            rows = [f"({next(ids)}, {', '.join(dice.constant() for _ in range(columns))})" for _ in range(size)]
            connection.execute(f"INSERT INTO t VALUES {', '.join(rows)}")
    connection.execute("DELETE FROM t WHERE id % 8 = 7")


def test_random_conditions_select_and_delete_the_same_rows_with_and_without_pruning(lake, server):
    for kind in KINDS:
        dice = Dice(kind)
        with server.connect(prepare_threshold=None) as connection:
            connection.execute("SET timezone TO 'Asia/Kolkata'")
            fill(connection, dice)
            connection.execute("CREATE TEMP TABLE plain AS SELECT * FROM t")
            conditions = [dice.condition() for _ in range(CONDITIONS)]
            truths = connection.execute(f"SELECT id, {', '.join(conditions)} FROM plain ORDER BY id").fetchall()
            for place, condition in enumerate(conditions, start=1):
                expected = [row[:1] for row in truths if row[place]]
                found = connection.execute(f"SELECT id FROM t WHERE {condition} ORDER BY id").fetchall()
                assert found == expected, f"{kind.type}: {condition}"
                # A DELETE also drops, unread, the files whose bounds prove that every row matches.
                with connection.transaction(force_rollback=True):
                    deleted = connection.execute(f"DELETE FROM t WHERE {condition}").rowcount
                    left = connection.execute("SELECT id FROM t ORDER BY id").fetchall()
                kept = [row[:1] for row in truths if not row[place]]
                assert (deleted, left) == (len(expected), kept), f"{kind.type}: DELETE WHERE {condition}"
            lake.check()
            connection.execute("DROP TABLE t")
