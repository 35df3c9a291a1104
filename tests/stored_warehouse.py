"""Stores a small warehouse as this version writes it, for every later version to open.

Run it once for a release, and commit the archive. An archive that has been released is never made again.
"""

import fcntl
import shutil
import subprocess
import tarfile
from contextlib import contextmanager
from pathlib import Path

from crashes import SCHEMA, record
from harness import BINARY, Lake

ARCHIVES = Path(__file__).with_name("stored")
# Paths in Iceberg are absolute, so a warehouse opens only where it was made. Every Linux machine has this place.
HOME = Path("/tmp/frazil-stored")
LOG = HOME / "events.log"
DROPPED_FILES = 20  # more than a table's metadata remembers, so that it has pages in `_delivered`

SCRIPT = f"""
CREATE SCHEMA shop;
CREATE TABLE shop.orders (id int, placed date, amount decimal(7, 2)) PARTITIONED BY (month(placed));
INSERT INTO shop.orders VALUES (1, '2026-01-05', 10.50), (2, '2026-01-06', 20), (3, '2026-01-07', NULL), (4, '2026-02-01', 4);
ALTER TABLE shop.orders CREATE TAG opening;
DELETE FROM shop.orders WHERE id = 2;
ALTER TABLE shop.orders REPLACE PARTITION FIELD month(placed) WITH bucket(2, id);
ALTER TABLE shop.orders ALTER id TYPE bigint;
INSERT INTO shop.orders VALUES (5000000000, '2026-03-01', 5);
CREATE VIEW shop.takings AS SELECT count(*) AS orders, sum(nvl(amount, 0)) AS amount FROM shop.orders;

CREATE TABLE people (id int, name varchar DEFAULT 'nobody', facts super) TABLE PROPERTIES ('format-version' = '3');
INSERT INTO people VALUES (1, 'Ada', json_parse('{{"born": 1815}}')), (2, 'Bo', NULL), (3, 'Çelik', NULL), (4, 'Di', NULL);
ALTER TABLE people CREATE TAG opening;
ALTER TABLE people ADD tier int DEFAULT 7;
ALTER TABLE people ALTER tier SET DEFAULT 8;
DELETE FROM people WHERE id = 2;
UPDATE people SET tier = 1 WHERE id = 3;
ALTER TABLE people SET TABLE PROPERTIES ('history.expire.max-snapshot-age-ms' = '0');
VACUUM people;

CREATE STREAMING TABLE events JSON SCHEMA '{SCHEMA}' FROM '{LOG.as_uri()}' WITH (freshness = '100 ms');
"""


@contextmanager
def lake_at_home():
    """Waits for any other run on this machine to leave the place, and leaves it empty."""
    with HOME.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(HOME, ignore_errors=True)
        HOME.mkdir()
        try:
            yield Lake(HOME / "warehouse")
        finally:
            shutil.rmtree(HOME)


def log_records(path, numbers):
    with path.open("ab") as file:
        file.writelines(record(number) + b"\n" for number in numbers)
    return path


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    version = subprocess.run([BINARY, "--version"], check=True, capture_output=True, text=True).stdout.split()[1]
    with lake_at_home() as lake:
        lake.sql(SCRIPT)
        dropped = [log_records(HOME / f"dropped-{n}.ndjson", [n]) for n in range(DROPPED_FILES)]
        lake.run("ingest", "events", *dropped, log_records(LOG, range(DROPPED_FILES, 40))).check_returncode()
        log_records(LOG, range(40, 60))  # which the stream has yet to read
        lake.check()
        with tarfile.open(ARCHIVES / f"{version}.tar.xz", "x:xz") as archive:
            archive.add(HOME, ".", filter=without_owner)


if __name__ == "__main__":
    main()
