"""Time travel, tags, rollback, the metadata tables and the change feed."""

import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from psycopg.errors import SerializationFailure

from harness import local_path, table_properties
from manifests import turn_into_equality_deletes
from streams import create as create_stream
from streams import lines


def snapshot_ids(lake):
    return [entry["snapshot-id"] for entry in lake.metadata("t")["snapshot-log"]]


def three_versions(lake, version=3):
    lake.sql(f"""CREATE TABLE t (id int, n int) {table_properties(version)};
        INSERT INTO t VALUES (1, 0), (2, 0); UPDATE t SET n = 1 WHERE id = 1; DELETE FROM t WHERE id = 2""")
    return snapshot_ids(lake)


def logged_time(lake, index, zone=UTC):
    since_epoch = timedelta(milliseconds=lake.metadata("t")["snapshot-log"][index]["timestamp-ms"])
    return (datetime(1970, 1, 1, tzinfo=UTC) + since_epoch).astimezone(zone)


def changes(lake, *versions, columns="id, n"):
    arguments = ", ".join(map(repr, versions))
    return lake.sql(f"SELECT {columns}, _change_type FROM table_changes('t', {arguments}) ORDER BY ALL")


def test_versions_are_read_by_id_with_aliases(lake, version):
    first, second, _ = three_versions(lake, version)
    assert lake.sql(f"SELECT * FROM public.t AS OF VERSION {first} ORDER BY id") == [(1, 0), (2, 0)]
    assert lake.sql(f"""SELECT a.n AS a, b.m AS b, t.n FROM t AS OF VERSION {first} a
        JOIN t AS OF VERSION '{second}' AS b (id, m) USING (id) LEFT JOIN t USING (id) ORDER BY id""") == [
        (0, 1, 1),
        (0, 0, None),
    ]


def test_the_past_feeds_writes_and_takes_none(lake, version):
    first, _, _ = three_versions(lake, version)
    for write in ("INSERT INTO {} VALUES (1, 1)", "UPDATE {} SET n = 1", "DELETE FROM {}", "TRUNCATE {}"):
        assert "cannot be written" in lake.error(write.format(f"public.t AS OF VERSION {first}"))
    lake.sql(f"""MERGE INTO t USING t AS OF VERSION {first} old ON t.id = old.id
        WHEN MATCHED THEN UPDATE SET n = old.n WHEN NOT MATCHED THEN INSERT VALUES (old.id, old.n)""")
    assert lake.sql("SELECT * FROM t ORDER BY id") == [(1, 0), (2, 0)]
    lake.check()


def test_a_time_is_in_the_zone_of_the_session(lake):
    first, _, _ = three_versions(lake)
    in_tokyo = logged_time(lake, 0, timezone(timedelta(hours=9))).replace(tzinfo=None)
    tokyo = "SET timezone TO 'Asia/Tokyo';"
    assert lake.sql(f"{tokyo} SELECT sum(n), count(*) FROM t AS OF TIMESTAMP '{in_tokyo}'") == [(0, 2)]
    assert lake.sql(f"SELECT * FROM t AS OF TIMESTAMP '{in_tokyo}'") == [(1, 1)]
    too_early = in_tokyo - timedelta(microseconds=1)
    assert "history begins at" in lake.error(f"{tokyo} SELECT * FROM t AS OF TIMESTAMP '{too_early}'")
    lake.sql(f"{tokyo} ALTER TABLE t ROLLBACK TO TIMESTAMP '{in_tokyo}'")
    assert snapshot_ids(lake)[-1] == first


def test_a_snapshot_has_its_own_schema_and_a_branch_the_tables(lake):
    three_versions(lake)
    lake.sql("""ALTER TABLE t CREATE TAG old; ALTER TABLE t DROP COLUMN n;
        ALTER TABLE t ADD COLUMN s varchar DEFAULT 'x'""")
    assert lake.sql("SELECT * FROM t AS OF VERSION 'old' WHERE n = 1") == [(1, 1)]
    assert lake.sql("SELECT * FROM t AS OF VERSION 'main'") == [(1, "x")]


