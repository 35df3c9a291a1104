"""Warehouses on catalogs that are not Frazil's: SeaweedFS's REST catalog, and moto's Glue."""

import json
import random
from threading import Lock
from urllib.request import Request, urlopen
from uuid import uuid4

import boto3
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from pyiceberg.catalog.glue import GlueCatalog

from backends import S3Lake
from catalogs import write_config
from proxies import HttpProxy, Reply
from seaweed import KEY, REGION, SECRET


def aws_client(service, endpoint):
    session = boto3.Session(aws_access_key_id=KEY, aws_secret_access_key=SECRET, region_name=REGION)
    return session.client(service, endpoint_url=endpoint)


def new_table_bucket(seaweed):
    """The keys of the config file that name its catalog."""
    name = f"tables-{uuid4().hex}"
    aws_client("s3tables", seaweed.endpoint).create_table_bucket(name=name)
    return {"uri": seaweed.catalog, "prefix": name, "signing_name": "s3"}


class InTurns(HttpProxy):
    """Passes on one request at a time. SeaweedFS acknowledges two commits that arrive together, and keeps one."""

    def __init__(self, upstream):
        super().__init__(upstream)
        self.lock = Lock()

    def forward(self, request):
        with self.lock:
            return super().forward(request)


class SeaweedCatalogLake(S3Lake):
    def __init__(self, seaweed, folder, uri=None):
        keys = new_table_bucket(seaweed) | {"uri": uri or seaweed.catalog}
        options = write_config(folder / "frazil.toml", seaweed=keys)
        super().__init__(seaweed, "--catalog", "seaweed", *options, location=f"s3://{keys['prefix']}")
        self.namespaces = f"{keys['uri']}/v1/{keys['prefix']}/namespaces"

    def metadata_location(self, name):
        schema, _, table = name.rpartition(".")
        request = AWSRequest("GET", f"{self.namespaces}/{schema or 'public'}/tables/{table}")
        S3SigV4Auth(Credentials(KEY, SECRET), "s3", REGION).add_auth(request)
        with urlopen(Request(request.url, headers=dict(request.headers))) as reply:
            return json.load(reply)["metadata-location"]


def glue_action(request):
    return {name.lower(): value for name, value in request.headers.items()}["x-amz-target"].partition(".")[2]


class Glue(HttpProxy):
    """An empty catalog in an account of moto's. It adds the check of an update's version, which moto lacks."""

    def __init__(self, moto):
        super().__init__(moto.endpoint, self.serve)
        self.account = str(random.SystemRandom().randrange(10**11, 10**12))
        self.lock = Lock()
        self.client = aws_client("glue", self.url)

    def serve(self, request):
        request.headers["x-moto-account-id"] = self.account
        with self.lock:
            if glue_action(request) == "UpdateTable" and self.is_stale(request):
                return Reply(400, b'{"__type": "ConcurrentModificationException", "Message": "a newer version"}')
            return self.forward(request)

    def is_stale(self, request):
        update = json.loads(request.body)
        body = json.dumps({"DatabaseName": update["DatabaseName"], "Name": update["TableInput"]["Name"]}).encode()
        headers = {name.lower(): value for name, value in request.headers.items()}
        headers |= {"x-amz-target": "AWSGlue.GetTable", "content-length": str(len(body))}
        reply = self.forward(type(request)("POST", "/", headers, body, request.began))
        return reply.status == 200 and json.loads(reply.body)["Table"]["VersionId"] != update["VersionId"]


class GlueLake(S3Lake):
    def __init__(self, seaweed, glue):
        super().__init__(seaweed, "--catalog", "glue")
        self.glue = glue
        self.variables["AWS_ENDPOINT_URL_GLUE"] = glue.url

    def metadata_location(self, name):
        schema, _, table = name.rpartition(".")
        entry = self.glue.client.get_table(DatabaseName=schema or "public", Name=table)
        return entry["Table"]["Parameters"]["metadata_location"]

    def pyiceberg(self):
        return GlueCatalog("glue", client=self.glue.client, warehouse=self.path, **self.seaweed.iceberg_properties)
