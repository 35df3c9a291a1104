"""Seeded random statements and compactions against a model of the table: its rows and, on v3, their lineage."""

import pytest

from harness import table_properties
from random_dml import Model

STEPS = 40
PARTITIONINGS = ["", "PARTITIONED BY (zone)", "PARTITIONED BY (bucket(3, id), truncate(50, n))"]


@pytest.mark.parametrize("partitioning", PARTITIONINGS)
def test_random_statements_agree_with_a_model(lake, server, version, partitioning):
    model = Model(seed=f"{version}{partitioning}")
    sequence_at, seen_ids = {}, set()
    with server.connect() as connection, server.connect() as other:
        connection.execute(f"CREATE TABLE t (id int, zone text, n int) {partitioning} {table_properties(version)}")
        for model.step in range(STEPS):
            with connection.transaction():
                for _ in range(model.random.choice([1, 1, 3])):
                    connection.execute(model.statement())
                if model.step % 7 == 6:
                    other.execute("OPTIMIZE t")
            sequence_at[model.step] = lake.metadata("t")["last-sequence-number"]
            if model.step % 7 == 3:
                connection.execute("OPTIMIZE t")

            found = connection.execute("SELECT *, _row_id, _last_updated_sequence_number FROM t ORDER BY id").fetchall()
            assert [row[:3] for row in found] == [(id, row.zone, row.n) for id, row in sorted(model.rows.items())]
            text, holds = model.condition()
            matching = connection.execute(f"SELECT id FROM t WHERE {text} ORDER BY id").fetchall()
            assert matching == [(id,) for id, row in sorted(model.rows.items()) if holds(id, row)]

            for id, *_, row_id, sequence in found if version == 3 else []:
                row = model.rows[id]
                if row.row_id is None:
                    assert row_id not in seen_ids
                    seen_ids.add(row_id)
                    row.row_id = row_id
                assert (row_id, sequence) == (row.row_id, sequence_at[row.changed_at])
    lake.check()
