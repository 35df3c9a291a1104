"""What a network client may reach besides tables, and the limits that hold it."""

import http.client
import json
import shutil
from contextlib import closing
from types import SimpleNamespace

import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import BadRequestError, ForbiddenError

from harness import Lake, eventually, local_path
from proxies import HttpProxy, Reply
from raw_client import SYNC, RawClient, parse, query
from secured import add_user
from server import Server
from streams import lines, schema

SCHEMA = schema()
ROWS = pa.table({"id": pa.array([7], pa.int32())})


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """`shared` is open for everything, though it holds the warehouse, the config file and a table."""
    root = tmp_path_factory.mktemp("confinement")
    place = SimpleNamespace(**{name: root / name for name in ("inbox", "outbox", "tables", "shared", "inbox2")})
    for folder in vars(place).values():
        folder.mkdir()
        (folder / "rows.csv").write_text("id\n7\n")
        (folder / "rows.json").write_text(SCHEMA)
        pq.write_table(ROWS, folder / "rows.parquet")
    place.private = place.inbox2  # its name begins as that of an open folder
    (place.inbox / "door").symlink_to(place.private)
    (place.outbox / "door").symlink_to(place.private)
    (place.inbox / "linked.tsv").symlink_to(place.private / "rows.csv")
    place.lake = Lake(place.shared / "warehouse")
    place.lake.sql(f"""CREATE TABLE t AS SELECT 1 AS id;
        CREATE TABLE placed LOCATION '{place.shared}/placed' AS SELECT 1 AS id;
        CREATE TABLE hidden LOCATION '{place.private}/hidden' AS SELECT 1 AS id""")
    return place


@pytest.fixture(scope="module")
def server(place):
    access = {
        "import": [place.inbox, place.shared],
        "export": [place.outbox, place.shared],
        "locations": [place.tables],
        "sources": ["kafka://127.0.0.1:1"],
    }
    with Server(place.lake, access=access) as running:
        yield running


@pytest.fixture
def connection(server):
    with server.connect() as opened:
        yield opened


def refusal(connection, statement):
    with pytest.raises(psycopg.errors.InsufficientPrivilege) as raised:
        connection.execute(statement)
    return raised.value.diag.message_primary


def foreign_table(folder):
    """The metadata file of a table in this folder that another catalog has."""
    other = Lake(folder.with_name(folder.name + "-catalog"))
    other.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 5 AS id")
    return local_path(other.metadata_location("t"))


def test_every_way_of_reading_a_file_stays_in_the_import_folders(place, connection):
    connection.execute("CREATE TEMP TABLE loaded (id int)")
    (place.inbox / "manifest").write_text(json.dumps({"entries": [{"url": f"{place.private}/rows.csv"}]}))
    assert "access.import" in refusal(connection, f"COPY loaded FROM '{place.inbox}/manifest' MANIFEST")
    for statement in [
        "SELECT * FROM read_csv('{}/rows.csv')",
        "SELECT * FROM read_parquet(['{}/rows.parquet'])",
        "SELECT * FROM read_json('{}/rows.json')",
        "SELECT * FROM read_text('file://{}/rows.csv')",
        "SELECT size FROM read_blob('{}/*.csv')",
        "SELECT * FROM glob('{}/row?.*')",
        "SELECT Delimiter FROM sniff_csv('{}/rows.csv')",
        "SELECT num_rows FROM parquet_file_metadata('{}/rows.parquet')",
        "SELECT * FROM '{}/rows.csv'",
        "SELECT * FROM query('FROM read_csv(''{}/rows.csv'')')",
        "SELECT * FROM query_table('{}/rows.parquet')",
        "SELECT * FROM histogram_values('{}/rows.csv', id)",
        "COPY loaded FROM '{}/rows.csv'",
        "COPY loaded FROM '{}/rows.parquet'",
    ]:
        connection.execute(statement.format(place.inbox))
        assert "access.import" in refusal(connection, statement.format(place.private)), statement


