"""Every record of a Kinesis stream or a Kafka topic is delivered once, whatever is killed, changed or compacted."""

import uuid

import pytest

from crashes import SCHEMA, Fleet, Records, create_stream, record, status, survive_kills, under_load
from harness import ENVIRONMENT, eventually
from interop.kinesis import aggregate, glue_frame
from interop.registry import guid_prefix, id_prefix
from server import Server


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.fixture
def records():
    return Records()


def reach(aws, monkeypatch):
    for key, value in aws.environment.items():
        monkeypatch.setitem(ENVIRONMENT, key, value)


def test_kinesis_with_kills_and_a_stream_made_anew(lake, moto, name, records, monkeypatch):
    reach(moto, monkeypatch)
    create_stream(lake, moto.create_stream(name, shards=3))
    survive_kills(lake, records, lambda: moto.put(name, records.take(5)), seed=3, kills=4)
    with Server(lake):
        moto.delete_stream(name)
        moto.create_stream(name, shards=2)
        moto.put(name, records.take(10))
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)


def test_kinesis_with_kills_aggregates_a_split_and_a_merge(lake, kinesalite, name, records, monkeypatch):
    reach(kinesalite, monkeypatch)
    kinesalite.create_stream(name, shards=2)
    create_stream(lake, f"kinesis://{name}")

    def produce():
        kinesalite.put(name, [*records.take(5), aggregate(records.take(10)), aggregate(records.take(3))])

    def reshard():
        kinesalite.split(name, 0)
        kinesalite.merge(name, 3, 1)

    survive_kills(lake, records, produce, seed=4, midway=reshard)


def test_kafka_with_kills_more_partitions_and_a_topic_made_anew(lake, kafka, name, records):
    create_stream(lake, kafka.create_topic(name, partitions=3))

    def produce():
        kafka.put(name, records.take(200))

    survive_kills(lake, records, produce, seed=5, midway=lambda: kafka.grow_topic(name, 4))
    kafka.delete_topic(name)
    kafka.create_topic(name)
    kafka.put(name, records.take(10))
    with Server(lake):
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)
    assert "made anew" in status(lake)["gaps"]


def test_only_committed_kafka_transactions_are_delivered(lake, kafka, name, records):
    create_stream(lake, kafka.create_topic(name))
    producer = kafka.producer({"transactional.id": name, "compression.type": "zstd"})
    producer.init_transactions(60)

    def begin_with(values):
        producer.begin_transaction()
        for value in values:
            producer.produce(name, value, b"key")
        assert producer.flush(60) == 0

    with Server(lake):
        begin_with([*records.take(5), None])
        producer.commit_transaction(60)
        begin_with([b"aborted"] * 5)
        records.wait_for_delivery(lake)
    # These wait behind the open transaction, and the next server starts within it.
    kafka.put(name, records.take(5))
    with Server(lake):
        producer.abort_transaction(60)
        begin_with(records.take(5))
        producer.commit_transaction(60)
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)


def test_a_trimmed_partition_stops_the_stream_and_resuming_repeats_nothing(lake, kafka, name, records):
    source = kafka.create_topic(name, partitions=2)
    kafka.put(name, [b"before the start"], partition=0)
    create_stream(lake, source, options="freshness = '100 ms', start = 'latest'")
    kafka.put(name, records.take(10), partition=1)
    with Server(lake):
        records.wait_for_delivery(lake)
        lake.sql("ALTER STREAMING TABLE events PAUSE")
    kafka.put(name, lost := records.take(5), partition=0)
    kafka.put(name, records.take(5), partition=0)
    kafka.trim(name, 0, before=6)
    records.lose(lost)
    lake.sql("ALTER STREAMING TABLE events RESUME")
    with Server(lake):
        eventually(lambda: status(lake)["state"] == "stopped")
        assert "offsets 1 to 5 were trimmed" in status(lake)["last_error"]
        assert "RESUME FROM" in lake.error("ALTER STREAMING TABLE events RESUME")
        lake.sql("ALTER STREAMING TABLE events RESUME FROM 'earliest'")
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)
    assert "offsets 1 to 5" in status(lake)["gaps"]


