"""The REST catalog that the server offers to other engines."""

import http.client
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pyarrow as pa
import pyiceberg.catalog
import pytest
from pyiceberg.exceptions import CommitFailedException, ForbiddenError

from harness import local_path
from server import Server
from streams import create, lines

TABLES = "/namespaces/public/tables"
ID = {"id": 1, "name": "id", "type": "long", "required": False}
SCHEMA = {"type": "struct", "fields": [ID]}


class Client:
    def __init__(self, server):
        self.address = server.http.removeprefix("http://")

    def call(self, method, path, body=None, headers=None):
        """The status, and the reply's JSON."""
        with closing(http.client.HTTPConnection(self.address, timeout=120)) as connection:
            text = body if body is None or isinstance(body, str) else json.dumps(body)
            connection.request(method, "/v1" + path, text, headers or {})
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "null")

    def ok(self, *request):
        status, reply = self.call(*request)
        assert status == (204 if reply is None else 200), reply
        return reply

    def refused(self, *request):
        """Such as "404 NoSuchTableException: Table does not exist: a.b"."""
        status, reply = self.call(*request)
        assert reply["error"]["code"] == status
        return f"{status} {reply['error']['type']}: {reply['error']['message']}"

    def create(self, name="t", **more):
        return self.ok("POST", TABLES, {"name": name, "schema": SCHEMA} | more)["metadata"]

    def update(self, *updates, requirements=()):
        return self.ok("POST", TABLES + "/t", change(*updates, requirements=requirements))["metadata"]


def change(*updates, requirements=(), name=None):
    return {"requirements": requirements, "updates": updates} | ({"identifier": identifier(name)} if name else {})


def identifier(name):
    return {"namespace": ["public"], "name": name}


def overwriting(file):
    return {"name": "t", "metadata-location": file, "overwrite": True}


def action(name, **members):
    return {"action": name} | {key.replace("_", "-"): value for key, value in members.items()}


def append(number, ref="main", operation="append", **more):
    snapshot = {
        "snapshot-id": number,
        "sequence-number": number,
        "timestamp-ms": 1,
        "manifest-list": "/absent/list.avro",
        "summary": {"operation": operation},
    } | {key.replace("_", "-"): value for key, value in more.items()}
    move = action("set-snapshot-ref", ref_name=ref, type="branch", snapshot_id=number)
    return action("add-snapshot", snapshot=snapshot), move


def rows(*numbers):
    return pa.table({"id": pa.array(numbers, pa.int64())})


@pytest.fixture
def server(lake, tmp_path):
    """It takes files below /absent, which snapshots that are never read can name."""
    config = tmp_path / "frazil.toml"
    config.write_text(f'[access]\nlocations = ["/absent", "{tmp_path}"]\n')
    with Server(lake, "--config", config) as running:
        yield running


@pytest.fixture
def rest(server):
    return Client(server)


@pytest.fixture
def catalog(server):
    """PyIceberg, set up by the line that the server prints."""
    return eval(re.search(r"pyiceberg\.catalog\.load_catalog.*", server.banner)[0], {"pyiceberg": pyiceberg})


def test_pyiceberg_stages_evolves_renames_purges_and_registers(lake, catalog):
    with catalog.create_table_transaction("public.t", rows().schema) as creation:
        creation.append(rows(1))
        assert not catalog.table_exists("public.t")
    table = catalog.load_table("public.t")
    assert "frazil.maintenance" not in table.properties
    with table.update_schema() as schema:
        schema.rename_column("id", "n")
    with table.update_spec() as spec:
        spec.add_identity("n")
    lake.sql("INSERT INTO t VALUES (2)")
    assert sorted(catalog.load_table("public.t").scan().to_arrow()["n"].to_pylist()) == [1, 2]
    lake.check()

    catalog.create_namespace("other")
    catalog.rename_table("public.t", "other.u")
    assert lake.sql("SELECT count(*) FROM other.u") == [(2,)]
    catalog.purge_table("other.u")
    assert not [file for file in lake.files() if local_path(table.location()) in file.parents]

    dropped = catalog.create_table("public.t", rows().schema)
    dropped.append(rows(3))
    catalog.drop_table("public.t")
    catalog.register_table("public.back", dropped.metadata_location)
    assert lake.sql("SELECT id FROM back") == [(3,)]
    with pytest.raises(ForbiddenError, match="gc.enabled"):
        catalog.purge_table("public.back")