def test_no_spelling_of_a_path_leads_out(place, connection):
    inbox, private = place.inbox, place.private
    for path in [
        f"{private}/absent.csv",
        f"{inbox}/../{private.name}/rows.csv",
        f"{inbox}/absent/../door/rows.csv",
        f"{inbox}/door/rows.csv",
        f"{inbox}/door/../{private.name}/rows.csv",
        f"{inbox}/linked.tsv",
        f"{inbox}/*.tsv",
        f"{inbox}/*/rows.csv",
        f"{inbox}/*/../../*",
        f"{inbox}*/rows.csv",
        f"{inbox}/..\\{private.name}\\*.csv",
        f"file://localhost{private}/rows.csv",
        f"frazil:file://{private}/rows.csv",
        "~/rows.csv",
        "rows.csv",
    ]:
        assert "access.import" in refusal(connection, f"SELECT * FROM read_csv('{path}')"), path
    assert "hunter2" not in refusal(connection, "FROM read_csv('http://me:hunter2@127.0.0.1:1/rows.csv?key=hunter2')")


def test_a_view_reads_with_its_users_access(place, connection):
    place.lake.sql(f"CREATE VIEW over_a_file AS SELECT id FROM read_csv('{place.private}/rows.csv')")
    assert place.lake.sql("SELECT * FROM over_a_file") == [(7,)]
    assert "access.import" in refusal(connection, "SELECT * FROM over_a_file")


def test_exports_stay_in_the_export_folders(place, connection):
    before = set(place.private.rglob("*")) | set(place.inbox.rglob("*"))
    for statement in ["COPY t TO '{}/out.csv'", "COPY t TO '{}/out.parquet'", "UNLOAD ('SELECT 1') TO '{}/new/part_'"]:
        connection.execute(statement.format(place.outbox))
        for folder in (place.private, place.inbox, place.outbox / "door", place.outbox / ".." / place.private.name):
            assert "access.export" in refusal(connection, statement.format(folder)), statement
    assert set(place.private.rglob("*")) | set(place.inbox.rglob("*")) == before


def test_an_open_folder_opens_no_table_catalog_or_config(place, connection):
    connection.execute(f"COPY t TO '{place.shared}/out.csv'; SELECT * FROM '{place.shared}/out.csv'")
    (place.shared / "alias").symlink_to(place.lake.path / "catalog.db")
    connection.execute("SELECT * FROM t, placed, hidden")
    data = [path for path in place.shared.rglob("data/*.parquet")]
    assert len(data) >= 2
    for path in [*data, place.lake.path / "catalog.db", place.shared / "alias", place.shared / "access.toml"]:
        before = path.read_bytes()
        refusal(connection, f"SELECT * FROM read_blob('{path}')")
        refusal(connection, f"COPY t TO '{path}' CSV")
        assert path.read_bytes() == before
    refusal(connection, f"SELECT * FROM read_parquet('{place.shared}/**/*.parquet')")
    refusal(connection, f"SELECT * FROM iceberg_scan('{place.shared}/placed')")
    refusal(connection, f"UNLOAD ('SELECT 1') TO '{place.shared}/placed/' CLEANPATH")
    place.lake.check()


def test_tables_lie_only_where_they_are_allowed_to(place, connection):
    for number, statement in enumerate(
        [
            "CREATE TABLE a (id int) LOCATION '{}'",
            "CREATE TABLE b LOCATION 'file://{}' AS SELECT 1 AS id",
            "CREATE TABLE c (id int) TABLE PROPERTIES ('write.data.path'='{}')",
            "ALTER TABLE a SET TABLE PROPERTIES ('write.metadata.path'='{}')",
            f"CREATE STREAMING TABLE d JSON SCHEMA '{SCHEMA}' LOCATION '{{}}'",
            "ALTER STREAMING TABLE d SET TABLE PROPERTIES ('write.data.path'='{}')",
        ]
    ):
        for folder in (place.private, place.inbox, place.tables / ".." / place.private.name):
            assert "access.locations" in refusal(connection, statement.replace("{}", f"{folder}/{number}")), statement
        connection.execute(statement.replace("{}", f"{place.tables}/{number}"))


def test_a_foreign_table_is_judged_by_every_file_that_it_names(place, connection):
    inside, outside = foreign_table(place.tables / "foreign"), foreign_table(place.private / "foreign")
    assert connection.execute(f"SELECT * FROM iceberg_scan('{place.tables}/foreign')").fetchall() == [(5,)]
    shutil.copy(outside, place.tables / "copied.metadata.json")
    moved = json.loads(outside.read_text()) | {"location": f"file://{place.tables}/moved"}
    (place.tables / "moved.metadata.json").write_text(json.dumps(moved))
    for file in (outside, place.tables / "copied.metadata.json", place.tables / "moved.metadata.json"):
        assert "access.locations" in refusal(connection, f"SELECT * FROM iceberg_scan('{file}')")
        assert "access.locations" in refusal(connection, f"REGISTER TABLE adopted FROM '{file}'")
    relocation = f"old_prefix => '{place.tables}/foreign/data', new_prefix => '{place.private}'"
    assert "access.locations" in refusal(connection, f"SELECT * FROM iceberg_scan('{inside}', {relocation})")
    refusal(connection, f"REGISTER TABLE adopted FROM '{place.lake.metadata_location('t')}'")
    connection.execute(f"REGISTER TABLE adopted FROM '{inside}'")