def test_an_outage_of_the_registry_is_shown_and_makes_no_dead_letters(lake, kafka, registry, name):
    version = registry.register("events", SCHEMA)
    create_stream(lake, kafka.create_topic(name), schema=registry.subject_url("events"))
    registry.outage = 503
    kafka.put(name, [id_prefix(version) + b'{"id": 1, "ts": "2026-10-06T00:00:00Z"}'])
    with Server(lake):
        eventually(lambda: status(lake)["state"] == "retrying")
        assert "503" in status(lake)["last_error"]
        registry.outage = None
        eventually(lambda: status(lake)["state"] == "running")
    assert lake.sql("SELECT id FROM events; SELECT count(*) FROM events_dead_letters") == [(1,), (0,)]


def test_a_kafka_header_names_the_schema_of_its_own_record(lake, kafka, registry, name):
    own, foreign = registry.register("events", SCHEMA), registry.register("foreign", SCHEMA)
    create_stream(lake, kafka.create_topic(name), schema=registry.subject_url("events"))
    kafka.put(name, [record(0)], headers={"__key_schema_id": guid_prefix(foreign)})
    for number, header in [(1, guid_prefix(own)), (2, guid_prefix(foreign)), (4, guid_prefix(own)[:-1])]:
        kafka.put(name, [record(number)], headers={"__value_schema_id": header})
    kafka.put(name, [id_prefix(own) + record(5)])
    with Server(lake):
        eventually(lambda: status(lake)["rows"] >= 3)
    assert lake.sql("SELECT id FROM events ORDER BY id") == [(0,), (1,), (5,)]
    assert lake.sql("SELECT error_code, lower(hex(payload)) FROM events_dead_letters ORDER BY error_code") == [
        ("DESERIALIZATION_ERROR", record(4).hex()),
        ("INVALID_SCHEMA", (guid_prefix(foreign) + record(2)).hex()),
    ]
    lake.sql("ALTER STREAMING TABLE events REPLAY DEAD LETTERS")
    assert lake.sql("SELECT id FROM events ORDER BY id") == [(0,), (1,), (4,), (5,)]


@pytest.mark.parametrize("by_version_id", [False, True])
def test_glue_frames_must_name_a_version_of_the_schema(lake, moto, name, monkeypatch, by_version_id):
    reach(moto, monkeypatch)
    (arn, own), (foreign_arn, foreign) = moto.register(name, SCHEMA), moto.register(f"other{name}", SCHEMA)
    unknown = str(uuid.uuid4())
    schema = arn.replace(f"schema/{name}/{name}", f"schemaVersion/{own}") if by_version_id else arn
    create_stream(lake, moto.create_stream(name), schema=schema)
    moto.put(name, [glue_frame(own, record(0)), glue_frame(own, record(1), compressed=True), record(2)])
    moto.put(name, [glue_frame(foreign, record(4)), glue_frame(unknown, record(5), compressed=True)])
    with Server(lake):
        eventually(lambda: status(lake)["dead_letters"] >= 2)
    assert lake.sql("SELECT id FROM events ORDER BY id") == [(0,), (1,), (2,)]
    assert lake.sql("SELECT error_code, error_message FROM events_dead_letters ORDER BY error_message") == [
        ("INVALID_SCHEMA", f"schema version {foreign} belongs to {foreign_arn}"),
        ("INVALID_SCHEMA", f"the registry has no schema version {unknown}"),
    ]


def test_spark_compacts_and_expires_in_mid_stream(lake, kafka, spark, name, records):
    create_stream(lake, kafka.create_topic(name, partitions=2), options="freshness = '1 second'")
    lake.sql("ALTER STREAMING TABLE events SET TABLE PROPERTIES ('commit.retry.num-retries'='50')")

    def maintain():
        [(rewritten, *_)] = spark.sql(
            "CALL frazil.system.rewrite_data_files(table => 'public.events', options => map('rewrite-all', 'true'))"
        )
        spark.sql(
            """CALL frazil.system.expire_snapshots(
                table => 'public.events', older_than => TIMESTAMP '2999-01-01 00:00:00', retain_last => 1)"""
        )
        assert rewritten > 0

    def produce():
        kafka.put(name, records.take(50))

    with Fleet(lake, seed=6) as fleet, under_load(produce):
        fleet.kill_at_random(2)
        maintain()
    # With no server running, the only snapshot that is left is Spark's own.
    maintain()
    assert [snapshot["summary"]["operation"] for snapshot in lake.metadata("events")["snapshots"]] == ["replace"]
    survive_kills(lake, records, produce, seed=7, kills=1)
    assert spark.sql("SELECT count(*) FROM events") == lake.sql("SELECT count(*) FROM events")