def test_a_registration_overwrites_a_table_even_if_that_is_damaged(lake, rest):
    lake.sql("CREATE TABLE t AS SELECT 1 AS id; CREATE TABLE u (id int)")
    earlier = lake.metadata_location("t")
    lake.sql("INSERT INTO t VALUES (2)")
    local_path(lake.metadata_location("t")).write_text("damaged")
    rest.ok("POST", "/namespaces/public/register", overwriting(earlier))
    assert lake.sql("INSERT INTO t VALUES (3); SELECT id FROM t ORDER BY id") == [(1,), (3,)]
    assert rest.refused("POST", "/namespaces/public/register", overwriting(lake.metadata_location("u")))[:3] == "403"
    lake.check()


def test_rows_are_not_committed_to_a_version_from_before_their_columns(lake, server, rest):
    lake.sql("CREATE TABLE t (id int)")
    earlier = lake.metadata_location("t")
    lake.sql("ALTER TABLE t ADD COLUMN note varchar")
    with server.connect() as writer:
        writer.execute("BEGIN; INSERT INTO t VALUES (1, 'a')")
        rest.ok("POST", "/namespaces/public/register", overwriting(earlier))
        with pytest.raises(Exception, match="put back a version"):
            writer.execute("COMMIT")


def test_racing_writers_lose_and_double_nothing(lake, server, catalog):
    catalog.create_table("public.t", rows().schema)

    def write(first):
        with server.connect() as connection:
            for n in range(first, first + 4):
                connection.execute("INSERT INTO t VALUES (%s)", [n + 100])
                while True:
                    try:
                        catalog.load_table("public.t").append(rows(n))
                        break
                    except CommitFailedException:
                        pass

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, [0, 4, 8]))
    assert lake.sql("SELECT id FROM t ORDER BY id") == [(n,) for n in [*range(12), *range(100, 112)]]
    lake.check()


def test_namespaces_nest_page_and_keep_properties(lake, rest):
    assert "DELETE /v1/{prefix}/namespaces/{namespace}" in rest.ok("GET", "/config")["endpoints"]
    for levels in (["a"], ["a", "b"], ["c", "d"], ["é/%"]):
        rest.ok("POST", "/namespaces", {"namespace": levels, "properties": {"k": "v", "old": ""}})
    assert rest.ok("GET", "/namespaces?parent=a")["namespaces"] == [["a", "b"]]
    assert rest.ok("GET", "/namespaces/%C3%A9%2F%25")["namespace"] == ["é/%"]
    lake.sql('CREATE TABLE "a.b".t (n int)')
    assert rest.ok("GET", "/namespaces/a%1Fb/tables")["identifiers"] == [{"namespace": ["a", "b"], "name": "t"}]

    first = rest.ok("GET", "/namespaces?pageToken=&pageSize=2")
    assert first["namespaces"] == [["a"], ["c"]]
    rest.ok("DELETE", "/namespaces/c%1Fd")
    second = rest.ok("GET", f"/namespaces?pageToken={first['next-page-token']}&pageSize=2")
    assert second == {"namespaces": [["public"], ["é/%"]], "next-page-token": None}
    assert len(rest.ok("GET", "/namespaces?pageSize=1")["namespaces"]) == 3

    done = rest.ok("POST", "/namespaces/a/properties", {"updates": {"k": "w"}, "removals": ["old", "absent"]})
    assert done == {"updated": ["k"], "removed": ["old"], "missing": ["absent"]}
    assert rest.ok("GET", "/namespaces/a")["properties"] == {"k": "w"}
    for path in ("/namespaces/a", "/namespaces/a%1Fb"):
        assert rest.refused("DELETE", path).startswith("409 NamespaceNotEmptyException")


def test_a_namespace_that_sql_could_not_reach_is_refused(rest):
    for name in ("pg_catalog", "Information_Schema"):
        refusal = rest.refused("POST", "/namespaces", {"namespace": [name]})
        assert refusal.startswith("400") and "reserved" in refusal


