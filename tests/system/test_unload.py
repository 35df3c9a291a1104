"""UNLOAD, and COPY as Redshift's scripts write it."""

import gzip
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROLE = "IAM_ROLE 'arn:aws:iam::000000000000:role/loader'"
TABLES = """CREATE TABLE t (id int, zone varchar, note varchar); CREATE TABLE back (LIKE t);
    INSERT INTO t VALUES (1, 'a/b', 'plain'), (2, 'a/b', E'bar | "quote" \\\\ \\n''x'''), (3, NULL, NULL), (4, 'c', '');"""
DIFFERENCES = (
    "(SELECT * FROM t EXCEPT ALL SELECT * FROM back) UNION ALL (SELECT * FROM back EXCEPT ALL SELECT * FROM t)"
)


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def round_trips(folder):
    script = TABLES
    for name, written, read in [
        ("text", "ESCAPE NULL AS 'nil'", "ESCAPE NULL AS 'nil'"),
        (
            "quoted",
            "ADDQUOTES ESCAPE NULL 'nil' DELIMITER ',' GZIP",
            "REMOVEQUOTES ESCAPE NULL 'nil' DELIMITER ',' GZIP",
        ),
        ("csv", r"CSV HEADER NULL '\\N' PARALLEL OFF ZSTD", "CSV IGNOREHEADER 1 ZSTD"),
        ("json", "JSON", "JSON 'auto'"),
        ("parquet", "FORMAT AS PARQUET", "FORMAT AS PARQUET"),
    ]:
        script += f"""UNLOAD ('SELECT * FROM t WHERE note IS DISTINCT FROM ''no''') TO '{folder}/{name}_' {ROLE} {written};
            COPY back FROM '{folder}/{name}_' {ROLE} {read}; {DIFFERENCES}; TRUNCATE back;"""
    return f"""{script}
        UNLOAD ($$SELECT * FROM t$$) TO '{folder}/parts' {ROLE} PARQUET PARTITION BY (zone) INCLUDE MANIFEST VERBOSE;
        COPY back FROM '{folder}/parts/manifest' {ROLE} PARQUET MANIFEST; {DIFFERENCES}; SELECT count(*) FROM back"""


def test_every_format_comes_back_the_same(lake, tmp_path):
    folder = tmp_path / "out"
    assert lake.sql(round_trips(folder)) == [(4,)]
    assert names(folder) == [
        "csv_000.zst",
        "json_0000_part_00.json",
        "parquet_0000_part_00.parquet",
        "parts/manifest",
        "parts/zone=__HIVE_DEFAULT_PARTITION__/0000_part_00.parquet",
        "parts/zone=a%2Fb/0000_part_00.parquet",
        "parts/zone=c/0000_part_00.parquet",
        "quoted_0000_part_00.gz",
        "text_0000_part_00",
    ]
    assert gzip.decompress((folder / "quoted_0000_part_00.gz").read_bytes()).startswith(b'"1","a/b","plain"\n')
    assert pq.read_table(folder / "parquet_0000_part_00.parquet")["id"].to_pylist() == [1, 2, 3, 4]
    manifest = json.loads((folder / "parts/manifest").read_text())
    assert [entry["meta"]["record_count"] for entry in manifest["entries"]] == [2, 1, 1]
    assert lake.sql(f"COPY back FROM '{folder}/parts' PARQUET; SELECT count(*) FROM back") == [(8,)]


def test_a_verbose_manifest_describes_the_files(lake, tmp_path):
    query = "SELECT 1 AS k, 1.5::decimal(8,2) AS d, ''\\x00ff''::varbyte AS b, ''x'' AS s"
    lake.sql(f"UNLOAD ('{query}') TO '{tmp_path}/out' {ROLE} HEADER PARTITION BY (k) MANIFEST VERBOSE")
    path = tmp_path / "out/k=1/0000_part_00"
    assert path.read_text() == "d|b|s\n1.50|00ff|x\n"
    manifest = json.loads((tmp_path / "out/manifest").read_text())
    meta = {"content_length": 18, "record_count": 2}
    assert manifest["entries"] == [{"url": str(path), "meta": meta}] and manifest["meta"] == meta
    assert manifest["schema"]["elements"] == [
        {"name": "d", "type": {"base": "numeric", "precision": 8, "scale": 2}},
        {"name": "b", "type": {"base": "binary varying"}},
        {"name": "s", "type": {"base": "character varying"}},
    ]
    nothing = f"""UNLOAD ('SELECT 1 AS k, 2 AS n WHERE false') TO '{tmp_path}/none' PARTITION BY (k) MANIFEST;
        CREATE TABLE t (n int); COPY t FROM '{tmp_path}/none/manifest' MANIFEST; SELECT count(*) FROM t"""
    assert lake.sql(nothing) == [(0,)]