def test_streams_read_only_what_is_allowed(place, connection):
    (place.inbox / "refers.json").write_text(json.dumps({"$ref": "door/rows.json"}))
    (place.inbox / "app.log").write_text(lines([1]))
    for reference, source, cause in [
        (f"{place.private}/rows.json", "", "access.import"),
        (f"{place.inbox}/refers.json", "", "access.import"),
        ("http://127.0.0.1:1/subjects/events", "", "access.sources"),
        (SCHEMA, f"file://{place.private}/rows.csv", "access.import"),
        (SCHEMA, f"file://{place.inbox}", "access.import"),
        (SCHEMA, f"file://{place.inbox}/*.tsv", "access.import"),
        (SCHEMA, f"file://{place.shared}/*/later*", "the server's own"),
        (SCHEMA, "kafka://127.0.0.1:10/topic", "access.sources"),
        (SCHEMA, "kafka://127.0.0.1:1,127.0.0.1:2/topic", "access.sources"),
    ]:
        statement = f"CREATE STREAMING TABLE s JSON SCHEMA '{reference}'" + (f" FROM '{source}'" if source else "")
        assert cause in refusal(connection, statement), statement
    connection.execute(
        f"CREATE STREAMING TABLE s JSON SCHEMA '{place.inbox}/rows.json' FROM 'file://{place.inbox}/*.log'"
    )
    assert "access.import" in refusal(
        connection, f"ALTER STREAMING TABLE s SET JSON SCHEMA '{place.private}/rows.json'"
    )
    connection.execute("DROP STREAMING TABLE s")


def test_rest_commits_point_only_at_what_is_allowed(place, server):
    catalog = RestCatalog("lake", uri=server.http)
    for location in (place.private / "rest", place.lake.path, local_path(place.lake.metadata("t")["location"]) / "in"):
        with pytest.raises(ForbiddenError):
            catalog.create_table("public.by_rest", ROWS.schema, location=str(location))
    with pytest.raises(ForbiddenError, match="access.locations"):
        catalog.register_table("public.by_rest", place.lake.metadata_location("hidden"))
    table = catalog.create_table("public.by_rest", ROWS.schema)
    table.append(ROWS)
    with pytest.raises(ForbiddenError, match="access.locations"):
        table.add_files([f"{place.private}/rows.parquet"])
    table.add_files([f"{place.tables}/rows.parquet"])
    with pytest.raises(ForbiddenError, match="access.locations"):
        table.transaction().set_properties({"write.data.path": str(place.private)}).commit_transaction()
    with pytest.raises(BadRequestError):
        table.transaction().set_properties({"frazil.stream.source": f"file://{place.private}/*"}).commit_transaction()
    # A table that the server's own user has placed is used by name, wherever it lies.
    catalog.load_table("public.hidden").append(ROWS)

    body = json.dumps({"requirements": [], "updates": [{"action": "set-location", "location": str(place.private)}]})
    with closing(http.client.HTTPConnection(server.http.removeprefix("http://"))) as rest:
        rest.request("POST", "/v1/namespaces/public/tables/by_rest", body)
        assert rest.getresponse().status == 403
    assert place.lake.sql("SELECT count(*) FROM by_rest") == [(2,)]


