"""COPY FROM and COPY TO: no row is skipped or misread, and an error gives its place."""

import gzip
from decimal import Decimal

import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import table_properties

CLEAN = "id,name,price,day\n1,Zoë,1.50,2024-01-02\n2,,,\n"
ROWS = [(1, "Zoë", Decimal("1.50"), "2024-01-02", 7), (2, None, None, None, 7)]


class Loader:
    """A table, and a folder of files to load into it."""

    def __init__(self, lake, folder):
        self.lake, self.folder = lake, folder
        columns = "id int NOT NULL, name varchar, price decimal(30,2), day date, tier int DEFAULT 7"
        lake.sql(f"CREATE TABLE t ({columns}) {table_properties(3)}")

    def put(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def load(self, name, options="", columns=""):
        return self.lake.sql(f"COPY t {columns} FROM '{self.folder / name}' {options}; SELECT * FROM t ORDER BY id")

    def error(self, name, options=""):
        before = self.lake.files()
        message = self.lake.error(f"COPY t FROM '{self.folder / name}' {options}")
        assert self.lake.files() == before
        return message


@pytest.fixture
def loader(lake, tmp_path):
    return Loader(lake, tmp_path)


SAVED = {
    "clean": ("a.csv", CLEAN, ""),
    "crlf and a mark": ("a.csv", "\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
    "carriage returns": ("a.csv", CLEAN.replace("\n", "\r"), ""),
    "blank lines": ("a.csv", "\n" + CLEAN.replace("\n", "\n\n"), ""),
    "no last line break": ("a.csv", CLEAN.rstrip(), ""),
    "semicolons": ("a.csv", CLEAN.replace(",", ";"), ""),
    "spaces after commas": ("a.csv", CLEAN.replace("Zoë", '"Zoë"').replace(",", ", "), ""),
    "tabs": ("a.tsv", CLEAN.replace(",", "\t"), ""),
    "closing delimiters": ("a.csv", CLEAN.replace("\n", ",\n"), ""),
    "names in any form": ("a.csv", ' DAY ,"Price",name,Id\n2024-01-02, 1.5,Zoë,1.0\n"","",,2\n', ""),
    "title": ("a.csv", "Orders\n\n" + CLEAN.replace(",", ";"), "IGNOREHEADER 2"),
    "delimiter named by Excel": ("a.csv", "sep=^\n" + CLEAN.replace(",", "^"), ""),
    "delimiter named twice": ("a.csv", "sep=;\n1;Zoë;1.5;2024-01-02;7\n2;;;;7\n", "DELIMITER ';'"),
    "no-break spaces": ("a.csv", "day\xa0,\xa0price,name,id\n2024-01-02\xa0,1.5\xa0,Zoë,1\n,,,2\n", "HEADER"),
    "empty columns": ("a.csv", "name,day,price,id,,\nZoë,2024-01-02,1.5,1,,\n,,,2,,\n", "HEADER"),
    "ctrl-z": ("a.csv", CLEAN + "\x1a", ""),
    "empty rows": ("a.csv", ",,,\n" + CLEAN + ',,,\n"","","",""\n', "IGNOREBLANKLINES"),
    "padded quotes": ("a.csv", CLEAN.replace("Zoë", ' "Zoë" '), ""),
    "month names": ("a.csv", CLEAN.replace("2024-01-02", "2 January 2024"), "DATEFORMAT 'auto'"),
    "json with other keys": (
        "a.json",
        '{"id":1,"name":"Zoë","day":"2024-01-02","price":1.5}{"id":2,"note":0}',
        "JSON 'auto'",
    ),
    "other names": ("a.csv", "a,b,c,d,e\n1,Zoë,1.5,2024-01-02,7\n2,,,,7\n", "HEADER"),
    "no header": ("a.txt", "1|Zoë|1.5|2024-01-02|7|\n2|NA|NA|NA|7|\n", "DELIMITER '|' NULL 'NA'"),
    "date format": ("a.csv", CLEAN.replace("2024-01-02", "02/01/2024"), "DATEFORMAT 'DD/MM/YYYY'"),
    "utf-16": ("a.csv", CLEAN.encode("utf-16"), ""),
    "latin-1": ("a.csv", CLEAN.encode("latin-1"), "ENCODING 'LATIN1'"),
    "gzip members": ("a.csv.gz", gzip.compress(CLEAN[:9].encode()) + gzip.compress(CLEAN[9:].encode()), ""),
    "json lines": ("a.jsonl", '{"ID":1,"name":"Zo\\u00eb","day":"2024-01-02","price":1.5}\n\n{"id":2,"name":null}', ""),
    "joined json": (
        "a.json",
        '\ufeff{"id":1,"name":"Zoë","day":"2024-01-02","price":1.5}\r\n\ufeff{"id":2,"price":"n/a"}\r\n',
        "NULL 'n/a'",
    ),
    "json array": (
        "a.json",
        '[\n {"id": 1, "name": "Zoë",\n "day": "2024-01-02", "price": "1.50"},\n {"id": 2}\n]',
        "",
    ),
}


def test_files_as_people_save_them_give_the_same_rows(loader):
    script = ""
    for number, (name, content, options) in enumerate(SAVED.values()):
        loader.put(f"{number}{name}", content)
        script += f"""BEGIN; COPY t FROM '{loader.folder}/{number}{name}' {options};
            SELECT * FROM t ORDER BY id; ROLLBACK;"""
    rows = loader.lake.sql(script)
    assert dict(zip(SAVED, zip(rows[::2], rows[1::2], strict=True), strict=True)) == dict.fromkeys(SAVED, tuple(ROWS))


BAD = {
    "fraction": ("a.csv", 'id,name\n1,"two\nlines"\n\n1.5,x\n', ['a.csv, line 5, column "id"', "1.5"]),
    "thousands": ("a.csv", "id\n1.000\n", ["line 2", "thousands"]),
    "overflow": ("a.csv", "id\n1\n3000000000\n", ['line 3, column "id"']),
    "null": ("a.csv", "id,name\n1,x\n,y\n", ['line 3, column "id"', "NOT NULL"]),
    "late row": ("a.csv", "id\n" + "1\n" * 300_000 + "x\n", ["line 300002"]),
    "day first": ("a.csv", "id,day\n1,01-02-03\n", ['line 2, column "day"', "DATEFORMAT"]),
    "time in a date": ("a.csv", "id,day\n1,2024-01-02 10:00\n", ['line 2, column "day"']),
    "decimal comma": ("a.csv", "id;price\n1;1,50\n", ['line 2, column "price"', "decimal point"]),
    "too few": ("a.csv", "id,name\n1\n", ['line 2, column "name"', "expected 2 values, found 1"]),
    "too many": ("a.csv", "id,name\n1,a,b\n", ["line 2", "found 3"]),
    "other delimiter": ("a.csv", "1;a;1;;7\n", ["line 1", "DELIMITER ';'"]),
    "title": ("a.csv", "Orders\n" + CLEAN, ["line 1", "IGNOREHEADER 2"]),
    "padded title": ("a.csv", "Orders;;;\r\n;;;\r\n" + CLEAN.replace(",", ";"), ["line 1", "IGNOREHEADER 3"]),
    "misspelled header": ("a.csv", CLEAN.replace("price", "prize"), ["line 1", "header", '"prize"']),
    "joined files": ("a.csv", CLEAN + CLEAN, ["line 4", "header appears again"]),
    "joined files with marks": ("a.csv", "\ufeffname,id\na,1\n\ufeffb,2\n", ["line 3", "byte-order mark"]),
    "scientific notation": ("a.csv", "id\n1.23457E+08\n", ["line 2", "scientific notation"]),
    "empty row": ("a.csv", "name,price\nx,1\n,\n", ["line 3", "IGNOREBLANKLINES"]),
    "open quote": ("a.csv", 'id,name\n1,"a\n2,b\n', ["line 2", "never closed"]),
    "text after a quote": ("a.csv", 'id,name\n1,"a"b\n', ['line 2, column "name"']),
    "unknown column": ("a.csv", "id,name,price,day,tier,note\n", ["line 1", '"note"']),
    "latin-1": ("a.csv", CLEAN.encode("latin-1"), ['line 2, column "name"', "ENCODING"]),
    "cut gzip": ("a.csv.gz", gzip.compress(CLEAN.encode())[:-6], ["a.csv.gz", "cut short"]),
    "json fraction": ("a.json", '{"id":1}\n{"id":1.5}', ['a.json, line 2, column "id"']),
    "json null": ("a.json", '[{"id":1},\n\n{"name":"x"}]', ['line 3, column "id"', "NOT NULL"]),
    "json syntax": ("a.json", '{"id":1}\n{"id":}\n', ["line 2", "invalid JSON"]),
    "json cut short": ("a.json", '[{"id":1}', ["never closed"]),
    "json misspelled": ("a.json", '{"id":1,"nmae":"x"}', ["line 1", '"nmae"']),
    "json repeated": ("a.json", '{"id":1,"ID":2}', ['line 1, column "id"', "more than once"]),
    "json too deep": ("a.json", '{"name":' + "[" * 100_000 + "}", ["line 1", "deep"]),
    "unnamed gzip": ("a.csv", gzip.compress(CLEAN.encode()), ["Add GZIP"]),
    "workbook": ("a.csv", b"PK\x03\x04\x14\x00", ["Excel"]),
    "not parquet": ("a.parquet", CLEAN, ["a.parquet"]),
}


@pytest.mark.parametrize("name, content, parts", BAD.values(), ids=BAD.keys())
def test_a_bad_row_fails_the_load_with_its_place(loader, name, content, parts):
    loader.put(name, content)
    message = loader.error(name)
    assert [part for part in parts if part not in message] == [], message


def test_a_value_is_read_as_it_is_meant_or_refused(server, tmp_path):
    cases = [
        ("time", "1:02:03 PM", "", "13:02:03"),
        ("time", "12:02 am", "", "00:02:00"),
        ("time", "10:00:00 sharp", "", None),
        ("timestamp", "2024-01-02 1:02:03 PM", "", "2024-01-02 13:02:03"),
        ("timestamptz", "2024-07-02 10:00:00 BST", "", "2024-07-02 09:00:00+00"),
        ("timestamptz", "2024-07-02 10:00:00 -0800", "", "2024-07-02 18:00:00+00"),
        ("timestamptz", "2024-07-02 10:00:00 Europe/Paris", "", "2024-07-02 08:00:00+00"),
        ("timestamptz", "2024-07-02 10:00:00 XYZ", "", None),
        ("timestamp", "2024-01-02T10:00:00.000Z", """TIMEFORMAT 'YYYY-MM-DD"T"HH:MI:SS.SSSZ'""", "2024-01-02 10:00:00"),
        ("date", "02/01/24", "DATEFORMAT 'DD/MM/YYYY'", None),
        ("date", "02/01/24", "DATEFORMAT 'DD/MM/YY'", "2024-01-02"),
        ("date", "02/01/2024", "DATEFORMAT 'auto'", None),
        ("date", "17/12/2024", "DATEFORMAT 'auto'", None),
        ("date", "45293", "DATEFORMAT 'auto'", None),
        ("date", "30 Feb 2024", "DATEFORMAT 'auto'", None),
        ("real", "1e40", "", None),
        ("float", '"1,5"', "", None),
        ("decimal(8,2)", "1 234.50", "", None),
        ("decimal(8,2)", "(12.50)", "", None),
        ("decimal(8,2)", "12%", "", None),
        ("bigint", "1.23457E+11", "", None),
    ]
    with server.connect() as connection:
        for number, (kind, text, options, expected) in enumerate(cases):
            connection.execute(f"CREATE TEMP TABLE t{number} (v {kind})")
            try:
                with connection.cursor().copy(f"COPY t{number} FROM STDIN CSV {options}") as copy:
                    copy.write(text)
            except psycopg.DataError as error:
                assert expected is None and 'line 1, column "v"' in str(error), text
            else:
                assert connection.execute(f"SELECT v::varchar FROM t{number}").fetchall() == [(expected,)], text


def test_each_file_of_a_glob_has_its_own_header(loader):
    loader.put("1.csv", "name,id\na,1\n")
    loader.put("2.csv", "2,b,,,8\n")
    loader.put("3.csv", "")
    loader.put("4.csv", 'id,tier,name\n3,9,5" pipe\n')
    assert [(row[0], row[1], row[4]) for row in loader.load("*.csv")] == [(1, "a", 7), (2, "b", 8), (3, '5" pipe', 9)]
    assert "no file matches" in loader.error("*.json")


def test_a_column_list_orders_and_chooses(loader):
    loader.put("a.csv", "x,1\n")
    loader.put("b.csv", "id,note,name\n2,passed over,y\n")
    assert [row[:2] for row in loader.load("?.csv", columns="(name, id)")] == [(1, "x"), (2, "y")]


def test_columns_of_one_type_take_no_value_that_is_not_theirs(lake, tmp_path):
    """Here no value fails to convert, so only the reading of the file can go wrong."""
    ann = [("Ann", "Lee")]
    cases = [
        ("first_name, état", "ÉTAT,FIRST_NAME\nLee,Ann", "", ann),
        ("first_name, last_name", "Last Name,First Name\nLee,Ann", "HEADER", "another place"),
        ("first_name, last_name", "Surname,first_name,\nLee,Ann,", "HEADER", "another place"),
        ("first_name, last_name", "LastName,FirstName\nLee,Ann", "", "looks like a header"),
        ("first_name, last_name", "First Name,Last Name\nAnn,Lee", "HEADER", ann),
        ("a, b", "Report,\nof May,\nb,a\nLee,Ann", "HEADER", "IGNOREHEADER 3"),
        ("a, b", "\ufeffa,b\nAnn,Lee", "ENCODING 'WIN1252'", "byte-order mark"),
        ("a, b", "Ann,Lee\x1a", "", ann),
        ("a, b", '{"rows": [{"a": "Ann", "b": "Lee"}]}', "JSON", "wrap the rows"),
        ("a", "\na\nAnn", "", [("Ann",)]),
        ("a", "\na\nAnn", "HEADER", [("Ann",)]),
    ]
    for names, content, options, expected in cases:
        (tmp_path / "a.csv").write_text(content)
        script = f"""CREATE TEMP TABLE t ({names.replace(",", " varchar,")} varchar);
            COPY t FROM '{tmp_path}/a.csv' {options}; SELECT * FROM t"""
        assert expected in lake.error(script) if isinstance(expected, str) else lake.sql(script) == expected, content


def test_a_format_in_excels_or_javas_spelling_is_refused(loader):
    loader.put("a.csv", CLEAN)
    for spelling, cause in [
        ("yyyy-MM-dd HH:mm:ss", "minutes are MI"),
        ("dd mon yyyy hh.mm", "minutes are MI"),
        ("M/D/YYYY", "M is no part"),
        ("dd-MMM-yyyy", "M is no part"),
    ]:
        assert cause in loader.error("a.csv", f"TIMEFORMAT '{spelling}'")


def test_a_manifest_is_read_in_any_letter_case_or_says_why_not(loader):
    entries = f'{{"URL": "{loader.folder}/a.csv"}}, {{"Url": "{loader.folder}/b.csv", "Mandatory": true}}'
    loader.put("a.csv", CLEAN)
    loader.put("list", f'{{"Entries": [{entries}]}}')
    assert "mandatory file" in loader.error("list", "MANIFEST")
    loader.put("list", f'{{"entries": [{entries},]}}')
    assert "not valid JSON" in loader.error("list", "MANIFEST")


def test_parquet_columns_match_by_name_and_lose_nothing(loader):
    pq.write_table(pa.table({"Name": ["a"], "ID": [1.0]}), loader.folder / "1.parquet")
    pq.write_table(pa.table({"id": ["2"], "tier": [8]}), loader.folder / "2.parquet")
    assert loader.load("*.parquet") == [(1, "a", None, None, 7), (2, None, None, None, 8)]
    for values in ([1, 1.5], [1, None], [1, 2**40], ["1", "1.5"]):
        pq.write_table(pa.table({"id": values}), loader.folder / "3.parquet")
        assert '3.parquet, row 2, column "id"' in loader.error("*.parquet")


@pytest.mark.parametrize("name", ["o.csv", "o.tsv.gz", "o.json", "o.json.zst", "o.parquet"])
def test_an_export_reads_back_the_same(lake, tmp_path, name):
    columns = """n int, s varchar, d decimal(38,10), f float, r real, b boolean, day date, t time, ts timestamp,
        tz timestamptz, ns timestamp_ns, u uuid, v varbyte, o struct(a int, l varchar[]), m map(int, decimal(30,2))"""
    lake.sql(f"""
        CREATE TABLE a ({columns}) {table_properties(3)}; CREATE TABLE b ({columns}) {table_properties(3)};
        INSERT INTO a VALUES (1, 'a,"b"\r\n\tc\\', '1234567890123456789012345678.0123456789', 'NaN', 0.1, true,
            '0044-03-15 (BC)', '23:59:59.999999', '1969-12-31 01:02:03.000004', '2024-06-01 12:00:00+05:30',
            '2024-01-01 00:00:00.123456789', 'f79c3e09-677c-4bbd-a479-3f349cb785e7', '\\x00ff',
            {{'a': 1, 'l': ['x"', NULL]}}, MAP {{1: 1234567890123456789012.34}});
        INSERT INTO a (n, s, f, v, o, m) VALUES (2, '', '-Infinity', '', {{'a': NULL, 'l': []}}, MAP {{}});
        INSERT INTO a (n) VALUES (3);
        SET TIME ZONE 'Asia/Tokyo'; COPY a TO '{tmp_path / name}'""")
    assert lake.sql(f"COPY b FROM '{tmp_path / name}'; SELECT * FROM b ORDER BY n") == lake.sql(
        "SELECT * FROM a ORDER BY n"
    )


def test_one_column_keeps_its_nulls_and_its_own_name(lake, tmp_path):
    rows = lake.sql(f"""
        CREATE TABLE a (s varchar); CREATE TEMP TABLE b (s varchar);
        INSERT INTO a VALUES ('s'), (NULL), (''), ('\\.'), (NULL);
        COPY a TO '{tmp_path}/o.csv'; COPY b FROM '{tmp_path}/o.csv'; SELECT * FROM b""")
    assert rows == [("s",), (None,), ("",), ("\\.",), (None,)]


def test_a_csv_file_has_no_end_marker(lake, tmp_path):
    (tmp_path / "in.csv").write_text("x\n\\.\n")
    rows = lake.sql(f"CREATE TEMP TABLE t (s varchar); COPY t FROM '{tmp_path}/in.csv'; SELECT * FROM t")
    assert rows == [("x",), ("\\.",)]


def test_a_failed_export_leaves_the_old_file(lake, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "o.csv").write_text("old")
    lake.error(
        f"COPY (SELECT CASE WHEN range < 900000 THEN 1 ELSE error('x') END FROM range(999999)) TO '{folder}/o.csv'"
    )
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"o.csv": "old"}


def test_stdin_is_postgresqls_text_format(loader, server):
    with server.connect() as connection, connection.cursor() as cursor:
        with cursor.copy("COPY t (id, name) FROM STDIN") as copy:
            copy.write_row((1, "tab\tline\nslash\\N"))
            copy.write_row((2, None))
        with cursor.copy("COPY t (id, name) FROM STDIN") as copy:
            for byte in b"3\t\\x41\\101\\\n\r\n\\.\n":
                copy.write(bytes([byte]))
        assert cursor.rowcount == 1
        with cursor.copy("COPY t FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write("name,id\nx,4\n")
        with (
            pytest.raises(psycopg.errors.NotNullViolation, match='STDIN, line 2, column "id"'),
            cursor.copy("COPY t (id) FROM STDIN") as copy,
        ):
            copy.write("5\n\\N\n")
        names = cursor.execute("SELECT name FROM t ORDER BY id").fetchall()
    assert names == [("tab\tline\nslash\\N",), (None,), ("AA\n",), ("x",)]