def test_a_connection_goes_on_after_a_delete_that_states_no_length(rest):
    rest.create()
    with closing(http.client.HTTPConnection(rest.address, timeout=120)) as connection:
        for method, status in [("DELETE", 204), ("HEAD", 404)]:
            connection.request(method, f"/v1{TABLES}/t")
            reply = connection.getresponse()
            assert (reply.status, reply.read()) == (status, b"")


def test_a_plus_in_a_path_is_a_space_only_from_java(rest):
    for name in ("r d", "r+d"):
        rest.ok("POST", "/namespaces", {"namespace": [name]})
    java = {"X-Client-Version": "Apache Iceberg 1.9.2"}
    for path, headers, name in [("r%20d", {}, "r d"), ("r+d", {}, "r+d"), ("r+d", java, "r d"), ("r%2Bd", java, "r+d")]:
        assert rest.ok("GET", "/namespaces/" + path, None, headers)["namespace"] == [name]


@pytest.mark.parametrize("none", [{"snapshot-id": -1}, {"snapshot-id": None}, {}])
def test_no_snapshot_has_three_spellings(rest, none):
    rest.create()
    empty = [{"type": "assert-ref-snapshot-id", "ref": "main"} | none]
    assert rest.update(*append(1), requirements=empty)["current-snapshot-id"] == 1
    assert rest.refused("POST", TABLES + "/t", change(*append(2), requirements=empty)).startswith("409 CommitFailed")


def test_races_that_no_requirement_sees_are_conflicts(rest):
    rest.create(properties={"format-version": "3"})
    rest.update(*append(1, "a", first_row_id=0, added_rows=5))
    for updates in [
        append(2, "b", sequence_number=1, first_row_id=5, added_rows=1),
        append(2, "b", first_row_id=0, added_rows=1),
        [action("remove-snapshots", snapshot_ids=[1])],
    ]:
        assert rest.refused("POST", TABLES + "/t", change(*updates)).startswith("409 CommitFailed")


def test_every_requirement_holds_or_conflicts(rest):
    table = rest.create()
    numbers = {"last-assigned-field-id": 1, "last-assigned-partition-id": 999, "current-schema-id": 0}
    numbers |= {"default-spec-id": 0, "default-sort-order-id": 0}
    cases = [("table-uuid", "uuid", table["table-uuid"], "other")] + [(k, k, n, n + 1) for k, n in numbers.items()]
    for kind, key, right, wrong in cases:
        rest.update(requirements=[{"type": "assert-" + kind, key: right}])
        stale = change(requirements=[{"type": "assert-" + kind, key: wrong}])
        assert rest.refused("POST", TABLES + "/t", stale).startswith("409 CommitFailed")