def test_the_process_is_neither_steered_nor_shown(place, connection):
    for statement in [
        f"ATTACH '{place.inbox}/x.db'",
        "INSTALL json",
        "LOAD json",
        "PRAGMA version",
        "CALL checkpoint()",
    ]:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            connection.execute(statement)
    for statement in ["SET GLOBAL TimeZone = 'Asia/Tokyo'", "SET threads = 1", "EXPLAIN ANALYZE SET threads = 1"]:
        with pytest.raises(psycopg.Error):
            connection.execute(statement)
    for statement in [
        "SELECT getenv('HOME')",
        "SELECT current_setting('secret_directory')",
        "SELECT * FROM query('SET threads = 1')",
    ]:
        with pytest.raises(psycopg.Error):
            connection.execute(statement)
    for call in [
        f"enable_logging(storage := 'file', storage_path := '{place.private}/log')",
        f"enable_profiling(save_location := '{place.private}/profile.json')",
        "json_execute_serialized_sql(json_serialize_sql('SELECT 1'))",
        f"read_duckdb('{place.private}/x.db')",
        "query('FROM duckdb_secrets()')",
        "duckdb_extensions()",
        "duckdb_external_file_cache()",
    ]:
        assert "permission denied for function" in refusal(connection, f"SELECT * FROM {call}"), call


def test_with_no_config_no_local_path_is_open(tmp_path):
    (tmp_path / "rows.csv").write_text("id\n7\n")
    with Server(Lake(tmp_path / "warehouse")) as server, server.connect() as connection:
        assert "access.import" in refusal(connection, f"SELECT * FROM '{tmp_path}/rows.csv'")
        assert "access.export" in refusal(connection, f"COPY (SELECT 1) TO '{tmp_path}/out.csv'")
        assert "access.locations" in refusal(connection, f"CREATE TABLE t (id int) LOCATION '{tmp_path}/t'")
        with pytest.raises(psycopg.errors.UndefinedTable):
            connection.execute("SELECT * FROM absent")


def test_s3_is_open_only_without_users_and_never_in_the_warehouse(postgres_lake, tmp_path):
    postgres_lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    (data,) = (file for file in postgres_lake.files() if file.endswith(".parquet"))
    listed, other = f"{postgres_lake.path}-listed", f"{postgres_lake.path}-other"
    with Server(postgres_lake) as server, server.connect() as connection:
        connection.execute(f"COPY t TO '{other}/rows.csv'; SELECT * FROM '{other}/rows.csv'")
        connection.execute(f"CREATE TABLE placed LOCATION '{other}/placed' AS SELECT 1 AS id")
        bucket, key = data.removeprefix("s3://").split("/", 1)
        for path in (data, f"s3a://{bucket}/{key}", f"s3://{bucket}//{key}", f"{other}/placed/data/*"):
            refusal(connection, f"SELECT * FROM read_parquet('{path}')")
        refusal(connection, f"COPY t TO '{data}'")
    config = tmp_path / "frazil.toml"
    config.write_text(f'access.export = ["{listed}"]')
    add_user(config, "admin", "--role", "admin", password="secret")
    with Server(postgres_lake, "--config", config) as server, server.connect(password="secret") as connection:
        connection.execute(f"UNLOAD ('SELECT * FROM placed') TO '{listed}/part_'")
        assert "access.import" in refusal(connection, f"SELECT * FROM '{other}/rows.csv'")
        assert "access.export" in refusal(connection, f"UNLOAD ('SELECT 1') TO '{listed}2/part_'")
        assert "access.locations" in refusal(connection, f"CREATE TABLE u (id int) LOCATION '{other}/u'")


