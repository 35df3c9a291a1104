"""Faults, other engines and streams on SeaweedFS's REST catalog and on moto's Glue."""

import json
import time
from contextlib import ExitStack
from urllib.request import urlopen

import psycopg
import pyarrow as pa
import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import CommitFailedException

import streams
from backends import S3Lake
from catalogs import CHANGES, KEPT, first_times, now_and_then, write_config
from harness import Lake, eventually
from interop.catalog_services import GlueLake, glue_action, new_table_bucket
from proxies import Fault, HttpProxy, Reply
from server import Server

on_both = pytest.mark.parametrize("lake", ["seaweed", "glue"], indirect=True)


@pytest.fixture
def proxy(glue, glue_lake):
    """Between `glue_lake` and its catalog."""
    with HttpProxy(glue.url) as running:
        glue_lake.variables["AWS_ENDPOINT_URL_GLUE"] = running.url
        yield running


def updates(table):
    return lambda request: glue_action(request) == "UpdateTable" and f'"Name":"{table}"'.encode() in request.body


@on_both
def test_another_engine_works_through_the_served_catalog(lake):
    with Server(lake) as server:
        served = RestCatalog("served", uri=server.http, **lake.iceberg_properties)
        served.create_namespace("s")
        rows = pa.table({"id": [1]})
        served.create_table("s.plain", rows.schema).append(rows)
        with served.create_table_transaction("s.staged", rows.schema) as creation:
            creation.append(rows)
        stale = served.load_table("s.staged")
        lake.sql("INSERT INTO s.staged SELECT id + 1 FROM s.plain")
        with pytest.raises(CommitFailedException):
            stale.append(rows)
        assert sorted(served.load_table("s.staged").scan().to_arrow()["id"].to_pylist()) == [1, 2]
        served.purge_table("s.plain")
        assert served.list_tables("s") == [("s", "staged")]
    lake.check()


@pytest.mark.parametrize("through", ["glue", "rest"])
def test_the_served_catalog_overwrites_a_table_of_a_service(glue_lake, through):
    glue_lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    request = {"name": "t", "metadata-location": glue_lake.metadata_location("t"), "overwrite": True}
    glue_lake.sql("INSERT INTO t VALUES (2)")
    with ExitStack() as stack:
        server = stack.enter_context(Server(glue_lake))
        if through == "rest":
            server = stack.enter_context(
                Server(S3Lake(glue_lake.seaweed, "--catalog", server.http, location=glue_lake.path))
            )
        urlopen(f"{server.http}/v1/namespaces/public/register", json.dumps(request).encode()).close()
    assert glue_lake.sql("SELECT id FROM t") == [(1,)]


def test_pyiceberg_and_frazil_take_turns_on_glue(glue_lake, glue):
    other = glue_lake.pyiceberg()
    other.create_namespace("crm", {"location": f"{glue_lake.path}/elsewhere"})
    rows = pa.table({"id": [1, 2]})
    other.create_table("crm.theirs", rows.schema).append(rows)
    entry = glue.client.get_table(DatabaseName="crm", Name="theirs")["Table"]
    described = {key: entry[key] for key in ("Name", "Parameters", "StorageDescriptor")} | {"Description": "People"}
    glue.client.update_table(DatabaseName="crm", TableInput=described, VersionId=entry["VersionId"])
    glue.client.create_table(DatabaseName="crm", TableInput={"Name": "hive"})

    glue_lake.sql("""
        DELETE FROM awsdatacatalog.crm.theirs WHERE id = 1;
        CREATE TABLE crm.ours AS SELECT id, [1.5::decimal(4,1)] AS prices FROM crm.theirs""")
    assert other.load_table("crm.theirs").scan().to_arrow()["id"].to_pylist() == [2]
    other.load_table("crm.ours").append(other.load_table("crm.ours").scan().to_arrow())
    assert glue_lake.sql("SELECT id FROM crm.ours") == [(2,), (2,)]
    assert glue_lake.metadata_location("crm.ours").startswith(f"{glue_lake.path}/elsewhere/ours-")
    assert glue.client.get_table(DatabaseName="crm", Name="theirs")["Table"]["Description"] == "People"
    assert "not an Iceberg table" in glue_lake.error("SELECT * FROM crm.hive")
    assert 'holds "hive"' in glue_lake.error("DROP SCHEMA crm CASCADE")


def test_nothing_is_lost_doubled_or_deleted_through_a_faulty_proxy(glue_lake, proxy):
    faults = [Fault.BUSY, Fault.DROP, Fault.APPLIED_BUT_BUSY, Fault.APPLIED_BUT_DROPPED, Fault.CUT_SHORT]
    proxy.decide = now_and_then([*faults, Reply(400, b'{"__type": "ThrottlingException"}')], seed=1, share=0.3)
    glue_lake.sql(CHANGES)
    proxy.decide = first_times(updates("kept"), Fault.APPLIED_BUT_STALLED)
    glue_lake.sql("UPDATE s.kept SET v = v + 1")
    assert glue_lake.sql("SELECT id, v - 1, note FROM s.kept ORDER BY id") == KEPT
    glue_lake.check()


