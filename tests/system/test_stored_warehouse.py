"""A warehouse that an earlier version stored is read as it was left, and carried on. stored_warehouse.py made it."""

import tarfile
from decimal import Decimal

import pytest

from crashes import Records, status
from server import Server
from stored_warehouse import ARCHIVES, HOME, LOG, lake_at_home, log_records

ORDERS = "SELECT id, amount FROM shop.orders {} ORDER BY id;"
PEOPLE = "SELECT id, name, tier, facts.born::int, _row_id, _last_updated_sequence_number FROM people ORDER BY id;"


@pytest.fixture(params=sorted(archive.name for archive in ARCHIVES.iterdir()))
def lake(request):
    with lake_at_home() as lake:
        with tarfile.open(ARCHIVES / request.param) as archive:
            archive.extractall(HOME, filter="data")
        lake.check()
        yield lake
        lake.check()


def test_position_deletes_an_evolved_table_and_a_view(lake):
    first = [(1, Decimal("10.50")), (2, 20), (3, None), (4, 4)]
    assert lake.sql(ORDERS.format("AS OF VERSION 'opening'")) == first
    assert lake.sql(ORDERS.format("")) == [first[0], *first[2:], (5000000000, 5)]
    assert lake.sql("SELECT * FROM shop.takings") == [(4, Decimal("19.50"))]

    after = lake.sql("""UPDATE shop.orders SET amount = 3 WHERE id = 3; OPTIMIZE shop.orders; VACUUM shop.orders;
        CREATE OR REPLACE VIEW shop.takings AS SELECT sum(amount) FROM shop.orders; SELECT * FROM shop.takings""")
    assert after[-1] == (Decimal("22.50"),)


def test_vectors_defaults_lineage_and_an_unfinished_clean_up(lake):
    stored = [(1, "Ada", 7, 1815, 0, 1), (3, "Çelik", 1, None, 2, 3), (4, "Di", 7, None, 3, 1)]
    assert lake.sql(PEOPLE) == stored
    changes = lake.sql("SELECT id, _change_type FROM table_changes('people', 'opening') ORDER BY 1, 2")
    assert changes == [(2, "DELETE"), (3, "UPDATE_AFTER"), (3, "UPDATE_BEFORE")]

    files = lake.files()
    lake.sql("ALTER TABLE people SET TABLE PROPERTIES ('frazil.unreferenced-file-age' = '0 seconds'); VACUUM people")
    assert {path.suffix for path in files - lake.files()} >= {".puffin", ".avro"}
    lake.sql("DELETE FROM people WHERE id = 4; INSERT INTO people (id) VALUES (5); OPTIMIZE people")
    *old, new = lake.sql(PEOPLE)
    assert old == stored[:2] and new[:3] == (5, "nobody", 8) and new[4] > 3


def test_a_stream_goes_on_from_where_it_was(lake):
    records = Records()
    records.take(40)
    records.assert_each_is_there_once(lake)
    assert status(lake)["dead_letters"] == 3

    lake.run("ingest", "events", *HOME.glob("dropped-*")).check_returncode()
    records.take(30)
    log_records(LOG, range(60, 70))
    with Server(lake):
        records.wait_for_delivery(lake)
    records.assert_each_is_there_once(lake)
