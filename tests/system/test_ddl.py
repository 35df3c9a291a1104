"""The rules of CREATE, ALTER, REGISTER and DROP, through SQL."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from harness import Lake, local_path, table_properties


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("(a int, A int)", "more than once"),
        ("(_row_id bigint)", "reserved"),
        ("(a int DEFAULT 1)", "default"),
        ("(a timestamp_ns)", "v3"),
        ("(a int) PARTITIONED BY (day(a))", "day(a)"),
        ("(a date) PARTITIONED BY (day(a), year(a))", "redundant"),
        ("(a int) TABLE PROPERTIES ('compression_type'='lzo')", "compression_type"),
        ("(a int) TABLE PROPERTIES ('frazil.maintainance'='on')", "unknown"),
        ("(a int) TABLE PROPERTIES ('frazil.history.min-age'='soon')", "duration"),
    ],
)
def test_a_bad_definition_writes_nothing(lake, definition, message):
    assert message in lake.error(f"CREATE TABLE t {definition}")
    assert lake.files() == set()


def test_rows_survive_every_change_of_schema_and_partitioning(lake, version):
    lake.sql(f"""
        CREATE TABLE t (id int, sold date, price decimal(4, 2), weight real)
          PARTITIONED BY (sold, bucket(4, id)) {table_properties(version)};
        INSERT INTO t VALUES (1, '1969-12-31', 1.25, 0.5), (2, '2024-02-29', 2.50, 1.5);
        ALTER TABLE t ALTER COLUMN id TYPE bigint;
        ALTER TABLE t ALTER COLUMN price TYPE decimal(20, 2);
        ALTER TABLE t ALTER COLUMN weight TYPE double precision;
        ALTER TABLE t RENAME COLUMN price TO cost""")
    assert "partitioned" in lake.error("ALTER TABLE t DROP COLUMN sold")
    assert "cannot change the type" in lake.error("ALTER TABLE t ALTER COLUMN id TYPE int")
    lake.sql("""
        ALTER TABLE t DROP PARTITION FIELD sold; ALTER TABLE t DROP COLUMN sold; ALTER TABLE t ADD COLUMN sold varchar;
        INSERT INTO t VALUES (5000000000, 12345.67, 2.5, 'new'); DELETE FROM t WHERE id = 2""")
    assert lake.sql("SELECT * FROM t ORDER BY id") == [
        (1, Decimal("1.25"), Decimal("0.5"), None),
        (5000000000, Decimal("12345.67"), Decimal("2.5"), "new"),
    ]
    lake.check()


def test_show_table_recreates_the_table(lake):
    lake.sql("""CREATE TABLE t (id bigint NOT NULL, ts timestamp DEFAULT '1969-12-31 23:59:59.5', n real DEFAULT 1)
        PARTITIONED BY (hour(ts), truncate(10, id))
        TABLE PROPERTIES ('format-version'='3', 'compression_type'='snappy', 'owner'='Ann')""")
    before = lake.metadata("t")
    ((ddl,),) = lake.sql("SHOW TABLE t")
    lake.sql(f"DROP TABLE t; {ddl}")
    after = lake.metadata("t")
    for member in ("format-version", "schemas", "partition-specs", "properties"):
        assert after[member] == before[member]


def test_a_location_is_free_again_only_after_a_purge(lake, tmp_path, version):
    create = f"CREATE TABLE t (id int) LOCATION '{tmp_path}/place/' {table_properties(version)}"
    lake.sql(f"{create}; INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE id = 1; TRUNCATE t")
    assert lake.metadata("t")["location"] == f"file://{tmp_path}/place"
    assert "public.t" in lake.error(f"CREATE TABLE u (id int) LOCATION '{tmp_path}/place/inner'")
    lake.sql(f"DROP TABLE t PURGE; {create}; DROP TABLE t")
    assert "not empty" in lake.error(create)


def test_a_registered_table_goes_its_own_way_and_is_never_purged(lake, tmp_path):
    first = Lake(tmp_path / "first")
    first.sql("CREATE TABLE t (id int); INSERT INTO t VALUES (1)")
    lake.sql(f"REGISTER TABLE t FROM '{local_path(first.metadata_location('t'))}'; INSERT INTO t VALUES (2)")
    assert lake.metadata("t")["properties"]["gc.enabled"] == "false"
    assert "gc.enabled" in lake.error("DROP TABLE t PURGE")
    assert lake.sql("SELECT * FROM t ORDER BY id") == [(1,), (2,)]
    assert first.sql("SELECT * FROM t") == [(1,)]


def test_columns_added_by_several_processes_all_land(lake):
    lake.sql("CREATE TABLE t (id int)")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lake.sql, [f"ALTER TABLE t ADD COLUMN c{n} int" for n in range(6)]))
    fields = lake.metadata("t")["schemas"][-1]["fields"]
    assert [field["id"] for field in fields] == list(range(1, 8))
    assert sorted(field["name"] for field in fields[1:]) == [f"c{n}" for n in range(6)]


def test_show_table_spells_a_default_past_the_year_9999_as_sql_reads_it(lake):
    [(ddl,)] = lake.sql(
        "CREATE TABLE t (day date DEFAULT '12000-01-01') TABLE PROPERTIES ('format-version'='3'); SHOW TABLE t"
    )
    assert lake.sql(f"DROP TABLE t PURGE; {ddl}; INSERT INTO t DEFAULT VALUES; SELECT day FROM t") == [("12000-01-01",)]
