"""Redshift's expressions beyond their answers, which tests/sql/redshift_*.sql check: pruning, parameters, scripts."""

import datetime as dt
import random
from decimal import Decimal
from fractions import Fraction

import psycopg
import pytest

from harness import local_path
from manifests import live_files

JANUARY_2 = dt.datetime(2026, 1, 2)

# Each keeps the ten rows of 2 January.
PRUNING = [
    "WHERE ts >= dateadd(day, 1, '2026-01-01') AND ts < add_months('2025-12-03', 1)",
    "WHERE ts >= dateadd(d, datediff(d, getdate(), '2026-01-02'), trunc(sysdate)) AND ts < to_date('3.1.26', 'DD.MM.YY')",
    "WHERE ts BETWEEN convert_timezone('EST', 'UTC', '2026-01-01 19:00') AND timestamp '20260102 23:00' + 0",
    "WHERE trunc(ts) = '20260102'",
    "WHERE ts::date = '2026-01-02'",
    "WHERE trunc(ts) > '2026-01-01' AND trunc(ts) < '1/3/2026'",
    "WHERE ts::date BETWEEN '2026-01-02' AND '2026-01-02'",
    "WHERE day >= dateadd(hour, 1, '2026-01-01') AND dateadd(hour, 1, '2026-01-02') > day",
    "WHERE n > 9.5 AND n < 77 / 4.0",
    "WHERE " + " OR ".join(f"(n = {n} AND s = 'day_1')" for n in [*range(10, 20), *range(100, 200)]),
    "WHERE date_trunc('d', ts) = '2026-01-02'",
    "WHERE n + 10 BETWEEN 41 / 2 AND nvl(NULL, 29)",
    "WHERE n::bigint BETWEEN 10 AND decode(1, 1, 19)",
    "WHERE s LIKE concat('day_', 1) || '%' AND s LIKE 'day\\_1%'",
    "WHERE 100 / (n + 1) > 0 AND n >= 10 AND n < 20",
    ", t.tags tag WHERE n BETWEEN 10 AND 19 AND tag = 'a'",
    ", t.tags a, t.tags b AT i, range(2) WHERE trunc(ts) = '2026-01-02' AND a = b AND i = 0 AND range IN (SELECT 1)",
    "LEFT JOIN t.tags tag ON tag = 'none' WHERE s LIKE 'day\\_1%'",
]

# The statement, its parameters and its answer. A str is sent with no type.
PARAMETERS = [
    ("%s / %s", [7, 2], 3),
    ("7 / %s", ["2"], 3),
    ("%s + %s", [JANUARY_2, 1], dt.datetime(2026, 1, 3)),
    ("date '2026-01-03' - %s", ["1"], JANUARY_2.date()),
    ("'a'::varchar + %s", ["b"], "ab"),
    ("1.00 / %s", [Decimal("0.8")], Decimal("1.25")),
    ("1.00 / %s", ["0.8"], Decimal("1.25")),
    ("1.00 + %s", ["0.004"], Decimal("1.004")),
    ("1.00 * %s", ["0.5"], Decimal("0.5")),
    ("nvl(%s, 1.00)", ["0.004"], Decimal("0.004")),
    ("nvl(%s, %s)", [None, 2], 2),
    ("%s::date", ["1/2/2026"], JANUARY_2.date()),
    ("(SELECT avg(n * %s) FROM (VALUES (1), (2)) v(n))", [3], 4),
    ("dateadd(day, %s, %s)", [1, dt.date(2026, 1, 1)], JANUARY_2),
    ("dateadd(%s, %s, %s)", ["hour", "24", "2026-01-01"], JANUARY_2),
    ("datediff(day, %s, %s)", [None, JANUARY_2], None),
    ("date_part(%s, %s)", ["dow", JANUARY_2], 5.0),
    ("convert_timezone(%s, %s)", ["Asia/Tokyo", "2026-01-01 15:00"], JANUARY_2),
    ("to_char(%s, %s)", [JANUARY_2, "Mon DD"], "Jan 02"),
    ("to_date(%s, %s)", ["2.1.26", "DD.MM.YY"], JANUARY_2.date()),
    ("to_number(%s, %s)", ["1,234.5", "9,999.9"], Decimal("1234.5")),
    ("substring(%s, %s, %s)", ["hello", "-2", 4], "h"),
    ("%s::varchar(2)", ["hello"], "he"),
    ("%s LIKE %s", ["axb", "a\\_b"], False),
    ("%s SIMILAR TO %s", ["abc", "a%"], True),
    ("regexp_replace(%s, %s, %s)", ["a-b-c", "-", "+"], "a+b+c"),
    ("decode(%s, %s, 'same', 'other')", [None, None], "same"),
    ("json_extract_path_text(%s, %s)", ['{"a": 1}', "a"], "1"),
    ("json_parse(%s)[%s]::int", ["[5, 6]", 1], 6),
    ("(ARRAY[5, 6])[%s]", ["0"], 5),
    ("(SELECT listagg(range, %s) WITHIN GROUP (ORDER BY range) FROM range(3))", ["-"], "0-1-2"),
    ("(SELECT TOP %s range FROM range(3) ORDER BY 1 DESC)", [1], 2),
]


