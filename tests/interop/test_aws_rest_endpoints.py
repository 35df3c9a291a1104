"""The REST endpoints of S3 Tables and Glue. Frazil's own catalog stands in, behind a proxy with their ways."""

import json
from urllib.parse import quote

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from catalogs import CHANGES, KEPT, first_times, write_config
from harness import Lake
from proxies import Fault, HttpProxy, Reply, Request
from seaweed import KEY, SECRET
from server import Server

ARN = "arn:aws:s3tables:eu-west-1:111122223333:bucket/shop"


def signature_holds(request, service, region):
    """As AWS's own library signs it."""
    headers = {name.lower(): value for name, value in request.headers.items()}
    fields = dict(part.strip().split("=") for part in headers["authorization"].partition(" ")[2].split(","))
    signed = {name: headers[name] for name in fields["SignedHeaders"].split(";")}
    same = AWSRequest(request.method, f"http://{headers['host']}{request.path}", signed, request.body)
    same.context["timestamp"] = headers["x-amz-date"]
    signer = SigV4Auth(Credentials(KEY, SECRET), service, region)
    return signer.signature(signer.string_to_sign(same, signer.canonical_request(same)), same) == fields["Signature"]


def as_aws(service, warehouse, prefix, refuses):
    """For a proxy. Neither service stages a table or nests namespaces."""

    def decide(request):
        if not signature_holds(request, service, "eu-west-1"):
            return Reply(403, b'{"message": "the signature does not match"}')
        if request.path == f"/iceberg/v1/config?warehouse={quote(warehouse, safe='')}":
            return Reply(200, json.dumps({"defaults": {"prefix": prefix}, "overrides": {}}).encode())
        if b'"stage-create":true' in request.body or "parent=" in request.path or refuses(request):
            return Reply(400)
        request.path = request.path.replace(f"/iceberg/v1/{prefix}", "/v1")
        del request.headers["Authorization"]

    return decide


def keeps_files(request):
    return "purgeRequested=false" in request.path


def creates_table(request):
    return b'"stage-create":false' in request.body


as_s3_tables = as_aws("s3tables", ARN, quote(ARN, safe=""), keeps_files)


@pytest.fixture
def proxy(lake, tmp_path):
    with Server(lake, access={"locations": [tmp_path]}) as server, HttpProxy(server.http, as_s3_tables) as running:
        yield running


def signing_client(tmp_path, *options, **variables):
    client = Lake(tmp_path / "unused", *options)
    client.variables |= {"AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET} | variables
    return client


@pytest.fixture
def table_bucket(proxy, tmp_path):
    return signing_client(tmp_path, "--catalog", ARN, AWS_ENDPOINT_URL_S3TABLES=proxy.url)


def glue_client(proxy, tmp_path, warehouse):
    keys = {"uri": f"{proxy.url}/iceberg", "signing_name": "glue", "region": "eu-west-1", "warehouse": warehouse}
    return signing_client(tmp_path, "--catalog", "aws", *write_config(tmp_path / "glue.toml", aws=keys))


def test_a_table_bucket(lake, table_bucket):
    table_bucket.sql(CHANGES)
    assert table_bucket.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    assert "Add PURGE" in table_bucket.error("DROP TABLE s.kept")
    assert lake.metadata("s.kept")["properties"]["frazil.maintenance"] == "off"


def test_a_creation_whose_reply_is_lost_is_told_from_a_rivals(lake, proxy, table_bucket):
    lose = first_times(creates_table, Fault.BUSY, Fault.APPLIED_BUT_DROPPED, Fault.APPLIED_BUT_BUSY)
    proxy.decide = lambda request: as_s3_tables(request) or lose(request)
    table_bucket.sql("CREATE TABLE t PARTITIONED BY (bucket(2, id)) AS SELECT 1 AS id; CREATE TABLE u (id int)")
    assert lake.sql("SELECT id FROM t; SELECT count(*) FROM u") == [(1,), (0,)]

    rivals = ["CREATE TABLE v (other int)"]

    def lose_to_rival(request):
        if creates_table(request) and rivals:
            lake.sql(rivals.pop())
            return Fault.BUSY

    proxy.decide = lambda request: as_s3_tables(request) or lose_to_rival(request)
    assert "already exists" in table_bucket.error("CREATE TABLE v AS SELECT 1 AS id")
    assert lake.sql("SELECT count(other), count(*) FROM v") == [(0, 0)]


def test_glue_which_chooses_no_location_and_purges_nothing(lake, proxy, tmp_path):
    def refuses(request):
        return "purgeRequested=true" in request.path or (creates_table(request) and b'"location"' not in request.body)

    proxy.decide = as_aws("glue", "111122223333", "catalogs/111122223333", refuses)
    client = glue_client(proxy, tmp_path, "111122223333")
    assert "needs a LOCATION" in client.error("CREATE SCHEMA s; CREATE TABLE s.t (id int)")
    located = json.dumps({"updates": {"location": f"{tmp_path}/s"}}).encode()
    assert proxy.forward(Request("POST", "/v1/namespaces/s/properties", {}, located, 0)).status == 200
    client.sql(CHANGES.replace("CREATE SCHEMA s;", ""))
    assert client.sql("SELECT * FROM s.kept ORDER BY id") == KEPT
    assert lake.metadata("s.kept")["location"].startswith(f"file://{tmp_path}/s/copy-")


def test_a_table_bucket_through_glue(proxy, tmp_path):
    proxy.decide = as_aws("glue", "1:s3tablescatalog/shop", "catalogs/1:s3tablescatalog:shop", keeps_files)
    client = glue_client(proxy, tmp_path, "1:s3tablescatalog/shop")
    assert client.sql("CREATE TABLE t AS SELECT 1 AS id; SELECT id FROM t; DROP TABLE t PURGE") == [(1,)]
