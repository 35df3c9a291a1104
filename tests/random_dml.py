"""Seeded random statements on a table `t`, with a model of the rows that they leave."""

import random
from dataclasses import dataclass


@dataclass
class Row:
    zone: str | None
    n: int | None
    changed_at: int
    row_id: int | None = None  # learnt when first seen


def literal(value):
    return "NULL" if value is None else repr(value)


class Model:
    """Each statement method changes the model, and returns the SQL that does the same, here and in Spark."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rows = {}
        self.next_id = 0
        self.step = 0

    def condition(self):
        k, low = self.random.randint(2, 5), self.random.randint(0, self.next_id)
        zone, n = self.random.choice("abc"), self.random.randint(-100, 100)
        return self.random.choice(
            [
                (f"id % {k} = 0", lambda id, row: id % k == 0),
                (f"id BETWEEN {low} AND {low + 12}", lambda id, row: low <= id <= low + 12),
                (f"zone = '{zone}'", lambda id, row: row.zone == zone),
                (
                    f"NOT (zone = '{zone}' OR n >= {n})",
                    lambda _, r: None not in (r.zone, r.n) and r.zone != zone and r.n < n,
                ),
                ("n IS NULL OR zone IS NULL", lambda id, row: None in (row.n, row.zone)),
            ]
        )

    def values(self, ids):
        rows = {
            id: (self.random.choice(["a", "b", "c", None]), self.random.choice([None, *range(-99, 99, 7)]))
            for id in ids
        }
        return rows, ", ".join(
            f"({id}, CAST({literal(zone)} AS varchar(1)), CAST({literal(n)} AS int))" for id, (zone, n) in rows.items()
        )

    def new_ids(self):
        first, self.next_id = self.next_id, self.next_id + self.random.randint(1, 25)
        return list(range(first, self.next_id))

    def insert(self):
        rows, values = self.values(self.new_ids())
        self.rows |= {id: Row(*row, self.step) for id, row in rows.items()}
        return f"INSERT INTO t VALUES {values}"

    def delete(self):
        text, holds = self.condition()
        self.rows = {id: row for id, row in self.rows.items() if not holds(id, row)}
        return f"DELETE FROM t WHERE {text}"

    def update(self):
        text, holds = self.condition()
        zone = self.random.choice(["a", "b", None])
        for id, row in self.rows.items():
            if holds(id, row):
                row.zone, row.n, row.changed_at = zone, None if row.n is None else row.n + 1, self.step
        return f"UPDATE t SET zone = {literal(zone)}, n = n + 1 WHERE {text}"

    def merge(self):
        source, values = self.values(self.random.sample(sorted(self.rows), len(self.rows) // 3) + self.new_ids())
        self.rows = {id: row for id, row in self.rows.items() if id in source or id % 11}
        for id, (zone, n) in source.items():
            if id not in self.rows:
                self.rows[id] = Row(zone, n, self.step)
            elif n is None:
                del self.rows[id]
            elif n > 0:
                self.rows[id].n, self.rows[id].changed_at = n, self.step
        return f"""MERGE INTO t USING (SELECT * FROM (VALUES {values}) v(id, zone, n)) s ON t.id = s.id
            WHEN MATCHED AND s.n IS NULL THEN DELETE WHEN MATCHED AND s.n > 0 THEN UPDATE SET n = s.n
            WHEN NOT MATCHED THEN INSERT (id, zone, n) VALUES (s.id, s.zone, s.n)
            WHEN NOT MATCHED BY SOURCE AND t.id % 11 = 0 THEN DELETE"""

    def statement(self):
        return self.random.choice([self.insert, self.insert, self.delete, self.update, self.merge])()