def test_versions_may_be_parameters(lake, server):
    first, second, _ = three_versions(lake)
    with server.connect() as connection:
        for clause, value in [("VERSION", first), ("VERSION", str(first)), ("TIMESTAMP", logged_time(lake, 0))]:
            query = f"SELECT x.id, n FROM t AS OF {clause} %s x WHERE id < %s"
            assert connection.execute(query, [value, "2"], prepare=True).fetchall() == [(1, 0)]
            assert connection.pgconn.prepare(b"", (query % ("$1", "$2")).encode()).error_message == b""
            assert connection.pgconn.describe_prepared(b"").nfields == 2
        feed = "SELECT n FROM table_changes('t', %s, %s) ORDER BY n"
        assert connection.execute(feed, [first, str(second)]).fetchall() == [(0,), (1,)]
        assert connection.pgconn.prepare(b"", (feed % ("$1", "$2")).encode()).error_message == b""
        assert connection.pgconn.describe_prepared(b"").nfields == 1


def test_a_transaction_sees_the_committed_history_that_it_pinned(lake, server):
    three_versions(lake)
    with server.connect(autocommit=False) as connection:
        connection.execute("INSERT INTO t VALUES (3, 0)")
        lake.sql("INSERT INTO t VALUES (4, 0)")
        assert connection.execute("SELECT id FROM t AS OF VERSION 'main'").fetchall() == [(1,)]
        assert connection.execute('SELECT count(*) FROM "t$snapshots"').fetchall() == [(3,)]


def test_mistakes_are_named_and_change_nothing(lake):
    three_versions(lake)
    lake.sql("ALTER TABLE t CREATE TAG a; CREATE TABLE empty (id int)")
    before = lake.files()
    for statement, message in {
        "SELECT * FROM t AS OF VERSION 7": "has no snapshot 7",
        "SELECT * FROM t AS OF VERSION 'b'": 'has no tag or branch "b"',
        "SELECT * FROM t AS OF VERSION (NULL)": "cannot be null",
        "SELECT * FROM t AS OF VERSION": "a snapshot id",
        "SELECT * FROM t AS OF TIMESTAMP 'soon'": "soon",
        "SELECT * FROM empty AS OF TIMESTAMP now()": "history is empty",
        "ALTER TABLE t CREATE TAG a": "already exists",
        "ALTER TABLE t CREATE TAG main": "cannot be named",
        "ALTER TABLE empty CREATE TAG a": "no snapshot to tag",
        "ALTER TABLE t DROP TAG b": "has no tag",
        "ALTER TABLE t DROP TAG main": "not a tag",
        "ALTER TABLE t ROLLBACK TO VERSION 7": "has no snapshot 7",
        "BEGIN; ALTER TABLE t DROP TAG a": "transaction",
        "CREATE TEMP TABLE x (id int); ALTER TABLE x CREATE TAG a": "no history",
        'CREATE TABLE "t$refs" (id int)': "reserved",
        'ALTER TABLE empty RENAME TO "t$files"': "reserved",
        'INSERT INTO "t$refs" (name) VALUES (1)': "cannot be written",
        "SELECT * FROM table_changes('t', 7)": "has no snapshot 7",
        "SELECT * FROM table_changes('t', NULL)": "null",
        "SELECT * FROM table_changes('nowhere', 7)": "nowhere",
        "SELECT * FROM table_changes('t$refs', 7)": "not an Iceberg table",
    }.items():
        assert message in lake.error(statement), statement
    assert lake.files() == before


def test_tags_come_and_go(lake, version):
    first, _, third = three_versions(lake, version)
    lake.sql(f"""ALTER TABLE t CREATE TAG a AS OF VERSION {first}; ALTER TABLE t CREATE TAG b;
        ALTER TABLE t CREATE TAG c AS OF VERSION 'a'; ALTER TABLE t DROP TAG a;
        ALTER TABLE t ADD tag int; ALTER TABLE t DROP tag""")
    assert lake.sql('SELECT name, type, snapshot_id FROM "t$refs" ORDER BY name') == [
        ("b", "TAG", third),
        ("c", "TAG", first),
        ("main", "BRANCH", third),
    ]
    lake.check()


