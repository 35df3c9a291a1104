"""A network client and the files of a Glue table on S3."""

import psycopg
import pytest

from catalogs import write_config
from harness import Lake
from seaweed import BUCKET
from server import Server


def test_a_glue_table_is_reached_only_by_name(seaweed, glue, tmp_path):
    lake = Lake(tmp_path / "warehouse", *write_config(tmp_path / "catalogs.toml", awsdatacatalog={"uri": "glue"}))
    lake.variables |= seaweed.environment | {"AWS_ENDPOINT_URL_GLUE": glue.url}
    folder = f"s3://{BUCKET}/{glue.account}"
    with Server(lake) as server, server.connect() as session:
        session.execute(f"UNLOAD ('SELECT 1') TO '{folder}/before_'")
        session.execute(
            "CREATE EXTERNAL SCHEMA s FROM DATA CATALOG DATABASE 'd' CREATE EXTERNAL DATABASE IF NOT EXISTS"
        )
        session.execute(f"CREATE TABLE s.t LOCATION '{folder}/t' AS SELECT 1 AS id")
        files = seaweed.list(f"{folder}/t")
        for statement in [
            f"UNLOAD ('SELECT 1') TO '{folder}/t/' CLEANPATH",
            f"SELECT * FROM read_parquet('{folder}/*/data/*.parquet')",
            f"SELECT * FROM iceberg_scan('{folder}/t')",
        ]:
            with pytest.raises(psycopg.errors.InsufficientPrivilege, match=r"awsdatacatalog\.d\.t"):
                session.execute(statement)
        session.execute(f"UNLOAD ('SELECT * FROM s.t') TO '{folder}/t2/after_'")
        assert seaweed.list(f"{folder}/t") == files