def test_a_proxy_that_sends_each_change_twice_doubles_nothing(glue_lake, proxy):
    def send_twice(request):
        if not glue_action(request).startswith("Get"):
            proxy.forward(request)

    proxy.decide = send_twice
    glue_lake.sql(CHANGES)
    assert glue_lake.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    glue_lake.check()


def test_a_commit_during_a_rename_is_not_lost(glue_lake, seaweed, glue, proxy):
    glue_lake.sql("CREATE TABLE t (id int)")
    rivals = ["INSERT INTO t VALUES (1)"]

    def commit_meanwhile(request):
        if glue_action(request) == "CreateTable" and rivals:
            GlueLake(seaweed, glue).sql(rivals.pop())

    proxy.decide = commit_meanwhile
    assert "newer version" in glue_lake.error("ALTER TABLE t RENAME TO u")
    assert glue_lake.sql("ALTER TABLE t RENAME TO u; SELECT id FROM u") == [(1,)]


def test_two_renames_at_once_keep_the_table(glue_lake, seaweed, glue, proxy):
    glue_lake.sql("CREATE TABLE t AS SELECT 1 AS id")
    rivals = ["ALTER TABLE t RENAME TO u"]

    def rename_meanwhile(request):
        if glue_action(request) == "CreateTable" and rivals:
            GlueLake(seaweed, glue).sql(rivals.pop())

    proxy.decide = rename_meanwhile
    glue_lake.run("sql", "-c", rivals[0])
    assert glue_lake.sql("SELECT id FROM u") == [(1,)]


def test_redshifts_names_for_glue_and_table_buckets(seaweed, glue, tmp_path):
    bucket = '"shop@s3tablescatalog"'
    catalogs = {"awsdatacatalog": {"uri": "glue"}, bucket.strip('"'): new_table_bucket(seaweed)}
    lake = Lake(tmp_path / "warehouse", *write_config(tmp_path / "catalogs.toml", **catalogs))
    lake.variables |= seaweed.environment | {"AWS_ENDPOINT_URL_GLUE": glue.url}
    lake.sql(f"""
        CREATE EXTERNAL SCHEMA stock FROM DATA CATALOG DATABASE 'depot' IAM_ROLE 'arn:aws:iam::1:role/r'
          CREATE EXTERNAL DATABASE IF NOT EXISTS;
        CREATE TABLE stock.parts (id int, state varchar DEFAULT 'new') USING ICEBERG
          LOCATION 's3://lake/{glue.account}/parts/' TABLE PROPERTIES ('format-version'='3');
        CREATE EXTERNAL SCHEMA till FROM DATABASE 'tills' CATALOG_ID '1:s3tablescatalog/shop'
          CREATE EXTERNAL DATABASE IF NOT EXISTS;
        CREATE TABLE till.sales (id int, price decimal(10,2)) USING ICEBERG;""")
    assert "needs a LOCATION" in lake.error("CREATE TABLE stock.bins (id int)")
    with Server(lake) as server, server.connect() as session:
        session.execute("""
            BEGIN; INSERT INTO stock.parts (id) VALUES (1), (2);
            UPDATE awsdatacatalog.depot.parts SET state = 'used' WHERE id = 2; COMMIT""")
        for ending in ("ROLLBACK", "COMMIT"):
            session.execute(f"""
                BEGIN; INSERT INTO {bucket}.tills.sales SELECT id, 1.5 FROM stock.parts WHERE state = 'used';
                UPDATE {bucket}.tills.sales SET price = 2.5; {ending}""")
        assert session.execute("SELECT id, price FROM till.sales").fetchall() == [(2, 2.5)]
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="single Iceberg table"):
            session.execute("DELETE FROM stock.parts; DELETE FROM till.sales")


def letters(lake):
    return sorted(payload for (payload,) in lake.sql("SELECT decode(payload) FROM t_dead_letters"))


@on_both
def test_a_stream_accepts_pushes_and_keeps_its_dead_letters(lake):
    lake.sql(streams.create())
    with Server(lake) as server:
        for first in (0, 2):
            body = streams.lines([first, first + 1]) + f"bad {first}\n"
            with urlopen(f"{server.http}/streams/t", body.encode()) as reply:
                assert json.load(reply)["dead_letters"] == 1
    assert (streams.ids(lake), letters(lake)) == ([0, 1, 2, 3], ["bad 0", "bad 2"])
    assert lake.sql('SELECT name FROM "t_dead_letters$refs"') == [("main",)]
    lake.check()


DENIED = Reply(400, b'{"__type": "AccessDeniedException"}')


def test_a_commit_that_landed_is_kept_whatever_its_copy_is_told(glue_lake, proxy):
    proxy.decide = first_times(updates("t"), Fault.APPLIED_BUT_DROPPED, DENIED)
    assert glue_lake.sql("CREATE TABLE t (id int); INSERT INTO t VALUES (1); SELECT id FROM t") == [(1,)]
    glue_lake.check()


