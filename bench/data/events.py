"""A click stream as JSON records of about 200 bytes, with nested values."""

import json
from decimal import Decimal
from pathlib import Path

from bench.answers import Rows
from bench.data import generated
from bench.peers.duckdb import DuckDb
from bench.peers.frazil import table_properties

TEXT = {"type": "string"}
FIELDS = {
    "id": ({"type": "integer"}, "BIGINT"),
    "ts": (TEXT | {"format": "date-time"}, "TIMESTAMPTZ"),
    "visitor": ({"type": "integer"}, "BIGINT"),
    "page": (TEXT, "VARCHAR"),
    "price": ({"type": "number", "multipleOf": 0.01}, "DECIMAL(38,2)"),
    "device": (
        {"type": "object", "properties": {"os": TEXT, "touch": {"type": "boolean"}}},
        "STRUCT(os TEXT, touch BOOLEAN)",
    ),
    "tags": ({"type": "array", "items": TEXT}, "VARCHAR[]"),
}
SCHEMA = json.dumps({"type": "object", "properties": {name: field[0] for name, field in FIELDS.items()}})
SQL_TYPES = {name: field[1] for name, field in FIELDS.items()}
TOTALS = "SELECT count(*), sum(id), sum(price), count(ts), count(device.os), count(tags) FROM {}"
PRICES = 49_999


def file(data: Path, count: int, hours: int) -> Path:
    """Neighbours lie in different hours, which is the hard case for a partitioned writer."""
    records = f"""SELECT id,
            strftime(TIMESTAMP '2026-01-01' + to_seconds(id % {hours} * 3600 + bits % 3600), '%Y-%m-%dT%H:%M:%SZ') AS ts,
            bits >> 39 AS visitor, printf('/catalog/%d/item/%016x', bits % 997, bits) AS page,
            id * 7919 % {PRICES} / 100 AS price, {{os: 'system ' || bits % 7, touch: bits % 3 > 0}} AS device,
            ['campaign ' || bits % 53, 'region ' || bits % 11] AS tags
        FROM (SELECT id, (hash(id) >> 1)::BIGINT AS bits FROM range({count}) r(id))"""

    def fill(folder: Path) -> None:
        DuckDb(folder).rows(f"COPY ({records}) TO '{folder}/events.ndjson' (FORMAT json)")

    return generated(data / f"events-{count}-{hours}", fill) / "events.ndjson"


def totals(count: int) -> Rows:
    cents = sum(number * 7919 % PRICES for number in range(count))
    return [(count, count * (count - 1) // 2, Decimal(cents).scaleb(-2), count, count, count)]


def create_stream(clauses: str = "") -> str:
    return f"CREATE STREAMING TABLE t JSON SCHEMA '{SCHEMA}' {table_properties()} {clauses}"