@pytest.mark.parametrize("lake", ["postgres"], indirect=True)
def test_an_s3_prefix_stands_for_every_object_under_it(lake):
    folder = f"{lake.path}-exports"
    script = f"{round_trips(folder)}; COPY back FROM '{folder}/parts/zone' {ROLE} PARQUET; SELECT count(*) FROM back"
    assert lake.sql(script) == [(4,), (8,)]


def test_unload_makes_the_folder_of_a_file_uri(lake, tmp_path):
    lake.sql(f"UNLOAD ('SELECT 1') TO 'file://{tmp_path}/new/out/' PARALLEL OFF")
    assert (tmp_path / "new/out/000").read_text() == "1\n"


def test_unload_keeps_what_it_finds_unless_told(lake, tmp_path):
    folder = tmp_path / "out"
    many = "SELECT range, md5(range::varchar) FROM range(70000) ORDER BY 1 DESC"
    lake.sql(f"UNLOAD ('{many}') TO '{folder}/' MAXFILESIZE 1 MB PARALLEL OFF")
    assert names(folder) == ["000", "001", "002"]
    assert all(path.stat().st_size <= 1 << 20 for path in folder.iterdir())
    lines = "".join((folder / name).read_text() for name in names(folder)).splitlines()
    assert [int(line.split("|")[0]) for line in lines] == list(reversed(range(70000)))

    unload = f"UNLOAD ('SELECT 1, NULL') TO '{folder}/' PARALLEL OFF"
    assert "ALLOWOVERWRITE" in lake.error(unload)
    lake.sql(f"{unload} CLEANPATH")
    assert names(folder) == ["000"] and (folder / "000").read_text() == "1|\n"
    (folder / "notes.txt").write_text("mine")
    assert "notes.txt" in lake.error(f"{unload} CLEANPATH")

    # The second partition cannot be written without ESCAPE, so the first goes too.
    bad = "SELECT * FROM (VALUES (1, ''a''), (2, ''b|c'')) v(k, s)"
    assert "ESCAPE" in lake.error(f"UNLOAD ('{bad}') TO '{folder}/' PARTITION BY (k)")
    assert names(folder) == ["000", "notes.txt"]


