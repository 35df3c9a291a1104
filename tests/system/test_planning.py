"""Long and deeply nested statements are planned, refused at once, or stopped by a timeout."""

import psycopg
import pytest

ROWS = "(SELECT range::int AS n, range::varchar AS s, range::float AS f FROM range(3)) t"


def nested(form, times, core="n"):
    for _ in range(times):
        core = form.format(core)
    return core


def alias_chain(links):
    return "n AS c0, " + ", ".join(f"CASE WHEN c{i} > 0 THEN c{i} ELSE c{i} END AS c{i + 1}" for i in range(links))


# With their values for the three rows. Each would take minutes, or never end, if its cost were not about linear.
EXPRESSIONS = [
    (" + ".join(["n"] * 900), [0, 900, 1800]),
    (" + ".join(["f"] * 900), [0, 900, 1800]),
    (" + ".join(["1"] * 900), [900] * 3),
    (f"len({' || '.join(['s'] * 900)})", [900] * 3),
    (nested("nvl(NULL, {})", 300), [0, 1, 2]),
    (nested("decode({}, 0, 1, 1, 2, 2, n / (n + 1))", 40), [1, 2, 0]),
    (nested("CASE {} WHEN 0 THEN 1 WHEN 1 THEN 2 ELSE 0 END", 40), [1, 2, 0]),
    (nested("nullif({}, 1)", 40), [0, None, 2]),
    (nested("({} BETWEEN 1 AND 1)::int", 40), [0, 1, 0]),
    (nested("split_part({}, ',', 1)", 40, "s"), ["0", "1", "2"]),
    (f"decode(n + 1, {', '.join(f'{i}, {-i}' for i in range(2000))})", [-1, -2, -3]),
    (f"n IN ({', '.join(map(str, range(1, 20_000)))})", [False, True, True]),
]


def test_long_and_nested_statements_are_planned(server):
    with server.connect() as connection:
        for expression, values in EXPRESSIONS:
            rows = connection.execute(f"SELECT {expression} FROM {ROWS} ORDER BY n").fetchall()
            assert [row[0] for row in rows] == values, expression[:80]
        keys = " OR ".join(f"(n = {i} AND s = '{i}')" for i in range(1, 2000))
        assert connection.execute(f"SELECT sum(n) FROM {ROWS} WHERE {keys}").fetchone() == (3,)
        union = " UNION ALL ".join(f"SELECT {i} + 1" for i in range(500))
        assert connection.execute(f"SELECT count(*) FROM ({union})").fetchone() == (500,)


def test_a_large_operand_means_what_a_small_one_does(server):
    for zero in ["0", "coalesce(" + "0, " * 2100 + "0)"]:
        queries = {
            f"SELECT decode(sum(n) + {zero}, 0, 0, 3, max(n), 9) FROM {ROWS}": 2,
            f"SELECT decode(n + {zero}, 0, 'a', 'b') FROM {ROWS} GROUP BY decode(n + {zero}, 0, 'a', 'b') ORDER BY 1": "a",
            f"SELECT n FROM {ROWS} GROUP BY n HAVING nullif(n + {zero}, n) IS NULL ORDER BY 1 DESC": 2,
            f"SELECT max(x) FROM (SELECT n + 5 AS m, CASE n + {zero} WHEN 0 THEN m * 2 WHEN 9 THEN 0 END AS x FROM {ROWS})": 10,
            f"SELECT max((SELECT decode(t.n + {zero}, 1, 7, 2, 0))) FROM {ROWS}": 7,
            f"SELECT decode(7.00 + {zero}, '7.004', 'rounded', 7, 'exact')": "exact",
            f"SELECT decode(1 + {zero}, 0, 0, 1, (SELECT 5))": 5,
            f"SELECT decode(NULL::int + n + {zero}, 1, 1 / (n - n), NULL, 4) FROM {ROWS}": 4,
        }
        with server.connect() as connection:
            for query, value in queries.items():
                assert connection.execute(query).fetchone() == (value,), query.replace(zero, "0")


def test_an_expression_that_cannot_be_kept_small_is_refused(server):
    with server.connect() as connection:
        for columns in [alias_chain(40), nested("decode({}, 0, (SELECT 1), 1, 2, 2, 0)", 40)]:
            with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="20000 parts"):
                connection.execute(f"SELECT {columns} FROM {ROWS}")


def test_a_timeout_stops_planning(server):
    """Each view reads the one before it twice, so the last would take years to bind."""
    with server.connect() as connection:
        for i in range(41):
            connection.execute(f"CREATE VIEW v{i} AS SELECT 1 AS n")
        for i in range(40, 0, -1):
            connection.execute(f"CREATE OR REPLACE VIEW v{i} AS SELECT a.n FROM v{i - 1} a, v{i - 1} b")
        connection.execute("SET statement_timeout TO 200")
        with pytest.raises(psycopg.errors.QueryCanceled):
            connection.execute("SELECT * FROM v40")
        connection.execute("RESET statement_timeout")
        assert connection.execute("SELECT * FROM v2").fetchone() == (1,)
