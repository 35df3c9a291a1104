"""The same seeded random statements, run here on one table and in Spark on another, leave the same rows."""

from harness import table_properties
from interop.spark import MERGE_ON_READ
from random_dml import Model

STEPS = 15
PARTITIONING = {2: "zone", 3: "bucket(2, id), truncate(100, n)"}


def test_random_statements_make_the_same_table_here_and_in_spark(spark, server, version):
    model, partitioned = Model(seed=version), f"PARTITIONED BY ({PARTITIONING[version]})"
    with server.connect() as connection:
        connection.execute(f"CREATE TABLE t (id int, zone text, n int) {partitioned} {table_properties(version)}")
        spark.sql(
            "CREATE NAMESPACE theirs",
            "USE frazil.theirs",
            f"""CREATE TABLE t (id int, zone string, n int) USING iceberg {partitioned}
                TBLPROPERTIES ('format-version'='{version}', {MERGE_ON_READ})""",
        )
        changes = [model.insert, model.delete, model.update, model.merge, model.statement] * (STEPS // 5)
        for change in changes:
            statement = change()
            connection.execute(statement)
            theirs = sorted(spark.sql(statement, "SELECT * FROM t"))
            assert theirs == [(id, row.zone, row.n) for id, row in sorted(model.rows.items())], statement
            for table in ("public.t", "theirs.t"):
                assert connection.execute(f"SELECT * FROM {table} ORDER BY id").fetchall() == theirs, statement
    assert theirs and sorted(spark.sql("SELECT * FROM frazil.public.t")) == theirs
