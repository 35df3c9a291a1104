"""Faults that other Iceberg writers have shipped, checked in the files themselves."""

import json
import struct
from datetime import date

import fastavro
import pyarrow.parquet as pq
import pytest

from harness import local_path, table_properties
from manifests import (
    current_snapshot,
    live_files,
    manifest_list,
    metric,
    read_avro,
    rewrite_manifests,
    turn_into_equality_deletes,
)

V3 = table_properties(3)


def bounds(lake):
    (file,) = live_files(lake, "t")
    return metric(file, "lower_bounds", 1), metric(file, "upper_bounds", 1)


@pytest.mark.parametrize(
    ("text", "upper"),
    [
        ("k" * 15 + "ñandú", "k" * 15 + "ò"),
        ("k" * 15 + "\ud7ffabcd", "k" * 15 + "\ue000"),
        ("\U0010ffff" * 20, None),
    ],
    ids=["cut inside a character", "next to the surrogates", "no greater string"],
)
def test_string_bounds_are_valid_utf8_and_enclose_the_value(lake, text, upper):
    found = lake.sql(f"CREATE TABLE t AS SELECT '{text}' AS s; SELECT count(*) FROM t WHERE s = '{text}'")
    assert found == [(1,)]
    assert bounds(lake) == (text[:16].encode(), upper and upper.encode())


def test_binary_with_no_greater_prefix_has_no_upper_bound(lake):
    lake.sql(f"CREATE TABLE t (b varbyte); INSERT INTO t VALUES ('\\x{'ff' * 20}')")
    assert bounds(lake) == (b"\xff" * 16, None)


@pytest.mark.parametrize("precision", [9, 18, 38])
def test_decimal_bounds_are_minimal_and_big_endian(lake, precision):
    lake.sql(f"CREATE TABLE t (m decimal({precision}, 2)); INSERT INTO t VALUES (-1.28), (0.05), (1.28)")
    assert bounds(lake) == (b"\x80", b"\x00\x80")


def test_a_file_narrower_than_its_widened_columns_is_read_and_filtered(lake):
    lake.sql("""CREATE TABLE t (m decimal(4, 2), n int, f real); INSERT INTO t VALUES (0.05, 1, 0.1), (1.28, 2, 0.5);
        ALTER TABLE t ALTER m TYPE decimal(38, 2); ALTER TABLE t ALTER n TYPE bigint; ALTER TABLE t ALTER f TYPE float""")
    assert lake.sql("SELECT n FROM t WHERE m = 0.05 AND n < 5000000000") == [(1,)]
    assert lake.sql("SELECT n FROM t WHERE f = 0.1::float OR f = 0.5") == [(2,)]
    assert lake.sql("SELECT count(*) FROM t JOIN range(2, 3) r(i) ON n = i") == [(1,)]


def test_nan_is_counted_and_neither_pruned_nor_deleted_by_bounds(lake, version):
    lake.sql(f"CREATE TABLE t (v float) {table_properties(version)}; INSERT INTO t VALUES (2.5), ('NaN')")
    assert bounds(lake) == (struct.pack("<d", 2.5),) * 2
    assert metric(live_files(lake, "t")[0], "nan_value_counts", 1) == 1
    for test in ("v <> 2.5", "v = 2.5", "v > 3", "v = 'NaN'", "v < 3"):
        assert lake.sql(f"SELECT count(*) FROM t WHERE {test}") == [(1,)], test
    assert lake.sql("DELETE FROM t WHERE v = 2.5; SELECT v FROM t") == [("NaN",)]


def test_an_absent_null_count_is_not_zero(lake):
    lake.sql("CREATE TABLE t (v int); INSERT INTO t VALUES (4), (NULL)")
    rewrite_manifests(lake, "t", lambda entry: entry["data_file"].update(null_value_counts=None))
    assert lake.sql("SELECT count(*) FROM t WHERE v IS NULL; SELECT count(*) FROM t WHERE v IS NOT NULL") == [
        (1,),
        (1,),
    ]
    assert lake.sql("DELETE FROM t WHERE v > 0; SELECT v FROM t") == [(None,)]


@pytest.mark.parametrize(
    ("transform", "stored"), [("year", -1), ("month", -2), ("day", date(1969, 11, 30)), ("hour", -746)]
)
def test_times_before_1970_round_down(lake, transform, stored):
    lake.sql(f"CREATE TABLE t (ts timestamp) PARTITIONED BY {transform}(ts); INSERT INTO t VALUES ('1969-11-30 22:30')")
    assert list(live_files(lake, "t")[0]["partition"].values()) == [stored]
    assert lake.sql("SELECT count(*) FROM t WHERE ts BETWEEN '1969-11-30 22:00' AND '1969-11-30 22:45'") == [(1,)]


def test_the_session_zone_stays_out_of_partitions(lake):
    insert = "INSERT INTO t VALUES ('2025-03-09 23:30:00+00')"
    lake.sql(
        f"CREATE TABLE t (ts timestamptz) PARTITIONED BY day(ts); {insert}; SET timezone TO 'Asia/Tokyo'; {insert}"
    )
    assert [str(file["partition"]["ts_day"]) for file in live_files(lake, "t")] == ["2025-03-09"] * 2