@pytest.mark.parametrize("step", range(3), ids=["set aside", "rows", "publish"])
def test_dead_letters_land_once_whichever_commit_fails(glue_lake, proxy, tmp_path, step):
    (tmp_path / "in.ndjson").write_text(streams.lines([0, 1]) + "bad\n")
    glue_lake.sql(streams.create())
    proxy.decide = first_times(lambda request: glue_action(request) == "UpdateTable", *[None] * step, *[DENIED] * 9)
    glue_lake.run("ingest", "t", tmp_path / "in.ndjson")
    assert (streams.ids(glue_lake), letters(glue_lake)) == ([0, 1] if step == 2 else [], [])
    proxy.decide = lambda request: None
    glue_lake.run("ingest", "t", tmp_path / "in.ndjson")
    assert (streams.ids(glue_lake), letters(glue_lake)) == ([0, 1], ["bad"])
    glue_lake.check()


def test_a_replay_that_was_cut_off_delivers_once_even_after_compaction(glue_lake, proxy):
    glue_lake.sql(streams.create(required=("id", "note"), note={"type": "string"}))
    for text in (streams.lines([0, 0]), streams.lines([1]) + "bad\n"):
        glue_lake.run("ingest", "t", stdin=text)
    glue_lake.sql(f"ALTER STREAMING TABLE t SET JSON SCHEMA '{streams.schema(note={'type': 'string'})}'")
    proxy.decide = first_times(updates("t_dead_letters"), None, DENIED)
    glue_lake.sql("ALTER STREAMING TABLE t REPLAY DEAD LETTERS; OPTIMIZE t_dead_letters")
    assert (streams.ids(glue_lake), len(letters(glue_lake))) == ([0, 0, 1], 4)
    glue_lake.sql("ALTER STREAMING TABLE t REPLAY DEAD LETTERS")
    assert (streams.ids(glue_lake), letters(glue_lake)) == ([0, 0, 1], ["bad"])


def test_two_servers_with_no_leases_deliver_a_watched_catalogs_stream_once(seaweed, glue, tmp_path):
    source = tmp_path / "in.ndjson"
    source.write_text("")
    keys = {"uri": "glue", "warehouse": f"s3://lake/{glue.account}", "watch": True}
    lakes = [Lake(tmp_path / name, *write_config(tmp_path / "glue.toml", aws=keys)) for name in ("a", "b")]
    for lake in lakes:
        lake.variables |= seaweed.environment | {"AWS_ENDPOINT_URL_GLUE": glue.url}
    lakes[0].sql("CREATE SCHEMA aws.s;" + streams.create(f"FROM 'file://{source}'", name="aws.s.t"))
    count = "SELECT count(*), count(DISTINCT id) FROM aws.s.t; SELECT count(*) FROM aws.s.t_dead_letters"
    with Server(lakes[0]), Server(lakes[1]):
        for turn in range(1, 4):
            with source.open("a") as file:
                file.write(streams.lines(range(turn * 10, turn * 10 + 10)) + "bad\n")
            eventually(lambda turn=turn: lakes[0].sql(count)[1] >= (turn,))
    assert lakes[0].sql(count) == [(30, 30), (3,)]


def test_an_idle_stream_seldom_asks_glue_and_still_delivers(glue_lake, proxy, tmp_path):
    source = tmp_path / "in.ndjson"
    source.write_text(streams.lines([0]))
    glue_lake.sql(streams.create(f"FROM 'file://{source}'"))
    with Server(glue_lake):
        eventually(lambda: streams.ids(glue_lake) == [0])
        proxy.take_requests()
        began = time.monotonic()
        time.sleep(4)
        loads = sum(b'"Name":"t"' in request.body for request in proxy.take_requests())
        assert loads < 3 * (time.monotonic() - began)
        with source.open("a") as file:
            file.write(streams.lines([1]))
        eventually(lambda: streams.ids(glue_lake) == [0, 1])


def test_glues_documented_faults_pages_and_limits(glue_lake, proxy):
    glue_lake.sql(f'CREATE TABLE t (id int, "{"n" * 256}" int, "two\nlines" int)')
    entry = glue_lake.glue.client.get_table(DatabaseName="public", Name="t")["Table"]
    assert [column["Name"] for column in entry["StorageDescriptor"]["Columns"]] == ["id"]

    proxy.decide = first_times(
        lambda request: glue_action(request) == "GetTable",
        Reply(400, b"{}", (("X-Amzn-ErrorType", "ThrottlingException:http://example.com/"),)),
        Reply(400, b'{"code": "aws.glue#TooManyRequestsException"}'),
        Reply(400, b'{"__type": "FederationSourceRetryableException"}'),
    )
    assert glue_lake.sql("SELECT count(*) FROM t") == [(0,)]

    def empty_page_first(request):
        if glue_action(request) == "GetTables" and b"NextToken" not in request.body:
            return Reply(200, b'{"TableList": [], "NextToken": "on"}')

    proxy.decide = empty_page_first
    assert [row[2] for row in glue_lake.sql("SHOW TABLES")] == ["t"]
    with Server(glue_lake) as server, server.connect() as session:
        proxy.decide = lambda request: Reply(400, b'{"__type": "ExpiredTokenException"}')
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="ExpiredToken"):
            session.execute("SELECT * FROM t")
