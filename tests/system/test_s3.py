"""Tables, imports and exports on S3, which SeaweedFS stands in for."""

import gzip
import io
from functools import partial
from uuid import uuid4

import pyarrow.parquet as pq
import pytest
from pyiceberg.table import StaticTable

from catalogs import first_times
from harness import table_properties
from proxies import Fault, HttpProxy, Reply, round_trips
from seaweed import BUCKET, KEY, SECRET
from server import Server


@pytest.fixture
def folder():
    return f"s3://{BUCKET}/{uuid4()}"


@pytest.fixture
def proxy(seaweed):
    with HttpProxy(seaweed.endpoint) as running:
        yield running


@pytest.fixture
def lake(local_lake, seaweed, proxy):
    """A local warehouse that reaches S3 through the proxy."""
    local_lake.variables |= seaweed.environment | {"AWS_ENDPOINT_URL": proxy.url}
    return local_lake


def refusal(status, code, more=""):
    return Reply(status, f"<Error><Code>{code}</Code><Message>No.</Message>{more}</Error>".encode())


def test_a_table_is_read_by_any_scheme_in_place_registered_and_by_another_engine(lake, seaweed, folder):
    folder += "/a b+c%20&é="
    lake.sql(f"""CREATE TABLE t (id int, p text) LOCATION '{folder.replace("s3:", "s3a:")}/' PARTITIONED BY (p)
        {table_properties(2)};
        INSERT INTO t VALUES (1, 'x/y'), (2, 'x/y'), (3, '?'); DELETE FROM t WHERE id = 2""")
    metadata = lake.metadata_location("t")
    assert metadata.startswith(f"{folder}/metadata/")
    assert lake.sql(f"""REGISTER TABLE u FROM '{metadata.replace("s3:", "s3n:")}'; SELECT sum(id) FROM u;
        SELECT sum(id) FROM iceberg_scan('{folder.replace("s3:", "s3a:")}')""") == [(4,), (4,)]
    assert "lies in or around" in lake.error(f"CREATE TABLE v (id int) LOCATION '{folder.replace('s3:', 's3n:')}/v'")
    lake.check()

    plain = folder.rpartition("/")[0] + "-plain"
    lake.sql(f"CREATE TABLE w LOCATION '{plain}' {table_properties(3)} AS FROM t; DELETE FROM w WHERE id = 1")
    theirs = StaticTable.from_metadata(lake.metadata_location("w"), seaweed.iceberg_properties)
    assert theirs.scan().to_arrow()["id"].to_pylist() == [3]


def test_a_large_file_goes_up_in_parts_and_only_what_a_query_needs_comes_down(lake, seaweed, proxy, folder):
    lake.sql(f"""CREATE TABLE t LOCATION '{folder}' TABLE PROPERTIES ('compression_type'='uncompressed') AS
        SELECT id, md5(id::text) || repeat('x', 2000) AS pad FROM range(10000) r(id)""")
    assert sum("partNumber" in request.path for request in proxy.take_requests()) == 3
    (file,) = seaweed.list(f"{folder}/data")
    assert pq.read_table(io.BytesIO(seaweed.read(file)))["id"].to_pylist() == list(range(10000))

    def ranges_read(query, rows):
        assert lake.sql(query) == rows
        return [request.headers["Range"] for request in proxy.take_requests() if request.path.endswith(".parquet")]

    assert len(ranges_read("SELECT sum(id) FROM t", [(49995000,)])) <= 3
    twice = "SELECT count(*) FROM t WHERE left(pad, 32) = md5(id::text);" * 2
    ranges = ranges_read(twice, [(10000,)] * 2)
    assert len(ranges) == len(set(ranges)) <= 10


def test_more_files_than_a_page_are_listed_and_removed(lake, seaweed, proxy, folder):
    lake.variables |= seaweed.environment
    lake.sql(f"CREATE TABLE t LOCATION '{folder}' PARTITIONED BY (id) AS SELECT id FROM range(1010) r(id)")
    lake.variables["AWS_ENDPOINT_URL"] = proxy.url
    assert lake.sql(f"SELECT count(DISTINCT file) FROM glob('{folder}/**/*.parquet')") == [(1010,)]
    proxy.take_requests()
    lake.sql("DROP TABLE t PURGE")
    assert [request.method for request in proxy.requests if request.method != "GET"] == ["POST", "POST"]
    assert seaweed.list(folder) == set()


