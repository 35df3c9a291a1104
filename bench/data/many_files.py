"""A table whose manifests list many files. Only the one that the queries match exists, so it takes seconds to make."""

import json
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import fastavro

from bench.peers.frazil import table_properties
from harness import local_path
from manifests import current_snapshot

DAYS = 100  # each is a partition, and has a manifest
ROWS_IN_FILE = 1000
REAL_DAY = DAYS // 2
ID, DAY = 1, 2  # field ids

type Record = dict[str, Any]


class AvroTemplate:
    """Writes files like one that holds a single record."""

    def __init__(self, location: str) -> None:
        self.path: Path = local_path(location)
        with self.path.open("rb") as file:
            reader = fastavro.reader(file)
            (self.record,) = reader
        self.schema = reader.writer_schema
        self.header = {key: value for key, value in reader.metadata.items() if not key.startswith("avro.")}

    def write(self, path: Path, records: Iterable[Record]) -> None:
        with path.open("wb") as file:
            fastavro.writer(file, self.schema, records, codec="deflate", metadata=self.header)


def entry_like(real: Record, day: int, number: int) -> Record:
    def bounds(name: str, key: int) -> list[Record]:
        own = {ID: struct.pack("<q", key), DAY: struct.pack("<i", day)}
        return [bound | {"value": own.get(bound["key"], bound["value"])} for bound in real["data_file"][name]]

    file = {
        "file_path": real["data_file"]["file_path"].replace(".parquet", f"-{number}.parquet"),
        "partition": {"day": day},
        "lower_bounds": bounds("lower_bounds", number * ROWS_IN_FILE),
        "upper_bounds": bounds("upper_bounds", (number + 1) * ROWS_IN_FILE - 1),
    }
    return real | {"data_file": real["data_file"] | file}


def create(lake: Any, files: int) -> int:
    """Makes the table `t`, and returns an id that it really holds. Ids rise with the days."""
    in_day = files // DAYS
    real = REAL_DAY * in_day + in_day // 2
    lake.sql(
        f"""CREATE TABLE t (id bigint, day int, amount bigint, note varchar) PARTITIONED BY (day)
            {table_properties({"format-version": "2"})};
        INSERT INTO t SELECT id, {REAL_DAY}, id % 97, md5(id::varchar)
            FROM range({real * ROWS_IN_FILE}, {(real + 1) * ROWS_IN_FILE}) r(id)"""
    )
    metadata = lake.metadata("t")
    snapshot = current_snapshot(metadata)
    listing = AvroTemplate(snapshot["manifest-list"])
    manifest = AvroTemplate(listing.record["manifest_path"])

    def write_manifest(day: int) -> Record:
        path, bound = manifest.path.with_stem(f"day-{day}"), struct.pack("<i", day)
        numbers = range(day * in_day, (day + 1) * in_day)
        manifest.write(path, (manifest.record if n == real else entry_like(manifest.record, day, n) for n in numbers))
        return dict(
            listing.record,
            manifest_path=path.as_uri(),
            manifest_length=path.stat().st_size,
            added_files_count=in_day,
            added_rows_count=in_day * ROWS_IN_FILE,
            partitions=[listing.record["partitions"][0] | {"lower_bound": bound, "upper_bound": bound}],
        )

    listing.write(listing.path, map(write_manifest, range(DAYS)))
    for total in ("total-data-files", "total-records", "total-files-size"):
        snapshot["summary"][total] = str(int(snapshot["summary"][total]) * in_day * DAYS)
    local_path(lake.metadata_location("t")).write_text(json.dumps(metadata))
    return real * ROWS_IN_FILE + ROWS_IN_FILE // 2