def test_a_decimal_is_bucketed_by_its_minimal_bytes(lake):
    lake.sql("CREATE TABLE t (m decimal(7, 2)) PARTITIONED BY bucket(10, m); INSERT INTO t VALUES (-327.68)")
    assert list(live_files(lake, "t")[0]["partition"].values()) == [3]


@pytest.mark.parametrize(("name", "legal"), [("2nd.zone", "_2nd_x2Ezone"), ("a b", "a_x20b"), ("a😀", None)])
def test_partition_names_are_legal_avro_and_keep_the_original(lake, name, legal):
    lake.sql(f'CREATE TABLE t ("{name}" int) PARTITIONED BY ("{name}"); INSERT INTO t VALUES (1)')
    with local_path(manifest_list(lake, "t")[0]["manifest_path"]).open("rb") as file:
        entry = json.loads(fastavro.reader(file).metadata["avro.schema"])
    member = lambda record, name: next(field["type"] for field in record["fields"] if field["name"] == name)  # noqa: E731
    (field,) = member(member(entry, "data_file"), "partition")["fields"]
    assert field["name"].isascii() and field["name"].isidentifier() and legal in (None, field["name"])
    assert field["iceberg-field-name"] == name
    assert lake.sql(f'SELECT * FROM t WHERE "{name}" = 1') == [(1,)]


def test_field_ids_are_stored_in_manifest_lists_and_data_files(lake):
    lake.sql("CREATE TABLE t (qty int); INSERT INTO t VALUES (6); ALTER TABLE t RENAME qty TO units")
    with local_path(current_snapshot(lake.metadata("t"))["manifest-list"]).open("rb") as file:
        first = json.loads(fastavro.reader(file).metadata["avro.schema"])["fields"][0]
    assert (first["name"], first["field-id"]) == ("manifest_path", 500)
    (stored,) = pq.read_schema(local_path(live_files(lake, "t")[0]["file_path"]))
    assert stored.metadata[b"PARQUET:field_id"] == b"1"
    assert lake.sql("SELECT units FROM t") == [(6,)]


def test_added_entries_inherit_what_they_leave_out(lake):
    lake.sql(f"CREATE TABLE t (id int) {V3}; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)")
    rewrite_manifests(lake, "t", lambda e: e.update(snapshot_id=None, sequence_number=None, file_sequence_number=None))
    assert lake.sql("SELECT id, _last_updated_sequence_number FROM t ORDER BY id") == [(1, 1), (2, 2)]


def test_every_snapshot_has_a_schema_id_and_all_totals(lake, version):
    lake.sql(f"""CREATE TABLE t (id int) {table_properties(version)};
        INSERT INTO t SELECT * FROM range(4); INSERT INTO t SELECT * FROM range(3)""")
    totals = ["records", "files-size", "data-files", "delete-files", "position-deletes", "equality-deletes"]
    snapshots = lake.metadata("t")["snapshots"]
    assert all("schema-id" in s and {f"total-{name}" for name in totals} <= s["summary"].keys() for s in snapshots)
    assert [s["summary"]["total-records"] for s in snapshots] == ["4", "7"]


def test_deletes_are_filed_under_the_spec_of_their_data_file(lake, version):
    lake.sql(f"""CREATE TABLE t (id int, ts timestamp) PARTITIONED BY month(ts) {table_properties(version)};
        INSERT INTO t SELECT i, '2026-01-05' FROM range(1, 4) r(i);
        ALTER TABLE t REPLACE PARTITION FIELD month(ts) WITH bucket(4, id);
        DELETE FROM t WHERE id = 2; UPDATE t SET ts = '2026-02-01' WHERE id = 3""")
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(1,), (3,)]
    assert [file["spec_id"] for file in live_files(lake, "t", deletes=True)] == [0]


def test_filters_see_the_initial_default_in_old_files(lake):
    lake.sql(f"CREATE TABLE t (id int) {V3}; INSERT INTO t VALUES (1), (2); ALTER TABLE t ADD tier int DEFAULT 7")
    assert lake.sql("SELECT count(*) FROM t WHERE tier = 7; SELECT count(*) FROM t WHERE tier IS NULL") == [(2,), (0,)]
    assert lake.sql("DELETE FROM t WHERE tier = 7; SELECT count(*) FROM t") == [(0,)]


@pytest.mark.parametrize("between", [";", "; COMMIT; BEGIN;"], ids=["one transaction", "two"])
def test_a_data_file_has_one_vector_in_a_whole_puffin_file(lake, between):
    lake.sql(f"""CREATE TABLE t {V3} AS SELECT i AS id FROM range(1, 7) r(i);
        BEGIN; DELETE FROM t WHERE id = 2 {between} DELETE FROM t WHERE id = 5; COMMIT""")
    (vector,) = live_files(lake, "t", deletes=True)
    assert vector["record_count"] == 2
    puffin = local_path(vector["file_path"]).read_bytes()
    assert puffin[:4] == puffin[-4:] == b"PFA1"
    (blob,) = json.loads(puffin[-12 - int.from_bytes(puffin[-12:-8], "little") : -12])["blobs"]
    assert (blob["offset"], blob["length"]) == (vector["content_offset"], vector["content_size_in_bytes"])


