"""Rows that hold NULLs compare as they do in SQLite, which follows the standard."""

import itertools
import sqlite3
from contextlib import closing

import pytest

ROWS = [f"({a}, {b})" for a, b in itertools.product(("1", "2", "NULL"), repeat=2)]
SET_UP = f"CREATE TEMP TABLE t (a int, b int); INSERT INTO t VALUES {', '.join(ROWS)}"


def assert_same_answers(lake, conditions):
    def answer(condition):
        return f"CASE WHEN {condition} THEN 'true' WHEN NOT ({condition}) THEN 'false' ELSE 'unknown' END"

    queries = []
    for number, condition in enumerate(conditions):
        key = f"{number}, coalesce(a, 0), coalesce(b, 0)"
        queries.append(f"SELECT {key}, {answer(condition)} FROM t")
        queries.append(f"SELECT {key}, 'picked' FROM t WHERE {condition}")
    with closing(sqlite3.connect(":memory:")) as peer:
        peer.executescript(SET_UP)
        expected = [row for query in queries for row in peer.execute(query)]
    assert sorted(lake.sql(f"{SET_UP}; {' UNION ALL '.join(queries)}")) == sorted(expected)


def test_with_another_row(lake):
    operators = ("=", "<>", "<", "<=", ">", ">=")
    assert_same_answers(lake, [f"(a, b) {operator} {row}" for operator in operators for row in ROWS])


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