TEXTS = "s varchar, u varchar, ts timestamp"
NUMBERS = "a decimal(8,2), b decimal(8,2), c decimal(8,2)"
AUTO_MOMENTS = {
    "2019-02-11T05:09:12.195Z": "2019-02-11 05:09:12.195",
    "J2451187": "1999-01-08 00:00:00",
    "19960108 040809": "1996-01-08 04:08:09",
    "960108 040809": "1996-01-08 04:08:09",
    "1996.008": "1996-01-08 00:00:00",
    "17 Dec 07:37:16 1997 PST": "1997-12-17 15:37:16",
    "12/17/1997 07:37:16.00 PST": "1997-12-17 15:37:16",
    "12.17.1997 07:37:16-8:00": "1997-12-17 15:37:16",
    "January 8, 1999 4:05 PM": "1999-01-08 16:05:00",
    "31-Jan-69": "2069-01-31 00:00:00",
    "2024-07-01 12:00:00 PST": "2024-07-01 20:00:00",
}
# Columns, options, the file, and the rows that Redshift documents.
LOADS = [
    (TEXTS, "", '|"a"|1970-01-01\n\\N| |\n', [("", '"a"', "1970-01-01 00:00:00"), (None, " ", None)]),
    (TEXTS, "EMPTYASNULL BLANKSASNULL FILLRECORD", "|  \nx\n", [(None, None, None), ("x", None, None)]),
    (TEXTS, "FILLRECORD ACCEPTINVCHARS AS '^' MAXERROR 1", "x\n", [("x", "", None)]),
    (TEXTS, "CSV", ',\\N,\n "a,b" ,"\\N",\n,,\n', [("", None, None), ("a,b", "\\N", None), ("", "", None)]),
    (TEXTS, "CSV QUOTE AS '%' NULL AS ''", '%a,"%,,\n', [('a,"', None, None)]),
    (TEXTS, "CSV EMPTYASNULL TRIMBLANKS NULL AS 'nil'", '"", b  ,nil\n', [(None, " b", None)]),
    (TEXTS, r"DELIMITER '\001' NULL AS '\0'", "a|b\x01\0\x01\n", [("a|b", None, None)]),
    (TEXTS, "REMOVEQUOTES ESCAPE", "a\\|\\\nb| 'Night\\'s'|\n", [("a|\nb", "Night's", None)]),
    (TEXTS, "TIMEFORMAT 'epochmillisecs' MAXERROR 0", "a|b|-1500\n", [("a", "b", "1969-12-31 23:59:58.5")]),
    ("s varchar", "IGNOREBLANKLINES", "a\n\nb\n", [("a",), ("b",)]),
    (NUMBERS, "", "20.259|-0.019|1.2599e1\n", [(Decimal("20.25"), Decimal("-0.01"), Decimal("12.59"))]),
    (NUMBERS, "ROUNDEC", "20.259|-0.019|1.2599e1\n", [(Decimal("20.26"), Decimal("-0.02"), Decimal("12.60"))]),
    ("a varbyte, b varbyte", "CSV", "00fF,\n", [("\\x00ff", None)]),
    ("a int, b int DEFAULT 7", "FORMAT JSON AS 'auto'", '{"a":1,"other":2}{"b":3}', [(1, None), (None, 3)]),
    ("d date", "DATEFORMAT AS 'MON DD, YYYY'", "March 31, 2003\nJan 01, 1999\n", [("2003-03-31",), ("1999-01-01",)]),
    (
        "ts timestamp",
        "TIMEFORMAT 'MM.DD.YYYY HH:MI:SS'",
        "03.31.2003 18:45:05\n03.31.2003 18:45:05.123456\n",
        [("2003-03-31 18:45:05",), ("2003-03-31 18:45:05.123456",)],
    ),
    ("d date", "DATEFORMAT 'auto'", "2024-01-02 10:00\n080215\n", [("2024-01-02",), ("2008-02-15",)]),
    ("ts timestamptz", "TIMEFORMAT 'auto'", "\n".join(AUTO_MOMENTS), [(f"{v}+00",) for v in AUTO_MOMENTS.values()]),
]


def test_redshifts_options(lake, tmp_path):
    script = ""
    for number, (columns, options, content, _) in enumerate(LOADS):
        (tmp_path / str(number)).write_text(content)
        script += f"""CREATE TEMP TABLE t{number} ({columns});
            COPY t{number} FROM '{tmp_path}/{number}' {ROLE} {options}; SELECT * FROM t{number};"""
    assert lake.sql(script) == [row for *_, rows in LOADS for row in rows]


def test_a_role_loads_parquet_by_position_if_its_names_are_others(lake, tmp_path):
    pq.write_table(pa.table({"_col0": [1], "_col1": ["a"]}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"s": [1], "other": ["a"]}), tmp_path / "b.parquet")
    role = "CREDENTIALS 'aws_iam_role=arn:aws:iam::000000000000:role/loader'"
    script = f"CREATE TABLE t (n int, s varchar); COPY t FROM '{tmp_path}/a.parquet' {role}; SELECT * FROM t"
    assert lake.sql(script) == [(1, "a")]
    assert "another place" in lake.error(f"COPY t FROM '{tmp_path}/b.parquet' {role}")


def test_a_manifest_says_which_files_must_exist(lake, tmp_path):
    (tmp_path / "a.csv").write_text("1\n")
    manifest = tmp_path / "list"
    entries = [{"url": f"{tmp_path}/a.csv"}, {"url": f"{tmp_path}/gone.csv", "mandatory": False}]
    manifest.write_text("\ufeff" + json.dumps({"entries": entries}))
    copy = f"COPY t FROM '{manifest}' MANIFEST"
    assert lake.sql(f"CREATE TABLE t (id int); {copy}; SELECT * FROM t") == [(1,)]
    manifest.write_text(json.dumps({"entries": [entry | {"mandatory": True} for entry in entries]}))
    assert "gone.csv" in lake.error(copy)
    manifest.write_text("[1]")
    assert "not a manifest" in lake.error(copy)
