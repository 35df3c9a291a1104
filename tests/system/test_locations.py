"""Where a table may lie, and what is said when two warehouses share one."""

from harness import Lake, local_path


def test_a_location_that_other_engines_would_cut_short_is_refused(tmp_path):
    lake = Lake(tmp_path / "ware#house")
    lake.sql(f"CREATE TABLE t (id int) LOCATION '{lake.path}/t'; CREATE VIEW v AS SELECT * FROM t")
    for statement in (
        f"CREATE TABLE u (id int) LOCATION '{tmp_path}/a#b'",
        f"CREATE TABLE u (id int) LOCATION '{lake.path}/a?b'",
        "CREATE TABLE u (id int) LOCATION 's3://bucket/a?b'",
        f"ALTER TABLE t SET TABLE PROPERTIES ('write.data.path'='{tmp_path}/a#b')",
    ):
        assert "holds # or ?" in lake.error(statement)


def test_a_table_that_cannot_be_read_keeps_its_folder_and_holds_up_no_other(lake, tmp_path):
    lake.sql(f"CREATE TABLE t (id int) LOCATION '{tmp_path}/t'")
    file = local_path(lake.metadata_location("t"))
    for damage in (lambda: file.write_text("damaged"), file.unlink):
        damage()
        assert 'that of table "public.t"' in lake.error(f"CREATE TABLE u (id int) LOCATION '{tmp_path}/t/data'")
        lake.sql(f"CREATE TABLE u (id int) LOCATION '{tmp_path}/u'; DROP TABLE u PURGE")


def test_registering_warns_of_the_first_warehouses_clean_up(lake, tmp_path):
    second = Lake(tmp_path / "second")
    lake.sql("CREATE TABLE t (id int); CREATE TABLE u (id int) TABLE PROPERTIES ('gc.enabled'='false')")
    for name, warns in (("t", True), ("u", False)):
        done = second.run("sql", "-c", f"REGISTER TABLE {name} FROM '{lake.metadata_location(name)}'")
        assert (done.returncode, "its clean-up will remove" in done.stderr) == (0, warns)