def test_files_are_exported_and_loaded_again_in_every_format(lake, seaweed, folder):
    lake.sql("CREATE TABLE t AS SELECT id, 'row ' || id AS s FROM range(3000) r(id); CREATE TABLE u (LIKE t)")
    readers = {"a.parquet": "read_parquet", "b.csv": "read_csv", "c.json": "read_json", "d/e <&>.csv.gz": "read_csv"}
    script = "".join(
        f"COPY t TO '{folder}/{name}'; SELECT sum(id), max(s) FROM {reader}('{folder}/{name}');"
        for name, reader in readers.items()
    )
    assert lake.sql(script) == [(4498500, "row 999")] * 4
    assert seaweed.list(folder) == {f"{folder}/{name}" for name in readers}
    assert gzip.decompress(seaweed.read(f"{folder}/d/e <&>.csv.gz")) == seaweed.read(f"{folder}/b.csv")
    patterns = {"**": 4, "*": 3, "[ab].*": 2, "?/*.gz": 1, "**/*.csv*": 2, "b.csv": 1}
    load = "TRUNCATE u; COPY u FROM '{}/{}'; SELECT count(*), count(DISTINCT s) FROM u;"
    loaded = lake.sql("".join(load.format(folder, pattern) for pattern in patterns))
    assert loaded == [(3000 * files, 3000) for files in patterns.values()]
    assert "no file matches" in lake.error(f"COPY u FROM '{folder}/x*'")
    assert "names a folder" in lake.error(f"COPY t TO '{folder}/'")


def test_a_long_text_file_is_read_ahead_and_an_empty_one_is_no_error(lake, seaweed, folder):
    seaweed.write(f"{folder}/long.csv", b"".join(b"%d,%s\n" % (n, b"%d" % (n % 10) * 3000) for n in range(3000)))
    seaweed.write(f"{folder}/none.csv", b"")
    assert lake.sql(f"""CREATE TABLE t (n int, s text); COPY t FROM '{folder}/*';
        SELECT count(*), count(DISTINCT n) FILTER (s = repeat((n % 10)::text, 3000)) FROM t""") == [(3000, 3000)]


@pytest.mark.parametrize("name", ["f.parquet", "f.csv.gz"])
def test_a_server_sees_a_replaced_file_and_a_failed_export_leaves_the_old_one(lake, seaweed, folder, name):
    with Server(lake) as server, server.connect() as connection:
        for number in (1, 2):
            lake.sql(f"COPY (SELECT {number} AS n) TO '{folder}/{name}'")
            assert connection.execute(f"SELECT n FROM '{folder}/{name}'").fetchall() == [(number,)]
    failing = "SELECT CASE WHEN n < 200000 THEN n ELSE error('late') END AS n FROM range(200001) r(n)"
    assert "late" in lake.error(f"COPY ({failing}) TO '{folder}/{name}'")
    assert lake.sql(f"SELECT n FROM '{folder}/{name}'") == [(2,)]
    assert seaweed.list(folder) == {f"{folder}/{name}"}