def test_the_tables_of_other_catalogs_are_closed_too(tmp_path):
    def serving(far):
        settings = "".join(f'access.{key} = ["{shared}"]\n' for key in ("export", "locations"))
        (tmp_path / "near.toml").write_text(f'{settings}[catalogs.far]\nuri = "{far.url}"\n')
        return Server(Lake(tmp_path / "near"), "--config", tmp_path / "near.toml")

    def assert_closed(folder):
        before = set(folder.rglob("*"))
        data = next(folder.rglob("*.parquet"))
        for statement in [
            f"UNLOAD ('SELECT 1') TO '{folder}/new/part_'",
            f"COPY (SELECT 1) TO '{data}'",
            f"SELECT * FROM read_parquet('{data}')",
            f"COPY loaded FROM '{data}'",
            f"CREATE TABLE inside (id int) LOCATION '{folder}/inside'",
        ]:
            assert "table" in refusal(connection, statement), statement
        assert set(folder.rglob("*")) == before

    shared, other = tmp_path / "shared", Lake(tmp_path / "other")
    other.sql(f"""CREATE TABLE moved TABLE PROPERTIES ('write.data.path'='{shared}/moved') AS SELECT 1 AS id;
        CREATE TABLE old LOCATION '{shared}/old' AS SELECT 1 AS id""")
    foreign_table(shared / "nobodys")
    export = f"COPY loaded TO '{shared}/out.csv'; SELECT * FROM '{shared}/out.csv'"
    in_place = f"SELECT * FROM iceberg_scan('{shared}/nobodys')"
    with Server(other) as catalog, HttpProxy(catalog.http) as far, serving(far) as near, near.connect() as connection:
        connection.execute("CREATE TEMP TABLE loaded AS SELECT 1 AS id")
        assert far.take_requests() == []
        assert_closed(shared / "moved")
        assert_closed(shared / "old")
        assert "far.public.old" in refusal(connection, f"SELECT * FROM iceberg_scan('{shared}/old')")
        assert "far.public.old" in refusal(connection, f"REGISTER TABLE mine FROM '{other.metadata_location('old')}'")
        assert connection.execute("SELECT * FROM far.public.old").fetchall() == [(1,)]

        connection.execute(in_place)
        far.take_requests()
        connection.execute(f"{export}; {in_place}")
        assert far.take_requests() == []

        # Whatever a statement does first, it knows of a table that is a moment old.
        for name, first in [
            ("read", "SELECT * FROM read_parquet('{}/data/*')"),
            ("written", "UNLOAD ('SELECT 1') TO '{}/part_'"),
            ("shared", "CREATE TABLE inside (id int) LOCATION '{}/inside'"),
        ]:
            other.sql(f"CREATE TABLE {name} LOCATION '{shared}/{name}' AS SELECT 1 AS id")
            assert "table" in refusal(connection, first.format(shared / name)), first
        other.sql("DROP TABLE old")
        assert connection.execute(f"SELECT * FROM iceberg_scan('{shared}/old')").fetchall() == [(1,)]

        other.sql(f"CREATE TABLE unheard LOCATION '{shared}/unheard' AS SELECT 1 AS id")
        far.decide = lambda request: Reply(403)
        assert "cannot tell whose" in refusal(connection, f"UNLOAD ('SELECT 1') TO '{shared}/unheard/part_'")
        connection.execute(export)


def test_a_statement_or_message_that_is_too_large_is_refused(server):
    large = "SELECT 1 --" + "-" * (32 << 20)
    with RawClient(server) as raw:
        assert raw.exchange(query(large)) == raw.exchange(parse(large), SYNC) == ["E 54000", "Z I"]
        assert raw.exchange(query(large[: 32 << 20]))[-3] == "D 1"
        assert raw.exchange(b"Q" + (300 << 20).to_bytes(4)) == ["E 08P01"]
    with RawClient(server, start=False) as raw:
        assert raw.exchange((10_005).to_bytes(4)) == ["E 08P01"]


def test_the_servers_timeouts_are_ceilings(tmp_path):
    lake = Lake(tmp_path / "warehouse")
    lake.sql("CREATE TABLE t (id int)")
    before = lake.files()
    with Server(lake, "--statement-timeout", "1h") as server, server.connect() as connection:
        for name, ceiling in [("statement_timeout", "3600000"), ("idle_in_transaction_session_timeout", "21600000")]:
            for value, result in [("DEFAULT", ceiling), ("'1min'", "60000"), ("0", ceiling), ("'2d'", ceiling)]:
                connection.execute(f"SET {name} = {value}")
                assert connection.execute(f"SHOW {name}").fetchone() == (result,)
    with Server(lake, "--idle-transaction-timeout", "200ms") as server, RawClient(server) as outside:
        with RawClient(server) as deaf:
            deaf.exchange(query("BEGIN; INSERT INTO t VALUES (1); SELECT * FROM range(1000000000000000)"), until="D")
            eventually(lambda: lake.files() == before)
        with RawClient(server) as stalled:
            assert stalled.exchange(query("COPY t FROM STDIN")) == ["G", "E 25P03"]
        for last in (b"", query("COMMIT")[:7]):
            with RawClient(server) as raw:
                assert raw.exchange(query("BEGIN; INSERT INTO t VALUES (1)"), last)[-1] == "Z T"
                assert raw.exchange() == ["E 25P03"]
        eventually(lambda: lake.files() == before)
        assert outside.exchange(query("SELECT 1"))[-1] == "Z I"
    with Server(lake, "--statement-timeout", 200) as server, RawClient(server) as raw:
        raw.exchange(query("SET statement_timeout = 0"))
        assert raw.exchange(query("SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9"))[-2] == "E 57014"
