"""The SQL scripts, the tests of transactions, and upkeep, on moto's Glue and on SeaweedFS's REST catalog."""

import re
from dataclasses import replace

import pytest

import streams
from harness import table_properties
from interop.catalog_services import InTurns, SeaweedCatalogLake
from sql.test_scripts import SCRIPTS, run_script
from system import test_concurrent_writers as writers
from system import test_transactions as transactions
from system import test_vacuum as vacuum

# SeaweedFS's table buckets take no Puffin files, so no row of a v3 table can be changed there.
VERSIONS = {"glue": 3, "seaweed": 2}
on_both = pytest.mark.parametrize(("lake", "version"), VERSIONS.items(), indirect=["lake"])

SCRIPTS_LEFT_OUT = {
    ("glue", "views"): "it keeps no views",
    ("seaweed", "views"): "it keeps no views",
    ("seaweed", "defaults.v3"): "it forgets the default values of columns",
    ("seaweed", "redshift_super.v3"): "it refuses the type variant",
    ("seaweed", "system_views.v3"): "it forgets default values, and has no room for external schemas",
}


def as_far_as_supported(steps, catalog):
    views, temp_tables = [], []
    for step in steps:
        # Neither commits to several tables at once, which is the last thing that a script tries.
        if "SET multi_table_transactions" in step.sql:
            return
        # Neither keeps views.
        views += re.findall(r"CREATE VIEW (\w+)", step.sql)
        if re.search(rf"\b({'|'.join(['VIEW', 'views', *views])})\b", " ".join([step.sql, *step.rows])):
            continue
        # Each is listed under a name of its own too.
        if step.sql.startswith("SHOW DATABASES"):
            continue
        # SeaweedFS cannot rename a table, so a copy stands in.
        temp_tables += re.findall(r"CREATE TEMP TABLE (\w+)", step.sql)
        renaming = re.fullmatch(r"ALTER TABLE (\w+) RENAME TO (\w+);\n", step.sql)
        if renaming and catalog == "seaweed" and renaming[1] not in temp_tables and "error" not in step.expected:
            yield replace(step, sql=renaming.expand(r"CREATE TABLE \2 AS SELECT * FROM \1;"), expected={})
            yield replace(step, sql=renaming.expand(r"DROP TABLE \1 PURGE;"), expected={})
        else:
            yield step


@pytest.mark.parametrize(
    ("lake", "catalog", "script"),
    [
        pytest.param(catalog, catalog, script, id=f"{catalog}-{script.stem}")
        for catalog in VERSIONS
        for script in SCRIPTS
        if (catalog, script.stem) not in SCRIPTS_LEFT_OUT
    ],
    indirect=["lake"],
)
def test_script(lake, server, catalog, script):
    version = 3 if script.name.endswith(".v3.sql") else VERSIONS[catalog]
    run_script(lake, server, script, version, lambda steps: as_far_as_supported(steps, catalog))


# Of test_transactions.py, only the cancelling of writers is left out: it writes to the embedded catalog's file.
@pytest.mark.parametrize("lake", VERSIONS, indirect=True)
def test_a_batch_from_psql(lake, server):
    lake.path += "/shop"  # a table bucket takes a table's files only in SCHEMA/TABLE
    transactions.test_a_batch_its_rollback_and_its_refusal_run_from_psql(lake, server)


@on_both
def test_rows_written_and_changed_in_one_transaction(lake, server, version):
    transactions.test_rows_written_and_changed_in_one_transaction_are_right_for_another_engine(lake, server, version)


@pytest.mark.parametrize("lake", VERSIONS, indirect=True)
def test_serializable(lake, server):
    transactions.test_serializable_depends_on_what_the_filters_let_through(lake, server)


@pytest.mark.parametrize("lake", VERSIONS, indirect=True)
def test_two_serializable_merges(lake, server):
    transactions.test_of_two_serializable_merges_of_one_key_into_different_partitions_one_fails(lake, server)


@on_both
def test_sixteen_writers(lake, server, version):
    writers.test_sixteen_writers_of_different_rows_in_one_file_see_no_error(lake, server, version)


@pytest.fixture
def seaweed_in_turns_lake(seaweed, tmp_path):
    with InTurns(seaweed.catalog) as proxy:
        yield SeaweedCatalogLake(seaweed, tmp_path, proxy.url)


@pytest.mark.parametrize(("lake", "version"), [("glue", 3), ("seaweed_in_turns", 2)], indirect=["lake"])
def test_transfers_in_several_processes(lake, version):
    writers.test_the_history_of_several_processes_is_that_of_their_acknowledged_commits(lake, version)


def test_upserts_in_several_processes_on_v3(glue_lake):
    writers.test_autocommit_statements_of_several_processes_on_one_row_all_land(glue_lake)


# On SeaweedFS's catalog VACUUM removes nothing, as the next test shows.
def test_a_transaction_whose_file_is_removed(glue_lake):
    vacuum.test_a_transaction_of_another_process_whose_file_is_removed_fails_whole(glue_lake)


@on_both
def test_optimize_and_vacuum_of_a_table_and_of_a_stream(lake, version):
    lake.sql(f"CREATE TABLE t (id int) {table_properties(version)}; {vacuum.HISTORY} {vacuum.FORGET}")
    lake.sql(streams.create(f"TABLE PROPERTIES ({vacuum.FORGETFUL})", name="s"))
    for number in (2, 3):
        assert lake.run("ingest", "s", stdin=streams.lines([number])).returncode == 0
    lake.sql("OPTIMIZE s")
    if isinstance(lake, SeaweedCatalogLake):
        before = lake.files()
        assert re.search("could not write .*/_cleanup/.*AccessDenied", lake.error("VACUUM"))
        assert lake.files() == before
    else:
        lake.sql("VACUUM")
        for metadata in map(lake.metadata, "ts"):
            assert (len(metadata["snapshots"]), len(lake.seaweed.list(f"{metadata['location']}/data"))) == (1, 1)
    for name in "ts":
        assert lake.sql(f'SELECT count(*) FROM "{name}$files"') == [(1,)] and streams.ids(lake, name) == [2, 3]
    lake.check()