def test_a_rollback_reuses_no_row_id_or_sequence_number(lake):
    first, second, third = three_versions(lake)
    before = lake.metadata("t")
    lake.sql(f"ALTER TABLE t ROLLBACK TO VERSION {first}")
    assert "not an ancestor" in lake.error(f"ALTER TABLE t ROLLBACK TO VERSION {second}")
    assert changes(lake, third) == [(1, 0, "UPDATE_AFTER"), (1, 1, "UPDATE_BEFORE"), (2, 0, "INSERT")]
    lake.sql("INSERT INTO t VALUES (3, 0)")
    assert lake.sql("SELECT _row_id, _last_updated_sequence_number FROM t ORDER BY id") == [
        (0, 1),
        (1, 1),
        (before["next-row-id"], 4),
    ]
    assert lake.sql('SELECT snapshot_id, parent_id, is_current_ancestor FROM "t$history"')[:4] == [
        (first, None, True),
        (second, first, False),
        (third, second, False),
        (first, None, True),
    ]
    lake.check()


def test_a_change_to_a_row_that_was_rolled_back_conflicts(lake, server, version):
    first, _, _ = three_versions(lake, version)
    with server.connect(autocommit=False) as connection:
        connection.execute("UPDATE t SET n = n + 1")
        lake.sql(f"ALTER TABLE t ROLLBACK TO VERSION {first}")
        with pytest.raises(SerializationFailure):
            connection.commit()
    assert lake.sql("SELECT * FROM t ORDER BY id") == [(1, 0), (2, 0)]


def test_a_streaming_table_takes_tags_but_no_rollback(lake):
    lake.sql(create_stream())
    done = lake.run("ingest", "t", stdin=lines([1]))
    assert done.returncode == 0, done.stderr
    assert lake.sql("ALTER TABLE t CREATE TAG a; SELECT id FROM t AS OF VERSION 'a'") == [(1,)]
    assert "streaming" in lake.error("ALTER TABLE t ROLLBACK TO VERSION 'a'")


def test_metadata_tables_describe_the_files(lake, version):
    lake.sql(f"""CREATE TABLE t (id int, kind varchar) PARTITIONED BY (kind) {table_properties(version)};
        INSERT INTO t VALUES (1, 'a'), (2, 'a'), (3, 'b'); DELETE FROM t WHERE id = 1;
        ALTER TABLE t ADD PARTITION FIELD truncate(10, id); INSERT INTO t VALUES (14, 'b')""")
    first, second, third = snapshot_ids(lake)
    assert lake.sql("""SELECT snapshot_id, parent_id, operation, summary['added-records'] FROM "t$snapshots" """) == [
        (first, None, "append", "3"),
        (second, first, "delete", None),
        (third, second, "append", "1"),
    ]
    assert lake.sql("""SELECT content, spec_id, f.partition.kind, record_count, value_counts[1] FROM "t$files" f
        ORDER BY ALL""") == [(0, 0, "a", 2, 2), (0, 0, "b", 1, 1), (0, 1, "b", 1, 1), (1, 0, "a", 1, None)]
    assert lake.sql(f'SELECT count(*) FROM "t$files" AS OF VERSION {first}') == [(2,)]
    assert lake.sql("""SELECT p.partition.kind, record_count, file_count, position_delete_record_count,
        last_updated_snapshot_id FROM "t$partitions" p""") == [
        ("a", 2, 1, 1, second),
        ("b", 1, 1, 0, first),
        ("b", 1, 1, 0, third),
    ]
    assert lake.sql(f"""SELECT added_data_files_count, added_delete_files_count, s.upper_bound
        FROM "t$manifests" AS OF VERSION {first}, unnest(partition_summaries) u (s)""") == [(2, 0, "b")]
    lake.sql("CREATE TABLE empty (id int)")
    for name in ("snapshots", "history", "refs", "manifests", "files", "partitions"):
        assert lake.sql(f'SELECT * FROM "t${name}"')
        assert lake.sql(f'SELECT * FROM "empty${name}"') == []


def test_changes_are_net_and_in_the_current_schema(lake):
    first, second, third = three_versions(lake)
    assert changes(lake, first, second) == [(1, 0, "UPDATE_BEFORE"), (1, 1, "UPDATE_AFTER")]
    assert changes(lake, third) == []
    assert "later than its end" in lake.error(f"SELECT * FROM table_changes('t', {second}, {first})")
    lake.sql("""ALTER TABLE t RENAME n TO m; ALTER TABLE t ADD s varchar DEFAULT 'x';
        INSERT INTO t VALUES (3, 0, 'y'), (4, 0, 'z'); UPDATE t SET m = 5 WHERE id = 3; DELETE FROM t WHERE id = 4""")
    assert changes(lake, second, columns="id, m, s") == [(2, 0, "x", "DELETE"), (3, 5, "y", "INSERT")]
    assert lake.sql(f"SELECT * FROM table_changes('public.t', {second}) c WHERE c._row_id = 1") == [
        (2, 0, "x", 1, "DELETE")
    ]


