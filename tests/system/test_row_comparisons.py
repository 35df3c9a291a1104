"""Rows that hold NULLs compare as they do in SQLite, which follows the standard."""

import itertools
import sqlite3
from contextlib import closing

import pytest

ROWS = [f"({a}, {b})" for a, b in itertools.product(("1", "2", "NULL"), repeat=2)]
SET_UP = f"CREATE TEMP TABLE t (a int, b int); INSERT INTO t VALUES {', '.join(ROWS)}"


def assert_same_answers(lake, conditions):
    queries = [
        f"SELECT {number}, coalesce(a, 0), coalesce(b, 0) FROM t WHERE {test}"
        for number, test in enumerate(
            form.format(condition) for condition in conditions for form in ("{}", "NOT ({})", "({}) IS NULL")
        )
    ]
    with closing(sqlite3.connect(":memory:")) as peer:
        peer.executescript(SET_UP)
        expected = [row for query in queries for row in peer.execute(query)]
    assert sorted(lake.sql(f"{SET_UP}; {' UNION ALL '.join(queries)}")) == sorted(expected)


def test_with_another_row(lake):
    operators = ("=", "<>", "<", "<=", ">", ">=")
    assert_same_answers(lake, [f"(a, b) {operator} {row}" for operator in operators for row in ROWS])
    assert_same_answers(lake, [f"(a, b) BETWEEN (1, 2) AND {row}" for row in ROWS])


@pytest.mark.parametrize("operator", ["IN", "NOT IN"])
def test_with_a_list(lake, operator):
    lists = [", ".join(pair) for pair in itertools.combinations(ROWS, 2)]
    long_list = ", ".join(f"(2, {n})" for n in range(2, 200))
    lists += [long_list, f"(1, NULL), {long_list}"]
    assert_same_answers(lake, [f"(a, b) {operator} ({rows})" for rows in lists])


@pytest.mark.parametrize("operator", ["IN", "NOT IN"])
def test_with_a_query(lake, operator):
    filters = ["false", "u.a = 1", "u.a = 1 AND u.b = 1", "u.a = 1 AND u.b IS NULL", "u.a IS NULL", "u.a <> u.b"]
    assert_same_answers(lake, [f"(a, b) {operator} (SELECT u.a, u.b FROM t u WHERE {each})" for each in filters])


def test_quoted_values_in_a_long_list_take_their_columns_types(lake):
    others = ", ".join(f"('2021-01-01', '{n}')" for n in range(200))
    rows = f"(('2020-1-1', '1.5'), ('2020-1-1', '2.504'), {others})"
    assert lake.sql(f"""
        SELECT n::varchar, (ts, n) NOT IN {rows}, CASE WHEN (ts, n) IN {rows} THEN 'in' END
        FROM (VALUES (timestamp '2020-01-01', 1.50), (timestamp '2020-01-01', 2.50)) t(ts, n) ORDER BY n""") == [
        ("1.50", False, "in"),
        ("2.50", True, None),
    ]