def test_filters_still_prune_files(lake, server):
    with server.connect() as connection:
        connection.execute("""CREATE TABLE t PARTITIONED BY day(ts) AS SELECT i::int AS n, 'day_' || i / 10 AS s,
            dateadd(hour, i / 10 * 24 + i % 10, '2026-01-01') AS ts, trunc(ts) AS day, ['a', 'b'] AS tags FROM range(40) r(i)""")
        for file in live_files(lake, "t"):
            if file["partition"]["ts_day"] != JANUARY_2.date():
                local_path(file["file_path"]).unlink()
        for clauses in PRUNING:
            assert connection.execute(f"SELECT count(s) FROM t {clauses}").fetchone() == (10,), clauses
        connection.execute("CREATE VIEW tagged AS SELECT n AS number, tag FROM t, t.tags tag")
        assert connection.execute("SELECT count(tag) FROM tagged WHERE number BETWEEN 10 AND 19").fetchone() == (20,)
        since = "SELECT count(s) FROM t WHERE ts >= dateadd(day, %s, %s) AND s LIKE %s"
        assert connection.execute(since, [1, "2026-01-01", "day\\_1%"]).fetchone() == (10,)
        assert connection.execute("UPDATE t SET n = n / 2 WHERE trunc(ts) = '2026-01-02'").rowcount == 10
        # Whole files go unread.
        assert connection.execute("DELETE FROM t WHERE ts >= dateadd(day, 2, '2026-01-01')").rowcount == 20


def test_conditions_added_for_pruning_lose_no_row(server):
    """A comparison in the select list gets none, so it tells which rows the same one in WHERE must keep."""
    moments = [
        "date '1969-12-31'",
        "timestamp '1969-12-31'",
        "timestamp '1970-01-01 11:00'",
        "timestamptz '1970-01-01'",
    ]
    cases = [(column, moments) for column in ["day", "ts", "tz", "ts::date", "tz::date", "tz::timestamp"]]
    cases += [(column, ["-0.5", "1.005", "1.0", "'1.004'::decimal(30,3)"]) for column in ["n", "d", "d::decimal(9,1)"]]
    with server.connect() as connection:
        connection.execute("""CREATE TEMP TABLE t AS SELECT dateadd(hour, i, '1970-01-01') AS ts, ts::timestamptz AS tz,
            ts::date AS day, i::int AS n, (i / 50.0)::decimal(9,2) AS d FROM range(-80, 80) r(i)""")
        for zone in ["Pacific/Pago_Pago", "Pacific/Auckland"]:
            connection.execute(f"SET timezone TO '{zone}'")
            for column, values in cases:
                tests = [f"{column} {sign} {value}" for value in values for sign in ["<", "<=", "=", ">=", ">"]]
                counts = connection.execute(f"SELECT {', '.join(f'sum(({test})::int)' for test in tests)} FROM t")
                for test, count in zip(tests, counts.fetchone(), strict=True):
                    assert connection.execute(f"SELECT count(*) FROM t WHERE {test}").fetchone() == (count,), test


def test_parameters_stand_wherever_constants_do(server):
    with server.connect() as connection:
        for expression, values, answer in PARAMETERS:
            assert connection.execute(f"SELECT {expression}", values).fetchone() == (answer,), expression
        with pytest.raises(psycopg.ProgrammingError):
            connection.execute("SELECT %s + %s", ["1", "2"])


def test_decimal_quotients_are_cut_at_their_scale(server):
    """Against exact fractions, at widths on both sides of every limit of the machine's integers."""
    chance = random.Random(7)

    def operand():
        precision = chance.choice([1, 4, 9, 18, 19, 30, 38])
        scale = chance.randint(0, min(precision, 37))
        digits = chance.choice([-1, 1]) * chance.randint(1, 10 ** chance.randint(1, precision) - 1)
        return Fraction(digits, 10**scale), f"'{Decimal(f'{digits}e-{scale}'):f}'::decimal({precision},{scale})"

    pairs = [(operand(), operand()) for _ in range(400)]
    pairs = [(a[0] / b[0], f"{a[1]} / {b[1]}") for a, b in pairs if abs(a[0] / b[0]) < 10**34]
    with server.connect() as connection:
        cursor = connection.execute("SELECT " + ", ".join(f"({sql})::varchar" for _, sql in pairs))
        for (exact, sql), text in zip(pairs, cursor.fetchone(), strict=True):
            unit = 10 ** len(text.partition(".")[2])
            assert unit >= 10**4 and Fraction(text) == Fraction(int(exact * unit), unit), sql


def test_a_script_is_split_by_its_own_setting_for_backslashes(lake):
    done = lake.run("sql", "--format", "json", stdin=r"SELECT 'a\' AS s; SELECT 'b\' AS s")
    assert done.returncode == 0 and done.stderr.count("standard_conforming_strings") == 1
    script = r"SET standard_conforming_strings = off; SELECT 'it\'s; \\'; SELECT 'a\tb'"
    assert lake.sql(script) == [("it's; \\",), ("a\tb",)]


def test_a_literal_that_cannot_be_cast_is_not_called_a_column(server):
    with server.connect() as connection, pytest.raises(psycopg.DataError) as failure:
        connection.execute("SELECT 'abc'::int")
    assert "column" not in failure.value.diag.message_primary