def test_two_sessions_that_delete_from_one_file_leave_one_vector(lake, server):
    lake.sql(f"CREATE TABLE t {V3} AS SELECT i AS id FROM range(1, 7) r(i)")
    with server.connect(autocommit=False) as one, server.connect(autocommit=False) as other:
        one.execute("DELETE FROM t WHERE id = 2")
        other.execute("DELETE FROM t WHERE id = 5")
    assert [vector["record_count"] for vector in live_files(lake, "t", deletes=True)] == [2]
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(1,), (3,), (4,), (6,)]


def test_a_bare_vector_is_read_by_the_offset_in_the_manifest(lake):
    lake.sql(f"CREATE TABLE t {V3} AS SELECT * FROM range(3) r(id); DELETE FROM t WHERE id = 1")
    (vector,) = live_files(lake, "t", deletes=True)
    path, end = local_path(vector["file_path"]), vector["content_offset"] + vector["content_size_in_bytes"]
    path.write_bytes(b"\0" * 4 + path.read_bytes()[4:end])
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(0,), (2,)]


def test_delete_keeps_rows_whose_condition_is_null(lake, version):
    lake.sql(f"CREATE TABLE t (v int) {table_properties(version)}; INSERT INTO t VALUES (8), (9), (NULL)")
    assert lake.sql("DELETE FROM t WHERE v = 9; SELECT v FROM t ORDER BY v") == [(8,), (None,)]
    assert lake.sql("DELETE FROM t WHERE NOT (v = 9); DELETE FROM t WHERE v NOT IN (1, NULL); FROM t") == [(None,)]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE t SET n = 1 WHERE id = 2",
        "UPDATE t SET zone = 'b' WHERE id = 2",
        "MERGE INTO t USING (SELECT 2 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1",
    ],
)
def test_a_changed_row_keeps_its_id_and_takes_the_new_sequence_number(lake, change):
    lake.sql(f"""CREATE TABLE t (id int, zone text, n int) PARTITIONED BY zone {V3};
        INSERT INTO t VALUES (1, 'a', 0), (2, 'a', 0), (3, 'a', 0); {change}""")
    lineage = lake.sql("SELECT id, _row_id, _last_updated_sequence_number FROM t ORDER BY id")
    assert lineage == [(1, 0, 1), (2, 1, 2), (3, 2, 1)]


def test_merged_manifests_keep_the_ids_and_data_sequence_number_of_a_file_compacted_in_v2(lake):
    lake.sql("""CREATE TABLE t (id int) TABLE PROPERTIES ('format-version'='2', 'commit.manifest.min-count-to-merge'='3');
        BEGIN; INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3); COMMIT""")
    assert lake.sql("OPTIMIZE t")[0][0] == 2
    lake.sql(f"ALTER TABLE t SET {V3}; INSERT INTO t VALUES (10)")
    old_rows = "SELECT id, _row_id, _last_updated_sequence_number FROM t WHERE id < 10 ORDER BY id"
    before = lake.sql(old_rows)
    assert [sequence for _, _, sequence in before] == [1, 1, 1]
    assert len(manifest_list(lake, "t")) == 2

    lake.sql("INSERT INTO t VALUES (11)")
    (merged,) = manifest_list(lake, "t")
    (compacted,) = [entry for entry in read_avro(merged["manifest_path"]) if entry["data_file"]["record_count"] == 3]
    assert (compacted["sequence_number"], compacted["file_sequence_number"]) == (1, 2)
    assert lake.sql(old_rows) == before
    assert lake.sql("SELECT count(DISTINCT _row_id) FROM t") == [(5,)]
    lake.check()


def test_an_equality_delete_matches_null_with_null_and_stays_in_its_partition(lake):
    lake.sql("""CREATE TABLE t (p int, k text) PARTITIONED BY (p);
        INSERT INTO t VALUES (1, 'x'), (1, NULL), (2, 'x'), (2, NULL)""")
    for key, left in [("'x'", [(1, None)]), ("NULL", [])]:
        lake.sql(f"INSERT INTO t VALUES (1, {key})")
        turn_into_equality_deletes(lake, "t", [2])
        assert lake.sql("SELECT * FROM t ORDER BY p, k") == [*left, (2, "x"), (2, None)]


def test_a_stored_snapshot_id_of_minus_one_is_no_snapshot(lake):
    lake.sql("CREATE TABLE t (id int)")
    local_path(lake.metadata_location("t")).write_text(json.dumps(lake.metadata("t") | {"current-snapshot-id": -1}))
    assert lake.sql("SELECT count(*) FROM t; INSERT INTO t VALUES (1); SELECT count(*) FROM t") == [(0,), (1,)]
    assert "parent-snapshot-id" not in current_snapshot(lake.metadata("t"))
