"""VACUUM, as a user meets it. Its timing and its races with other writers are among the unit tests."""

import shutil

import psycopg
import pytest

from backends import on_every_backend
from harness import Lake, local_path
from manifests import turn_into_equality_deletes
from server import Server
from streams import create, ids, lines

FORGETFUL = "'history.expire.max-snapshot-age-ms' = '0', 'frazil.unreferenced-file-age' = '0 seconds'"
FORGET = f"ALTER TABLE t SET TABLE PROPERTIES ({FORGETFUL});"
HISTORY = "INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3); DELETE FROM t WHERE id = 1; OPTIMIZE t;"


def folder(lake, name="t"):
    return local_path(lake.metadata(name)["location"])


def leave(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("not the table's")
    return path


@pytest.fixture
def worn(lake):
    """Has three snapshots to expire, and keeps nothing."""
    lake.sql(f"CREATE TABLE t (id int); {HISTORY} {FORGET}")
    return lake


def test_a_dry_run_reports_what_the_real_one_removes(worn):
    stray = leave(folder(worn) / "data/deep/stray.parquet")
    before = {path: path.stat().st_size for path in worn.files()}
    assert f"would remove file://{stray}" in worn.run("sql", "-c", "VACUUM t DRY RUN").stderr
    foretold = worn.sql("VACUUM DRY RUN")
    assert worn.files() == set(before)

    assert worn.sql("VACUUM t") == foretold
    gone = set(before) - worn.files()
    assert foretold == [("public", "t", 0, 3, len(gone), sum(before[path] for path in gone), 0)] and stray in gone
    location = worn.metadata_location("t")
    assert worn.sql("VACUUM t") == [("public", "t", 0, 0, 0, 0, 0)] and worn.metadata_location("t") == location
    assert ids(worn) == [2, 3]
    worn.check()


def test_only_the_tables_own_folders_are_swept_and_no_link_is_followed(worn, tmp_path):
    outside = leave(tmp_path / "elsewhere/file.parquet")
    (folder(worn) / "data/link").symlink_to(outside.parent)
    others = [leave(folder(worn) / name) for name in ("notes.txt", "backup/a.parquet", "metadata/version-hint.text")]
    others += [outside, leave(folder(worn).with_name(folder(worn).name + "2") / "data/a.parquet")]
    worn.sql("VACUUM t")
    assert all(path.exists() for path in [*others, folder(worn) / "data/link"])


def test_a_data_folder_that_was_moved_behind_a_link_loses_nothing(worn):
    data = folder(worn) / "data"
    data.symlink_to(data.rename(folder(worn) / "metadata/moved"))
    worn.sql("VACUUM t")
    assert ids(worn) == [2, 3] and len(list(data.iterdir())) == 1


def test_files_outside_the_location_stay(lake, tmp_path):
    lake.sql(f"CREATE TABLE t (id int) TABLE PROPERTIES ('write.data.path' = '{tmp_path}/data'); {HISTORY} {FORGET}")
    before = set((tmp_path / "data").iterdir())
    lake.sql("VACUUM t")
    assert set((tmp_path / "data").iterdir()) == before
    assert "outside its location" in lake.error("VACUUM t ERASE")


def test_a_data_path_around_the_location_does_not_have_all_of_it_swept(lake, tmp_path):
    lake.sql(f"""CREATE TABLE t (id int) LOCATION '{tmp_path}/around/t'
        TABLE PROPERTIES ('write.data.path' = '{tmp_path}/around', {FORGETFUL})""")
    others = [leave(folder(lake) / name) for name in ("notes.txt", "_delivered/page")]
    lake.sql("VACUUM t")
    assert all(path.exists() for path in others)


@pytest.mark.parametrize("damage", ["list", "manifest", "data"])
def test_nothing_is_removed_if_a_needed_file_is_lost_or_damaged(worn, damage):
    leave(folder(worn) / "data/stray.parquet")
    [(manifest,), *_, (data,)] = worn.sql('SELECT path FROM "t$manifests"; SELECT file_path FROM "t$files"')
    path = local_path(
        {"list": worn.metadata("t")["snapshots"][-1]["manifest-list"], "manifest": manifest, "data": data}[damage]
    )
    path.write_bytes(path.read_bytes()[:-9]) if damage == "manifest" else path.unlink()
    before = worn.files()
    assert path.name in worn.error("VACUUM t")
    assert worn.files() >= before
    assert damage == "data" or len(worn.metadata("t")["snapshots"]) == 4


def test_files_that_others_may_use_stay(worn, tmp_path):
    worn.sql(f"REGISTER TABLE twin FROM '{worn.metadata_location('t')}'")
    before = worn.files()
    assert "gc.enabled" in worn.run("sql", "-c", "VACUUM twin").stderr
    assert "gc.enabled" in worn.error("VACUUM twin ERASE")
    assert "twin" in worn.error("VACUUM t") and "twin" in worn.error("VACUUM")
    shutil.copytree(worn.path, tmp_path / "copy")
    assert "cop" in Lake(tmp_path / "copy").error("VACUUM t")
    assert worn.files() >= before and ids(worn, "twin") == [2, 3]


@on_every_backend
def test_a_transaction_of_another_process_whose_file_is_removed_fails_whole(lake):
    lake.sql(f"CREATE TABLE t (id int); {HISTORY} {FORGET}")
    with Server(lake) as server, server.connect(autocommit=False) as connection:
        connection.execute("INSERT INTO t VALUES (4)")
        lake.sql("VACUUM t")
        with pytest.raises(psycopg.errors.SerializationFailure, match="removed that file"):
            connection.commit()
    assert sum(str(path).endswith(".parquet") for path in lake.files()) == 1
    assert ids(lake) == [2, 3]
    lake.check()


def test_a_bare_vacuum_covers_the_maintained_tables(worn):
    worn.sql(
        "CREATE SCHEMA s; CREATE TABLE s.u (id int); CREATE TABLE v (id int) TABLE PROPERTIES ('frazil.maintenance' = 'off')"
    )
    assert [row[:2] for row in worn.sql("VACUUM")] == [("public", "t"), ("s", "u")]


def test_a_query_of_another_process_notices_a_file_that_is_gone(worn, server):
    with server.connect(autocommit=False) as connection:
        connection.execute("SELECT 1 FROM t LIMIT 0")
        worn.sql("DELETE FROM t; VACUUM t")
        with pytest.raises(psycopg.errors.UndefinedFile):
            connection.execute("SELECT id FROM t")
    worn.check()


def test_a_purge_takes_the_files_that_were_waiting(lake):
    lake.sql(f"CREATE TABLE t (id int) TABLE PROPERTIES ('history.expire.max-snapshot-age-ms' = '0'); {HISTORY}")
    [(*_, removed, _, waiting)] = lake.sql("VACUUM t")
    assert removed == 0 < waiting
    lake.sql("DROP TABLE t PURGE")
    assert not lake.files()


@pytest.mark.parametrize(
    ("version", "column", "field"), [(2, "timestamptz", "year(ts)"), (3, "timestamp", "month(ts)"), (3, "date", "ts")]
)
def test_records_expire_to_the_row(lake, version, column, field):
    lake.sql(f"""CREATE TABLE t (id int, ts {column}) PARTITIONED BY ({field})
            TABLE PROPERTIES ('format-version' = '{version}', 'frazil.record-retention' = '7 days');
        INSERT INTO t SELECT days, now() - days * interval '1 day' FROM (VALUES (0), (6), (9), (10), (900), (NULL)) v (days);
        DELETE FROM t WHERE id = 10""")
    assert [row[2] for row in lake.sql("VACUUM t DRY RUN; VACUUM t; VACUUM t")] == [2, 2, 0]
    assert ids(lake) == [0, 6, None] and len(lake.metadata("t")["snapshots"]) == 3
    lake.check()


def test_retention_needs_a_time_partition(lake):
    lake.sql("""CREATE TABLE t (id int, ts date) TABLE PROPERTIES ('frazil.record-retention' = '1 day');
        INSERT INTO t VALUES (1, '2001-01-01')""")
    assert "not partitioned by a date or a time" in lake.run("sql", "-c", "VACUUM t").stderr
    assert ids(lake) == [1]


def test_a_change_of_partitioning_does_not_move_the_retention_to_another_column(lake):
    lake.sql("""CREATE TABLE t (id int, ts timestamp, born date) PARTITIONED BY (day(ts), year(born))
            TABLE PROPERTIES ('frazil.record-retention' = '7 days');
        INSERT INTO t VALUES (1, getdate(), '1980-01-01')""")
    finer = "ALTER TABLE t REPLACE PARTITION FIELD day(ts) WITH hour(ts)"
    for change in (finer, "ALTER TABLE t DROP PARTITION FIELD day(ts)"):
        assert 'by column "born"' in lake.error(change)
    lake.sql(f"ALTER TABLE t DROP PARTITION FIELD year(born); {finer}; VACUUM t")
    assert ids(lake) == [1]


def test_nor_does_dropping_the_only_time_field_and_adding_another_later(lake):
    lake.sql("""CREATE TABLE t (id int, ts timestamp, born date) PARTITIONED BY (day(ts))
            TABLE PROPERTIES ('frazil.record-retention' = '7 days');
        ALTER TABLE t DROP PARTITION FIELD day(ts); ALTER TABLE t ADD PARTITION FIELD hour(ts);
        ALTER TABLE t DROP PARTITION FIELD hour(ts)""")
    by_birth = "ALTER TABLE t ADD PARTITION FIELD year(born)"
    for change in (by_birth, f"ALTER TABLE t DROP COLUMN ts; {by_birth}"):
        assert 'by column "born" instead of "ts"' in lake.error(change)
    lake.sql(f"ALTER TABLE t SET TABLE PROPERTIES ('frazil.record-retention' = 'none'); {by_birth}")


def test_a_streams_retention_covers_its_dead_letters(lake):
    lake.sql(create("WITH (retention = '0 seconds')"))
    lake.run(
        "ingest", "t", stdin='{"id": 1, "ts": "2001-01-01T00:00:00Z"}\n{"id": 2, "ts": "2999-01-01T00:00:00Z"}\nbad\n'
    )
    assert [row[1:3] for row in lake.sql("VACUUM")] == [("t", 1), ("t_dead_letters", 1)]
    assert ids(lake) == [2] and lake.sql("SELECT * FROM t_dead_letters") == []


def test_a_stream_remembers_its_files_through_any_cleanup(lake, tmp_path):
    lake.sql(create(f"TABLE PROPERTIES ({FORGETFUL})"))
    paths = [tmp_path / f"{n}.ndjson" for n in range(60)]
    for n, path in enumerate(paths):
        path.write_text(lines([n]))
    for batch in (paths[:20], paths[20:40], paths[40:]):
        assert lake.run("ingest", "t", *batch).returncode == 0
    pages = set((folder(lake) / "_delivered").iterdir())
    lake.sql("OPTIMIZE t; VACUUM t; VACUUM t ERASE")
    assert set() < set((folder(lake) / "_delivered").iterdir()) < pages
    assert lake.run("ingest", "t", *paths).returncode == 0
    assert ids(lake) == list(range(60))


def test_erase_leaves_no_byte_of_a_deleted_row(lake, version):
    lake.sql(f"""CREATE TABLE t (id int, name text)
            TABLE PROPERTIES ('format-version' = '{version}', 'compression_type' = 'uncompressed');
        INSERT INTO t VALUES (1, 'Ada Secret'), (2, 'Bo'); INSERT INTO t VALUES (3, 'Cy Secret');
        INSERT INTO t VALUES (4, 'Di Secret'), (5, 'Ed'); INSERT INTO t VALUES (6, 'Flo');
        ALTER TABLE t CREATE TAG before; DELETE FROM t WHERE id IN (1, 3); UPDATE t SET name = 'Di' WHERE id = 4""")
    (folder(lake) / "data/crashed.parquet").write_text("Ada Secret")
    rows = "SELECT *, _row_id, _last_updated_sequence_number FROM t ORDER BY id"
    before, location = lake.sql(rows), lake.metadata_location("t")
    assert 'tag "before"' in lake.error("VACUUM t ERASE") and lake.metadata_location("t") == location

    lake.sql("ALTER TABLE t DROP TAG before; VACUUM t ERASE")
    assert not [path for path in lake.files() if b"Secret" in path.read_bytes()]
    # Manifests are compressed. Only the entry of a removed file would have its bounds.
    manifests = lake.sql('SELECT deleted_data_files_count + deleted_delete_files_count FROM "t$manifests"')
    assert set(manifests) == {(0,)} and sum(path.suffix == ".avro" for path in lake.files()) == len(manifests) + 1
    assert lake.sql(rows) == before

    lake.sql(
        "ALTER TABLE t CREATE TAG after; INSERT INTO t VALUES (7, 'Gil Secret'); DELETE FROM t WHERE id = 7; VACUUM t ERASE"
    )
    assert not [path for path in lake.files() if b"Secret" in path.read_bytes()]
    assert len(lake.sql("SELECT * FROM t AS OF VERSION 'after'")) == 4
    lake.check()


def test_erase_reaches_equality_deletes(lake):
    lake.sql("""CREATE TABLE t (name text) TABLE PROPERTIES ('compression_type' = 'uncompressed');
        INSERT INTO t VALUES ('Ada Secret'), ('Bo'); INSERT INTO t VALUES ('Ada Secret')""")
    turn_into_equality_deletes(lake, "t", [1])
    lake.sql("VACUUM t ERASE")
    assert not [path for path in lake.files() if b"Secret" in path.read_bytes()]
    assert lake.sql("SELECT * FROM t") == [("Bo",)]


def test_redshifts_options_are_accepted_with_a_notice(worn):
    for statement in [
        "FULL",
        "SORT ONLY t TO 99 PERCENT",
        "DELETE ONLY public.t BOOST",
        "REINDEX t",
        "RECLUSTER t",
        "ANALYZE t",
    ]:
        done = worn.run("sql", "-c", f"VACUUM {statement}")
        assert done.returncode == 0 and "has no effect" in done.stderr, done.stderr


def test_what_it_refuses(worn):
    assert "does not exist" in worn.error("VACUUM missing")
    assert "needs a table" in worn.error("VACUUM ERASE")
    assert "transaction block" in worn.error("BEGIN; VACUUM t")
    assert "read-only" in worn.error("SET default_transaction_read_only TO on; VACUUM t DRY RUN; VACUUM t")
    assert "temp table" in worn.error("CREATE TEMP TABLE t (id int); VACUUM t; VACUUM t ERASE")
    assert len(worn.metadata("t")["snapshots"]) == 4
