"""The replies that Kinesis and a schema registry document, and that their emulators never give."""

import base64
import json
import threading
import time
import uuid
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest

from crashes import SCHEMA, Records, create_stream, record, status
from harness import eventually
from interop.registry import guid_prefix, id_prefix, start_registry
from server import Server

SOURCE = "kinesis://events"
EMPTY = "an empty reply"


class Kinesis(ThreadingHTTPServer):
    """One stream, which lists one shard a page, gives three records a call, and no arrival times."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.shards = {}
        self.faults = defaultdict(list)  # for each action, what its next calls get
        self.calls = []  # action, time and fault

    def add_shard(self, name, records, **listed):
        self.shards[name] = {"records": records, "oldest": 0, "closed": False, "listed": {"ShardId": name} | listed}
        return self.shards[name]

    def answer(self, action, request):
        fault = self.faults[action].pop(0) if self.faults[action] else None
        self.calls.append((action, time.monotonic(), fault))
        if fault == EMPTY:
            return 200, {"Records": [], "NextShardIterator": request.get("ShardIterator"), "MillisBehindLatest": 0}
        if fault:
            return 500 if fault.startswith("Internal") else 400, {"__type": fault, "message": "as the test asked"}
        return 200, getattr(self, action)(**request)

    def DescribeStreamSummary(self, StreamName):
        return {"StreamDescriptionSummary": {"StreamCreationTimestamp": 1.7e9, "RetentionPeriodHours": 24}}

    def ListShards(self, StreamName=None, NextToken=None):
        assert not (StreamName and NextToken)
        if not NextToken:
            return {"Shards": [], "NextToken": "0"}
        shard = list(self.shards.values())[int(NextToken)]
        more = {"NextToken": str(int(NextToken) + 1)} if int(NextToken) + 1 < len(self.shards) else {}
        return {"Shards": [shard["listed"]]} | more

    def GetShardIterator(self, StreamName, ShardId, ShardIteratorType, StartingSequenceNumber="0"):
        assert ShardIteratorType in ("TRIM_HORIZON", "AT_SEQUENCE_NUMBER")
        return {"ShardIterator": f"{ShardId}/{int(StartingSequenceNumber) % 10**128}"}

    def GetRecords(self, ShardIterator):
        name, place = ShardIterator.split("/")
        shard = self.shards[name]
        first = max(int(place), shard["oldest"])
        records = [
            {"SequenceNumber": str(10**128 + number), "Data": base64.b64encode(data).decode()}
            for number, data in enumerate(shard["records"][first : first + 3], first)
        ]
        end = first + len(records)
        is_last = end == len(shard["records"])
        following = None if is_last and shard["closed"] else f"{name}/{end}"
        return {"Records": records, "NextShardIterator": following, "MillisBehindLatest": 0 if is_last else 1000}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        code, reply = self.server.answer(self.headers["X-Amz-Target"].split(".")[1], request)
        self.send_response(code)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def kinesis(lake):
    with Kinesis() as service:
        threading.Thread(target=service.serve_forever, args=[0.02]).start()
        lake.variables = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{service.server_port}",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
        }
        yield service
        service.shutdown()


def test_expiry_throttling_empty_replies_and_a_split_lose_and_repeat_nothing(lake, kinesis):
    records = Records()
    parent = kinesis.add_shard("b", records.take(7))
    create_stream(lake, SOURCE)
    throttled = "ProvisionedThroughputExceededException"
    kinesis.faults["GetRecords"] = [EMPTY, None, "ExpiredIteratorException", EMPTY, EMPTY, throttled, None]
    kinesis.faults["GetRecords"] += ["InternalFailureException", "KMSThrottlingException"]
    kinesis.faults["GetShardIterator"] = [throttled]
    kinesis.faults["ListShards"] = ["LimitExceededException", None, "ExpiredNextTokenException"]
    with Server(lake):
        records.wait_for_delivery(lake)
        reads = [call for call in kinesis.calls if call[0] == "GetRecords"]
        assert all(then - now >= 1 for (_, now, fault), (_, then, _) in pairwise(reads) if fault == throttled)

        # The whole account shares the allowance of this call, and an open shard needs none of it.
        kinesis.faults["DescribeStreamSummary"] = ["LimitExceededException"] * 10_000
        eventually(lambda: len(kinesis.faults["DescribeStreamSummary"]) < 10_000)
        parent["records"] += records.take(2)
        records.wait_for_delivery(lake)
        kinesis.faults["DescribeStreamSummary"] = []

        kinesis.faults["ListShards"] = [EMPTY]
        parent["records"] += records.take(4)
        kinesis.add_shard("a", records.take(2), ParentShardId="b")
        kinesis.add_shard("c", [], ParentShardId="b")
        parent["closed"] = True
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)
    assert not status(lake)["gaps"]


def test_a_trimmed_shard_stops_the_stream(lake, kinesis):
    records = Records()
    shard = kinesis.add_shard("a", records.take(2))
    create_stream(lake, SOURCE)
    with Server(lake):
        records.wait_for_delivery(lake)
        shard["oldest"] = 4
        shard["records"] += [b"lost", b"lost"]
        kinesis.faults["GetRecords"] = ["ExpiredIteratorException"]
        eventually(lambda: status(lake)["state"] == "stopped")
    assert "is gone" in status(lake)["last_error"]
    records.assert_each_is_there_once(lake)


def test_resuming_moves_a_trimmed_shard_that_is_empty(lake, kinesis):
    records = Records()
    shard = kinesis.add_shard("a", records.take(2))
    create_stream(lake, SOURCE)
    with Server(lake):
        records.wait_for_delivery(lake)
        shard["oldest"] = 2
        kinesis.faults["GetRecords"] = ["ExpiredIteratorException"]
        eventually(lambda: status(lake)["state"] == "stopped")
        lake.sql("ALTER STREAMING TABLE events RESUME FROM 'earliest'")
        assert "is gone" in status(lake)["gaps"]
        shard["records"] += records.take(2)
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)


def test_a_registry_may_page_its_lists_and_ask_for_a_pause(lake, kinesis):
    records = Records()
    with start_registry() as registry:
        shared = [registry.register(f"other{number}", SCHEMA) for number in range(5)]
        shared.append(registry.register("events", SCHEMA))
        for version in shared:
            version["id"] = 1
        foreign = registry.register("foreign", SCHEMA)
        framed = [id_prefix(shared[0]) + each for each in records.take(2)]
        kinesis.add_shard("a", [*framed, id_prefix(foreign) + b"{}"])
        create_stream(lake, SOURCE, schema=registry.subject_url("events"))
        registry.requests.clear()
        registry.outage = 429
        with Server(lake):
            eventually(lambda: registry.requests)
            eventually(lambda: "429" in (status(lake)["last_error"] or ""))
            registry.outage = None
            eventually(lambda: status(lake)["rows"] == 2)
    assert registry.requests[1][0] - registry.requests[0][0] >= 2
    assert lake.sql("SELECT error_code FROM events_dead_letters") == [("INVALID_SCHEMA",)]


def test_a_guid_prefix_must_name_a_version_of_the_subject(lake, kinesis):
    with start_registry() as registry:
        old, foreign, new = (registry.register(subject, SCHEMA) for subject in ("events", "foreign", "events"))
        unknown = {"guid": str(uuid.uuid4())}
        kinesis.add_shard("a", [guid_prefix(each) + record(n) for n, each in enumerate([old, new, foreign, unknown])])
        create_stream(lake, SOURCE, schema=registry.subject_url("events"))
        with Server(lake):
            eventually(lambda: status(lake)["dead_letters"] >= 2)
    assert lake.sql("SELECT id FROM events ORDER BY id") == [(0,), (1,)]
    assert lake.sql("SELECT error_code, error_message FROM events_dead_letters ORDER BY error_message") == [
        ("INVALID_SCHEMA", f'schema {foreign["guid"]} is no version of subject "events"'),
        ("INVALID_SCHEMA", f"the registry has no schema {unknown['guid']}"),
    ]


def test_a_guid_of_another_context_is_refused_though_its_number_is_the_subjects(lake, kinesis):
    with start_registry() as registry:
        own, foreign = registry.register("events", SCHEMA), registry.register(":.other:events", SCHEMA)
        foreign["id"] = own["id"]
        kinesis.add_shard("a", [guid_prefix(foreign) + record(0), guid_prefix(own) + record(1)])
        create_stream(lake, SOURCE, schema=registry.subject_url("events"))
        with Server(lake):
            eventually(lambda: status(lake)["rows"] >= 1)
    assert lake.sql("SELECT id FROM events") == [(1,)]
    assert lake.sql("SELECT error_code FROM events_dead_letters") == [("INVALID_SCHEMA",)]


def test_a_subject_may_be_named_through_its_context(lake, kinesis):
    with start_registry() as registry:
        own, foreign = registry.register(":.prod:events", SCHEMA), registry.register("other", SCHEMA)
        prefixes = [id_prefix(own), guid_prefix(own), id_prefix(foreign)]
        kinesis.add_shard("a", [prefix + record(n) for n, prefix in enumerate(prefixes)])
        create_stream(lake, SOURCE, schema=f"{registry.url}/contexts/.prod/subjects/events")
        with Server(lake):
            eventually(lambda: status(lake)["dead_letters"] >= 1)
    assert lake.sql("SELECT id FROM events ORDER BY id") == [(0,), (1,)]
    assert lake.sql("SELECT error_code FROM events_dead_letters") == [("INVALID_SCHEMA",)]
