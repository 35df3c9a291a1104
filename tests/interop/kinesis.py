"""Stand-ins for AWS: moto for Kinesis and Glue, and kinesalite, which also ends shards that were split or merged."""

import hashlib
import sys
import time
import uuid
import zlib
from contextlib import contextmanager
from pathlib import Path

import boto3

from harness import DEPS
from interop.loopback import HOST, free_ports, running

PROGRAMS = Path(sys.prefix) / "bin"
REGION = "us-east-1"

# Its own command line listens on every address.
KINESALITE = """
const [folder, port, host] = process.argv.slice(1);
require(folder)({createStreamMs: 0, deleteStreamMs: 0, updateStreamMs: 0, shardLimit: 1000}).listen(port, host);
"""


class Aws:
    def __init__(self, port):
        self.endpoint = f"http://{HOST}:{port}"
        # What a process needs to reach it.
        self.environment = {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name=REGION)
        self.kinesis = session.client("kinesis", endpoint_url=self.endpoint)
        self.glue = session.client("glue", endpoint_url=self.endpoint)

    def create_stream(self, name, shards=1):
        """Its ARN."""
        self.kinesis.create_stream(StreamName=name, ShardCount=shards)
        return self.settled(name)["StreamARN"]

    def delete_stream(self, name):
        self.kinesis.delete_stream(StreamName=name)
        self.kinesis.get_waiter("stream_not_exists").wait(StreamName=name, WaiterConfig={"Delay": 0.05})
        # A stream is known by its creation time, which may count whole seconds.
        time.sleep(1)

    def settled(self, name):
        self.kinesis.get_waiter("stream_exists").wait(StreamName=name, WaiterConfig={"Delay": 0.05})
        return self.kinesis.describe_stream(StreamName=name)["StreamDescription"]

    def put(self, name, records):
        """Spreads the records over the open shards."""
        entries = [{"Data": record, "PartitionKey": str(number)} for number, record in enumerate(records)]
        for first in range(0, len(entries), 500):
            reply = self.kinesis.put_records(StreamName=name, Records=entries[first : first + 500])
            assert reply["FailedRecordCount"] == 0

    def split(self, name, shard):
        keys = next(each["HashKeyRange"] for each in self.settled(name)["Shards"] if each["ShardId"] == shard_id(shard))
        middle = (int(keys["StartingHashKey"]) + int(keys["EndingHashKey"])) // 2
        self.kinesis.split_shard(StreamName=name, ShardToSplit=shard_id(shard), NewStartingHashKey=str(middle))
        self.settled(name)

    def merge(self, name, shard, adjacent):
        self.kinesis.merge_shards(
            StreamName=name, ShardToMerge=shard_id(shard), AdjacentShardToMerge=shard_id(adjacent)
        )
        self.settled(name)

    def register(self, name, schema, data_format="JSON"):
        """The ARN of a new Glue schema in a registry of its own, and the id of its first version."""
        self.glue.create_registry(RegistryName=name)
        reply = self.glue.create_schema(
            RegistryId={"RegistryName": name},
            SchemaName=name,
            DataFormat=data_format,
            Compatibility="NONE",
            SchemaDefinition=schema,
        )
        return reply["SchemaArn"], reply["SchemaVersionId"]


@contextmanager
def start_moto(scratch):
    [port] = free_ports(1)
    with running([PROGRAMS / "moto_server", "--host", HOST, "--port", str(port)], port, scratch / "moto.log"):
        yield Aws(port)


@contextmanager
def start_kinesalite(scratch):
    [port] = free_ports(1)
    command = [PROGRAMS / "node", "-e", KINESALITE, DEPS / "kinesalite/node_modules/kinesalite", str(port), HOST]
    with running(command, port, scratch / "kinesalite.log"):
        yield Aws(port)


def shard_id(number):
    return f"shardId-{number:012}"


def protobuf_bytes(field, value):
    head, size = bytearray([field << 3 | 2]), len(value)
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + value


def aggregate(records):
    """One Kinesis record that holds all of these, as the Kinesis Producer Library packs them."""
    first_key = b"\x08\x00"
    message = protobuf_bytes(1, b"key") + b"".join(protobuf_bytes(3, first_key + protobuf_bytes(3, r)) for r in records)
    return b"\xf3\x89\x9a\xc2" + message + hashlib.md5(message).digest()


def glue_frame(version_id, record, compressed=False):
    """The record as the Glue Schema Registry's serializer writes it."""
    version = uuid.UUID(version_id).bytes
    return b"\x03\x05" + version + zlib.compress(record) if compressed else b"\x03\x00" + version + record