def test_changes_find_a_table_whose_name_holds_a_quote(lake):
    lake.sql(f"""CREATE TABLE "a""b" (n int) {table_properties(3)}; INSERT INTO "a""b" VALUES (1);
        ALTER TABLE "a""b" CREATE TAG first; INSERT INTO "a""b" VALUES (2)""")
    assert lake.sql("""SELECT n FROM table_changes('public."a""b"', 'first')""") == [(2,)]
    assert lake.sql("""SELECT relname FROM pg_class WHERE oid = '"a""b"'::regclass""") == [('a"b',)]
    assert "not a name" in lake.error("""SELECT * FROM table_changes('"a""b', 'first')""")


def test_changes_need_neither_unchanged_files_nor_the_snapshots_between(lake):
    lake.sql(f"CREATE TABLE t (id int, n int) {table_properties(3)}; INSERT INTO t VALUES (1, 0)")
    [(unchanged,)] = lake.sql('SELECT file_path FROM "t$files"')
    lake.sql("INSERT INTO t VALUES (2, 0); INSERT INTO t VALUES (3, 0)")
    local_path(unchanged).unlink()
    local_path(lake.metadata("t")["snapshots"][1]["manifest-list"]).unlink()
    assert changes(lake, snapshot_ids(lake)[0]) == [(2, 0, "INSERT"), (3, 0, "INSERT")]


def test_changes_include_equality_deletes(lake):
    lake.sql(f"""CREATE TABLE t (id int, n int) {table_properties(3)};
        INSERT INTO t VALUES (1, 0), (2, 0); INSERT INTO t VALUES (2, 9)""")
    turn_into_equality_deletes(lake, "t", [1])
    assert changes(lake, snapshot_ids(lake)[0]) == [(2, 0, "DELETE")]
    assert lake.sql('SELECT equality_ids[0] FROM "t$files" WHERE content = 2') == [(1,)]


def test_changes_need_lineage(lake):
    first, _, _ = three_versions(lake, 2)
    feed = f"SELECT * FROM table_changes('t', {first})"
    assert "format version 3" in lake.error(feed)
    lake.sql(f"ALTER TABLE t SET {table_properties(3)}; INSERT INTO t VALUES (3, 0)")
    assert "no row lineage" in lake.error(feed)
    lake.sql("ALTER TABLE t CREATE TAG upgraded; DELETE FROM t WHERE id = 1")
    assert changes(lake, "upgraded") == [(1, 1, "DELETE")]


@pytest.mark.parametrize("seed", range(2))
def test_replaying_the_changes_reproduces_the_table(lake, server, seed):
    rng = random.Random(seed)
    lake.sql(f"""CREATE TABLE t (id int, n int) PARTITIONED BY (bucket(2, n)) {table_properties(3)};
        INSERT INTO t SELECT range, 0 FROM range(50)""")
    with server.connect() as connection:
        copy = {row[0]: row[1:] for row in connection.execute("SELECT _row_id, id, n FROM t")}
        for _ in range(6):
            after = snapshot_ids(lake)[-1]
            for _ in range(rng.randint(1, 4)):
                some = f"id % 5 = {rng.randrange(5)}"
                statements = [
                    f"INSERT INTO t SELECT range, {rng.randrange(9)} FROM range({rng.randint(1, 20)})",
                    f"UPDATE t SET n = n + 1 WHERE {some}",
                    f"DELETE FROM t WHERE {some}",
                    f"ALTER TABLE t ROLLBACK TO VERSION {snapshot_ids(lake)[0]}",
                ]
                connection.execute(rng.choices(statements, [3, 4, 3, 1])[0])
            feed = connection.execute(f"SELECT _change_type, _row_id, id, n FROM table_changes('t', {after})")
            for kind, row_id, *row in sorted(feed, key=lambda change: change[0] in ("INSERT", "UPDATE_AFTER")):
                if kind in ("DELETE", "UPDATE_BEFORE"):
                    assert copy.pop(row_id) == tuple(row)
                else:
                    assert row_id not in copy
                    copy[row_id] = tuple(row)
            assert copy == {row[0]: row[1:] for row in connection.execute("SELECT _row_id, id, n FROM t")}
    lake.check()