def test_every_update_is_applied(rest, tmp_path):
    rest.create(properties={"format-version": "1", "gone": "x"})
    order = {"source-id": 1, "transform": "identity", "direction": "asc", "null-order": "nulls-first"}
    files = [{"snapshot-id": n, "statistics-path": f"/absent/{n}", "file-size-in-bytes": 1} for n in (1, 2)]
    table = rest.update(
        action("upgrade-format-version", format_version=2),
        action("add-schema", schema={"type": "struct", "fields": [ID, ID | {"id": 2, "name": "more"}]}),
        action("set-current-schema", schema_id=-1),
        action("add-spec", spec={"fields": [{"source-id": 2, "name": "b", "transform": "bucket[4]"}]}),
        action("set-default-spec", spec_id=-1),
        action("add-sort-order", sort_order={"fields": [order]}),
        action("set-default-sort-order", sort_order_id=-1),
        action("set-location", location=str(tmp_path / "moved")),
        action("set-properties", updates={"gc.enabled": "FALSE"}),
        action("remove-properties", removals=["gone"]),
        action("add-encryption-key", encryption_key={"key-id": "k", "encrypted-key-metadata": "AA=="}),
        *append(1),
        action("set-statistics", statistics=files[0]),
    )
    assert [table[f"{key}-id"] for key in ("current-schema", "default-spec", "default-sort-order")] == [1, 1, 1]
    assert table["location"] == (tmp_path / "moved").as_uri()
    assert table["properties"] == {"gc.enabled": "false", "write.parquet.compression-codec": "zstd"}
    assert table["encryption-keys"] == [{"key-id": "k", "encrypted-key-metadata": "AA=="}]

    rest.update(
        *append(2, parent_snapshot_id=1),
        action("set-snapshot-ref", ref_name="tag", type="tag", snapshot_id=2, max_ref_age_ms=5),
        action("set-statistics", statistics=files[1]),
        *(action("set-partition-statistics", partition_statistics=file) for file in files),
    )
    named = rest.ok("GET", TABLES + "/t?snapshots=refs")["metadata"]
    assert [snapshot["snapshot-id"] for snapshot in named["snapshots"]] == [2]
    assert named["refs"]["tag"] == {"snapshot-id": 2, "type": "tag", "max-ref-age-ms": 5}
    table = rest.update(action("remove-snapshots", snapshot_ids=[1]))
    assert table["statistics"] == table["partition-statistics"] == files[1:]
    assert [entry["snapshot-id"] for entry in table["snapshot-log"]] == [2]

    table = rest.update(
        action("remove-snapshot-ref", ref_name="tag"),
        action("remove-statistics", snapshot_id=2),
        action("remove-partition-statistics", snapshot_id=2),
        action("remove-schemas", schema_ids=[0]),
        action("remove-partition-specs", spec_ids=[0]),
        action("remove-encryption-key", key_id="k"),
    )
    left = ("refs", "schemas", "partition-specs", "statistics", "partition-statistics", "encryption-keys")
    assert [len(table.get(key, [])) for key in left] == [1, 1, 1, 0, 0, 0]


def test_a_transaction_changes_all_its_tables_or_none(lake, rest):
    rest.create("t")
    rest.create("u")
    mark = action("set-properties", updates={"mark": "1"})
    stale = [{"type": "assert-current-schema-id", "current-schema-id": 7}]
    before = lake.files()
    for second, status in [(change(mark, requirements=stale, name="u"), "409"), (change(mark, name="v"), "404")]:
        both = {"table-changes": [change(mark, name="t"), second]}
        assert rest.refused("POST", "/transactions/commit", both).startswith(status)
    moves = [change(action("set-location", location="/absent/same"), name=name) for name in "tu"]
    assert "share the location" in rest.refused("POST", "/transactions/commit", {"table-changes": moves})
    assert lake.files() == before
    rest.ok("POST", "/transactions/commit", {"table-changes": [change(mark, name=name) for name in "tu"]})
    assert [lake.metadata(name)["properties"]["mark"] for name in "tu"] == ["1", "1"]


def test_a_streaming_table_takes_only_compactions(lake, rest):
    lake.sql(create())
    assert lake.run("ingest", "t", stdin=lines([1])).returncode == 0
    before = lake.metadata("t")
    head = before["current-snapshot-id"]
    for request in [
        ("POST", TABLES + "/t", change(*append(9, parent_snapshot_id=head))),
        ("POST", TABLES + "/t", change(*append(9, "side", "replace", parent_snapshot_id=head))),
        ("POST", TABLES + "/t", change(action("remove-properties", removals=["frazil.stream.revision"]))),
        ("POST", TABLES + "/t", change(action("remove-snapshot-ref", ref_name="main"))),
        ("POST", "/tables/rename", {"source": identifier("t"), "destination": identifier("u")}),
        ("DELETE", TABLES + "/t"),
        ("POST", "/namespaces/public/register", overwriting(lake.metadata_location("t"))),
    ]:
        assert re.match("403 .* is a streaming table", rest.refused(*request))
    assert rest.refused("POST", TABLES + "/t", change(*append(9, operation="replace"))).startswith("409")
    assert lake.metadata("t") == before
    assert rest.update(*append(9, operation="replace", parent_snapshot_id=head))["current-snapshot-id"] == 9


