"""`frazil spark` on a standalone cluster of two workers, with the tables on S3 and their catalog in PostgreSQL."""

from contextlib import ExitStack
from pathlib import Path

import pyspark
import pytest

from interop.loopback import HOST, free_ports, running
from interop.spark import JARS, JAVA_HOME
from seaweed import SECRET

QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SPARK = {"SPARK_HOME": str(Path(pyspark.__file__).parent), "JAVA_HOME": str(JAVA_HOME), "SPARK_LOCAL_IP": HOST}


@pytest.fixture
def cluster(tmp_path):
    """The master's URL. Its workers have no settings for S3, and keep their logs in the test's folder."""
    port, *pages = free_ports(4)
    url = f"spark://{HOST}:{port}"
    variables = SPARK | {"SPARK_SCALA_VERSION": "2.13", "AWS_EC2_METADATA_DISABLED": "true"}
    java = ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), JAVA_HOME / "bin/java"]
    java += [*QUICK_JVM.split(), "-Dspark.master.rest.enabled=false", "-cp", SPARK["SPARK_HOME"] + "/jars/*"]

    def daemon(name, page, *arguments):
        return [*java, f"org.apache.spark.deploy.{name}", "--host", HOST, "--webui-port", str(page), *arguments]

    with ExitStack() as stack:
        master = daemon("master.Master", pages[0], "--port", str(port))
        stack.enter_context(running(master, port, tmp_path / "master.log"))
        for page in pages[1:]:
            worker = daemon(
                "worker.Worker", page, "--cores", "1", "--memory", "1g", "-d", tmp_path / f"work{page}", url
            )
            stack.enter_context(running(worker, page, tmp_path / f"worker{page}.log"))
        yield url


@pytest.fixture
def spark_command(lake, tmp_path):
    """Runs `frazil spark` with Iceberg's jars, which come from the config file."""
    settings = {
        "spark.driver.extraJavaOptions": QUICK_JVM,
        "spark.driver.host": HOST,
        "spark.executor.extraJavaOptions": QUICK_JVM,
        "spark.sql.shuffle.partitions": 2,
        "spark.ui.enabled": "false",
    }
    config = tmp_path / "frazil.toml"  # beside the catalogs that a lake may have there
    jars = [str(jar) for jar in JARS.glob("iceberg-*.jar")]
    with config.open("a") as file:
        file.write(f"[spark]\njars = {jars}\nconf = {[f'{key}={value}' for key, value in settings.items()]}\n")
    lake.variables |= SPARK
    options = [] if "--config" in lake.options else ["--config", config]
    return lambda *arguments: lake.run("spark", *options, *arguments)


@pytest.mark.parametrize("lake", ["postgres"], indirect=True)
def test_a_script_and_a_compaction_run_on_two_workers(lake, cluster, spark_command, tmp_path):
    lake.sql("CREATE TABLE t (id bigint, place text); INSERT INTO t VALUES (-1, 'here')")
    script = tmp_path / "script.sql"
    script.write_bytes(
        """\ufeff-- it's saved as on Windows; with a mark
        CREATE TABLE places AS SELECT id, reflect('java.lang.System', 'getProperty', 'user.dir') AS place
          FROM range(0, 2, 1, 2);
        INSERT INTO t VALUES (9, '${HOME}; é')""".replace("\n", "\r\n").encode()
    )
    both = ("spark.cores.max=2", "spark.scheduler.minRegisteredResourcesRatio=1")
    both += ("spark.scheduler.maxRegisteredResourcesWaitingTime=300s",)
    done = spark_command("--master", cluster, "-f", script, *(f"--conf={setting}" for setting in both))
    assert done.returncode == 0, done.stderr
    assert lake.sql("SELECT count(*), count(DISTINCT place) FROM places") == [(2, 2)]
    expected = [(-1, "here"), (9, "${HOME}; é")]
    assert lake.sql("SELECT * FROM t ORDER BY id") == expected

    # The workers have logged their executors' command lines.
    logs = [file.read_text() for file in [*tmp_path.glob("*.log"), *tmp_path.glob("work*/*/*/stderr")]]
    seen = "".join([done.stdout, done.stderr, *logs])
    assert "Launch command" in seen
    assert SECRET not in seen and lake.database not in seen

    done = spark_command("--master", cluster, "--conf=spark.cores.max=1", "--optimize", "T")
    assert done.returncode == 0, done.stderr
    assert lake.sql('SELECT count(*) FROM "t$files"') == [(1,)]
    assert lake.sql("SELECT * FROM t ORDER BY id") == expected
    lake.check()


def test_statements_stop_at_the_first_error_on_the_embedded_catalog(lake, spark_command):
    statements = ["CREATE TABLE t AS SELECT 1 AS n -- a comment", "SELECT * FROM absent", "DROP TABLE t"]
    done = spark_command("--master", "local[1]", *(f"--command={statement}" for statement in statements))
    assert done.returncode == 1 and "absent" in done.stderr and "ERROR:" in done.stderr
    assert lake.sql("SELECT * FROM t") == [(1,)]


@pytest.mark.parametrize("lake", ["glue", "seaweed"], indirect=True)
def test_spark_creates_and_changes_tables_of_a_catalog_service(lake, spark_command):
    lake.sql("CREATE TABLE t AS SELECT 1 AS n")
    done = spark_command("--master=local[1]", "-c", "CREATE TABLE u AS SELECT n + 1 n FROM t; INSERT INTO t TABLE u")
    assert done.returncode == 0, done.stderr
    assert lake.sql("SELECT n FROM t ORDER BY n") == [(1,), (2,)]
    lake.check()