def test_credentials_and_the_endpoint_may_come_from_files(lake, proxy, folder, tmp_path):
    (tmp_path / "credentials").write_text(f"[lake]\naws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n")
    (tmp_path / "frazil.toml").write_text(f'[aws]\ns3-endpoint = "{proxy.url}/"\nregion = "eu-west-1"\n')
    lake.variables = {"AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "credentials"), "AWS_PROFILE": "lake"}
    lake.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 1 AS id", "--config", tmp_path / "frazil.toml")
    assert all("/eu-west-1/s3/" in request.headers["Authorization"] for request in proxy.requests)
    lake.variables["AWS_ENDPOINT_URL_S3"] = proxy.url
    assert lake.sql("SELECT id FROM t") == [(1,)]


def test_what_is_wrong_is_named_and_no_secret_is(lake, proxy, folder):
    for location, cause in {
        "s3://absent/t": "NoSuchBucket",
        "s3://": "no bucket",
        f"s3://{BUCKET}/a/../b": ". or ..",
        "s3://a b/t": "letters, digits",
        f"s3a://{KEY}:hunter2@{BUCKET}/t": "cannot hold credentials",
        f"gs://{BUCKET}/t": "not supported",
    }.items():
        said = lake.error(f"CREATE TABLE t (id int) LOCATION '{location}'")
        assert cause in said and "hunter2" not in said.splitlines()[0], said
    create = f"CREATE TABLE t (id int) LOCATION '{folder}'"
    lake.variables["AWS_SECRET_ACCESS_KEY"] = "hunter2"
    assert "SignatureDoesNotMatch" in (said := lake.error(create)) and "hunter2" not in said
    lake.variables = {"AWS_ENDPOINT_URL": proxy.url}
    assert "no AWS credentials were found" in lake.error(create)
    lake.path = folder
    assert "--catalog postgresql://" in lake.error("SELECT 1")


def test_a_bucket_in_another_region_is_followed(lake, proxy, folder):
    moved = refusal(400, "AuthorizationHeaderMalformed", "<Region>eu-north-1</Region>")
    proxy.decide = lambda request: None if "/eu-north-1/" in request.headers["Authorization"] else moved
    assert lake.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 1 AS id; FROM t") == [(1,)]
    assert sum(request.fault is moved for request in proxy.requests) == 1


def test_a_store_without_conditional_writes_or_batch_deletes_still_serves(lake, seaweed, proxy, folder):
    lacking = refusal(501, "NotImplemented")
    proxy.decide = lambda request: lacking if "If-None-Match" in request.headers or "?delete" in request.path else None
    assert lake.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 1 AS id; FROM t; DROP TABLE t PURGE") == [(1,)]
    assert seaweed.list(folder) == set()


def not_deleted(**codes):
    errors = "".join(f"<Error><Key>{key}</Key><Code>{code}</Code></Error>" for key, code in codes.items())
    return Reply(200, f"<DeleteResult>{errors}</DeleteResult>".encode())


def test_a_batch_that_fails_in_part_is_sent_again_for_that_part(lake, seaweed, proxy, folder):
    lake.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 1 AS id")
    key = min(seaweed.list(folder)).removeprefix(f"s3://{BUCKET}/")
    proxy.decide = first_times(lambda request: "?delete" in request.path, not_deleted(**{key: "SlowDown"}))
    lake.sql("DROP TABLE t PURGE")
    again = proxy.requests[-1].body.decode()
    assert again.count("<Key>") == 1 and key in again


def test_an_upload_outlasts_an_error_under_status_200_and_a_slow_completion(lake, proxy, folder):
    def is_completion(request):
        return request.method == "POST" and "uploadId" in request.path

    failing = first_times(is_completion, Reply(200, b" \n<Error><Code>InternalError</Code></Error>"), Fault.STALL)

    def complete_slowly(request):
        if (fault := failing(request)) or not is_completion(request):
            return fault
        reply = proxy.forward(request)
        return Reply(reply.status, reply.body.replace(b"?>", b"?> \n ", 1), reply.headers, pause=11)

    proxy.decide = complete_slowly
    assert lake.sql(f"""CREATE TABLE t LOCATION '{folder}' TABLE PROPERTIES ('compression_type'='uncompressed') AS
        SELECT md5(id::text) || repeat('x', 2000) AS pad FROM range(5000) r(id); SELECT count(*) FROM t""") == [(5000,)]
    assert sum(map(is_completion, proxy.requests)) == 3


def test_throttling_is_waited_out_and_an_empty_page_ends_no_listing(lake, seaweed, proxy, folder):
    seaweed.write(f"{folder}/taken", b"")
    more = b"<IsTruncated>true</IsTruncated><NextContinuationToken>on</NextContinuationToken>"
    replies = first_times(
        lambda request: "list-type" in request.path,
        Reply(503, headers=(("Retry-After", "1"),)),
        refusal(400, "KMS.ThrottlingException"),
        Reply(200, b"<ListBucketResult>" + more + b"</ListBucketResult>"),
    )

    def decide(request):
        # The store has not issued the token. Its listing starts over if the signed request is the first one's.
        if "continuation-token=on" in request.path:
            return proxy.forward(proxy.requests[0])
        return replies(request)

    proxy.decide = decide
    assert "is not empty" in lake.error(f"CREATE TABLE t (id int) LOCATION '{folder}'")
    assert len(proxy.requests) == 4 and proxy.requests[1].began - proxy.requests[0].ended >= 1


def test_a_key_that_a_batch_could_not_delete_is_reported(lake, proxy, folder):
    lake.sql(f"CREATE TABLE t LOCATION '{folder}' AS SELECT 1 AS id")
    partly = not_deleted(busy="InternalError", kept="AccessDenied")
    proxy.decide = lambda request: partly if "?delete" in request.path else None
    assert f'could not remove "s3://{BUCKET}/kept"' in lake.error("DROP TABLE t PURGE")


def fewest_round_trips(proxy, attempts, limit):
    """A busy machine can make requests that were sent together look like a chain, but never the reverse."""
    for attempt in attempts:
        proxy.take_requests()
        attempt()
        if (trips := round_trips(proxy.take_requests())) <= limit:
            break
    return trips


def test_a_warm_commit_of_one_row_waits_on_at_most_four_round_trips(lake, proxy, folder, version):
    lake.sql(
        f"CREATE TABLE t LOCATION '{folder}' {table_properties(version)} AS SELECT id, 0 AS n FROM range(99) r(id)"
    )
    with Server(lake) as server, server.connect() as connection:
        connection.execute("UPDATE t SET n = 1 WHERE id = 0")
        proxy.delay = 0.1
        for statement in [
            "INSERT INTO t VALUES (100 + {}, 0)",
            "UPDATE t SET n = 1 WHERE id = 10 + {}",
            "DELETE FROM t WHERE id = 20 + {}",
            "BEGIN; INSERT INTO t VALUES (200 + {}, 0); COMMIT",
        ]:
            attempts = [partial(connection.execute, statement.format(n)) for n in range(5)]
            assert 2 <= fewest_round_trips(proxy, attempts, 4) <= 4, statement


def test_a_cold_scan_fetches_manifests_and_files_together(lake, proxy, folder):
    lake.sql(
        f"CREATE TABLE t (id int) LOCATION '{folder}';" + "".join(f"INSERT INTO t VALUES ({n});" for n in range(20))
    )
    proxy.delay = 0.1

    def scan():
        assert lake.sql("SELECT sum(id) FROM t", "--threads", 1) == [(190,)]
        assert len(proxy.requests) == 42

    assert fewest_round_trips(proxy, [scan] * 5, 8) <= 8