def test_a_bad_request_names_its_fault_and_changes_nothing(lake, rest, tmp_path):
    location = rest.create()["location"]
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("keep")
    (tmp_path / "former/data").mkdir(parents=True)
    (tmp_path / "former/data/anothers.parquet").touch()
    before = lake.files()

    def creating(**more):
        return "POST", TABLES, {"name": "u", "schema": SCHEMA} | more

    def updating(name, **members):
        return "POST", TABLES + "/t", change(action(name, **members))

    def registering(file, **more):
        return "POST", "/namespaces/public/register", {"name": "u", "metadata-location": str(file)} | more

    twins = {"type": "struct", "fields": [ID, ID | {"id": 2, "name": "ID"}]}
    for expected, request in [
        ("404 NoSuchTable", ("DELETE", TABLES + "/T?purgeRequested=true")),
        ("404 NoSuchTable", ("GET", "/namespaces/PUBLIC/tables/t")),
        ("404 NoSuchTable", ("POST", TABLES + "/T", change())),
        ("404 NoSuchTable", ("POST", TABLES + "/u/metrics", {"report-type": "scan-report"})),
        ("404 NoSuchNamespace", ("GET", "/namespaces/PUBLIC/tables")),
        ("404 NoSuchNamespace", ("GET", "/namespaces?parent=absent")),
        ("404 NotFound.*absent", registering(tmp_path / "absent")),
        ("400 .*not valid JSON", registering(tmp_path / "mine/notes.txt")),
        ("404 NotFound.*absent", registering(tmp_path / "absent", name="t", overwrite=True)),
        ("409 AlreadyExists", registering(tmp_path / "absent", name="T", overwrite=True)),
        ("409 AlreadyExists.*letter case", creating(name="T")),
        ("409 AlreadyExists", ("POST", TABLES + "/t", change(requirements=[{"type": "assert-create"}]))),
        ("400 .*not valid JSON", ("POST", TABLES, "{")),
        ("413 .*16 MiB", ("POST", TABLES, " " * (17 << 20))),
        ('400 .*"schema" is missing', ("POST", TABLES, {"name": "u"})),
        ("400 .*empty", creating(name="")),
        ("400 .*reserved", creating(name="t$files")),
        ("400 .*more than once", creating(schema=twins)),
        ("400 .*not absolute", creating(location="here")),
        ("403 .*among the files", creating(location=location + "/inner")),
        ("400 .*not empty", creating(location=str(tmp_path / "mine"))),
        ("400 .*not empty", updating("set-location", location=str(tmp_path / "mine"))),
        ("400 .*not empty", updating("set-location", location=str(tmp_path / "former"))),
        ("400 .*future", ("POST", TABLES + "/t", change(*append(1, timestamp_ms=10**15)))),
        ("400 .*Avro", ("POST", TABLES + "/t", change(*append(1, manifest_list=str(tmp_path / "mine/notes.txt"))))),
        ("403 .*server's own", updating("set-properties", updates={"write.data.path": str(lake.path)})),
        ("400 .*whole number", updating("set-properties", updates={"write.target-file-size-bytes": "big"})),
        ("400 .*unknown", updating("set-properties", updates={"frazil.stream.revision": "1"})),
        ("400 .*current schema", updating("remove-schemas", schema_ids=[0])),
        ("400 .*not an action", updating("explode")),
        ("400 .*not a requirement", ("POST", TABLES + "/t", change(requirements=[{"type": "assert-luck"}]))),
        ("400 .*purgeRequested", ("DELETE", TABLES + "/t?purgeRequested=maybe")),
        ("400 .*pageSize", ("GET", TABLES + "?pageSize=0")),
        ("400 .*pageToken", ("GET", TABLES + "?pageToken=zz")),
        ("400 ", ("GET", "/namespaces/%FF")),
        ("400 .*reserved", ("POST", "/namespaces", {"namespace": ["a"], "properties": {"frazil.x": ""}})),
        ("422 ", ("POST", "/namespaces/public/properties", {"updates": {"k": "v"}, "removals": ["k"]})),
        ("405 ", ("DELETE", "/config")),
    ]:
        assert re.match(expected, rest.refused(*request)), request
    assert lake.files() == before
    assert [rest.call("HEAD", f"{TABLES}/{name}")[0] for name in "tT"] == [204, 404]
    rest.ok("POST", TABLES + "/t/metrics", {"report-type": "scan-report"})
