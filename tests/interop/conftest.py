import pytest

from interop.catalog_services import Glue, GlueLake, SeaweedCatalogLake
from interop.kafka import start_kafka
from interop.kinesis import start_kinesalite, start_moto
from interop.registry import start_registry
from interop.spark import Spark, start_spark


@pytest.fixture(scope="session")
def spark_session(tmp_path_factory):
    session = start_spark(tmp_path_factory.mktemp("spark"))
    yield session
    session.stop()


@pytest.fixture
def spark(spark_session, lake):
    return Spark(spark_session, lake)


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    with start_kafka(tmp_path_factory.mktemp("kafka")) as running:
        yield running


@pytest.fixture(scope="session")
def moto(tmp_path_factory):
    with start_moto(tmp_path_factory.mktemp("moto")) as running:
        yield running


@pytest.fixture
def glue(moto):
    with Glue(moto) as running:
        yield running


@pytest.fixture
def glue_lake(seaweed, glue):
    return GlueLake(seaweed, glue)


@pytest.fixture
def seaweed_lake(seaweed, tmp_path):
    return SeaweedCatalogLake(seaweed, tmp_path)


@pytest.fixture(scope="session")
def kinesalite(tmp_path_factory):
    with start_kinesalite(tmp_path_factory.mktemp("kinesalite")) as running:
        yield running


@pytest.fixture
def registry():
    with start_registry() as running:
        yield running
