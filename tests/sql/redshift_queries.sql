CREATE TABLE t (id int, s varchar, tags varchar[], items struct(sku int, sizes int[])[], m map(int, varchar)) $PROPERTIES;
INSERT INTO t VALUES (1, 'a', ['x', 'y'], [{'sku': 7, 'sizes': [1, 2]}, {'sku': 8, 'sizes': []}], MAP {0: 'zero', 1: 'one'}),
  (2, 'b', [], [{'sku': 9, 'sizes': [3]}], NULL), (10, NULL, NULL, NULL, NULL);

-- The names of columns
SELECT count(*), avg(id), 1 + 1, 'a', max(id)::varchar, 1::int, CASE WHEN true THEN 1 END, nvl(1, 2), decode(1, 1, 2), true FROM t LIMIT 0;
--> columns: count | avg | ?column? | ?column? | max | int4 | case | coalesce | case | bool
SELECT dateadd(d, 1, sysdate), datediff(d, sysdate, getdate()), date_part(y, sysdate), extract(y FROM sysdate), sysdate, id::float, tags[0], items[0].sku, rank() OVER (), s LIKE 'a' FROM t LIMIT 0;
--> columns: date_add | date_diff | pgdate_part | date_part | timestamp | id | tags | sku | rank | ?column?
SELECT count FROM (SELECT count(*) FROM t) v;
--> 3
SELECT id, id::varchar, id + 1 AS next, next::varchar, len(current_date::varchar) FROM t ORDER BY id DESC LIMIT 1;
--> 10 | 10 | 11 | 11 | 10
SELECT current_date::varchar IS NULL, current_date::varchar FROM t LIMIT 0;
SELECT tags[0], count(*) FROM t GROUP BY tags[0] HAVING tags[0] = 'x';
--> x | 1
SELECT {'half': id / 2, 'cut': s::varchar(1)} FROM t WHERE id = 2;
--> {"half":1,"cut":"b"}

-- Conditions
SELECT nvl(s, NULL, 'none'), isnull(s, 'none'), nvl2(s, 'set', 'unset'), nvl2(s, NULL, 1), decode(s, 'a', 1, NULL, 0), decode(id, 1, 'one', 'many') FROM t ORDER BY id;
--> a | a | set | NULL | 1 | one
--> b | b | set | NULL | NULL | many
--> none | none | unset | 1 | 0 | many
SELECT nvl(NULL, NULL), decode('abc'::varbyte);
--> NULL | abc
SELECT nvl2(1, 2);
--> error 42883: nvl2

-- TOP, MINUS and IGNORE NULLS
SELECT TOP 2 id FROM t ORDER BY id DESC;
--> 10
--> 2
SELECT TOP 1 DISTINCT id / 100, (SELECT DISTINCT TOP (1) id FROM t ORDER BY 1) FROM t;
--> 0 | 1
SELECT TOP 0 * FROM t UNION ALL SELECT TOP 0 * FROM t;
SELECT count(*) FROM (SELECT TOP 1 id FROM t UNION ALL SELECT id FROM t);
--> 4
SELECT TOP 1 id FROM t LIMIT 1;
--> error 42601: TOP cannot
SELECT top, top - 1, minus, approximate, convert FROM (SELECT 5 AS top, 1 minus, 2 approximate, 3 convert);
--> 5 | 4 | 1 | 2 | 3
SELECT id FROM t MINUS SELECT 1 MINUS (SELECT 2);
--> 10
SELECT lag(s) IGNORE NULLS OVER (ORDER BY id DESC), last_value(s IGNORE NULLS) OVER (ORDER BY id) FROM t ORDER BY id;
--> b | a
--> NULL | b
--> NULL | b

-- Subscripts
SELECT tags[0], tags[1], tags[2], tags[-1], tags[NULL], tags[id], items[0].sizes[1], m[0], m[id], subarray(tags, 1, 5) FROM t ORDER BY id;
--> x | y | NULL | NULL | NULL | y | 2 | zero | one | ["y"]
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | []
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT tags[0:1] FROM t;
--> error 0A000: subarray
SELECT (ARRAY['first', 'second'])[1] FROM pg_catalog.pg_namespace WHERE nspname = 'public';
--> first
SELECT tags[1] FROM t, pg_namespace WHERE nspname = 'public' AND id = 1;
--> y

-- Unnesting
SELECT id, tag FROM t, t.tags tag ORDER BY tag;
--> 1 | x
--> 1 | y
SELECT o.id, i.sku, place, size FROM public.t o, o.items AS i AT place, i.sizes size ORDER BY size;
--> 1 | 7 | 0 | 1
--> 1 | 7 | 0 | 2
--> 2 | 9 | 0 | 3
SELECT id, tag FROM t LEFT JOIN t.tags tag ON true ORDER BY id, tag;
--> 1 | x
--> 1 | y
--> 2 | NULL
--> 10 | NULL
SELECT id, (SELECT count(*) FROM t.items i), (SELECT sum(size) FROM t.items[0].sizes size) FROM t ORDER BY id;
--> 1 | 2 | 3
--> 2 | 1 | 3
--> 10 | 0 | NULL
SELECT e.key, e.value FROM t, t.m e ORDER BY 1;
--> 0 | zero
--> 1 | one
SELECT * FROM t, t.id x;
--> error 42601: not an array
CREATE SCHEMA t;
CREATE TABLE t.tags AS SELECT 'a table' AS what;
SELECT DISTINCT what FROM t, t.tags;
--> a table
DROP SCHEMA t CASCADE;

-- Every kind of statement
CREATE TABLE totals $PROPERTIES AS SELECT TOP 5 count(*), avg(id), sum(id) / 2.0 AS half FROM t;
INSERT INTO totals SELECT TOP 1 nvl(NULL, 0), len(tags[0]), 1 / 3.0 FROM t ORDER BY id;
UPDATE totals SET avg = decode(count, 0, 7 / 2, avg) WHERE half::varchar ~ '3';
MERGE INTO totals USING (SELECT i.sku FROM t, t.items i) s ON count = s.sku / 8 - 1 AND s.sku::varchar SIMILAR TO '8%'
  WHEN MATCHED THEN UPDATE SET half = s.sku / 3.0 WHEN NOT MATCHED AND s.sku = charindex('c', 'abc') * 3 THEN INSERT VALUES (s.sku, nvl2(s.sku, 1, 2), NULL);
DELETE FROM totals USING t, t.tags tag WHERE tag = 'y' AND count = regexp_count('aaaaaaaaa', 'a') + 1;
UPDATE totals SET avg = avg / count;
--> error 22012: division by zero
SELECT count, avg, half FROM totals ORDER BY count;
--> 0 | 3 | 2.6666
--> 3 | 4 | 6.5000
--> 9 | 1 | NULL
CREATE VIEW first_tags AS SELECT TOP 1 tags[0], i.sku / 2 AS half FROM t, t.items i ORDER BY i.sku;
SELECT tags, half FROM first_tags;
--> x | 3
SELECT count(*) FROM t AS OF TIMESTAMP dateadd(day, 1, getdate());
--> 3

-- What is accepted and what is refused
CREATE TABLE stored (id int ENCODE az64 PRIMARY KEY, n int REFERENCES t (id), UNIQUE (n)) DISTSTYLE KEY DISTKEY (id) COMPOUND SORTKEY (id, n);
--> notice: DISTKEY is accepted
CREATE TABLE copied DISTSTYLE EVEN SORTKEY AUTO AS SELECT 1 AS id;
--> notice: SORTKEY is accepted
ALTER TABLE stored ALTER SORTKEY (n);
--> notice: SORTKEY is accepted
ALTER TABLE stored ALTER DISTSTYLE KEY DISTKEY n, ALTER COLUMN n ENCODE zstd;
--> notice: ENCODE is accepted
CREATE MATERIALIZED VIEW v AS SELECT 1;
--> error 0A000: MATERIALIZED VIEW
REFRESH MATERIALIZED VIEW v;
--> error 0A000: REFRESH
GRANT SELECT ON t TO someone;
--> error 0A000: GRANT
CREATE OR REPLACE PROCEDURE p() AS $$ BEGIN NULL; END $$ LANGUAGE plpgsql;
--> error 0A000: PROCEDURE
CALL p();
--> error 0A000: CALL
SAVEPOINT s;
--> error 0A000: SAVEPOINT

-- A text in quotes takes the type of the other branches of a set operation.
SELECT max(id), min(id) FROM (SELECT '9' AS id UNION ALL SELECT id FROM t UNION ALL SELECT '-1') u;
--> 10 | -1
SELECT timestamp '2026-01-31 10:00', 'a', NULL UNION SELECT '1/31/2026 10:00', 'a', 'b' ORDER BY 3;
--> 2026-01-31 10:00:00 | a | b
--> 2026-01-31 10:00:00 | a | NULL
SELECT 9.50 EXCEPT SELECT '9.5' UNION ALL SELECT '1';
--> 1.00
SELECT 9.50 UNION SELECT '9.504';
--> error 22003: would be rounded
SELECT id FROM t UNION ALL SELECT 'total';
--> error 22P02: total
SELECT 'a' AS k, k || 'b' UNION ALL SELECT 'c', max(s) FROM t GROUP BY 1 UNION ALL SELECT DISTINCT 'd', 'e' ORDER BY 1;
--> a | ab
--> c | b
--> d | e

-- Rows compare column by column.
SELECT (1, NULL) IS NULL, (1, NULL) IS NOT NULL, (NULL, NULL) IS NULL, (1, 9.50::decimal(38, 2)) IN ((1, 9.504));
--> f | f | t | f
SELECT id, count(*) FROM t GROUP BY id HAVING (id, max(s)) NOT IN (SELECT 1, NULL::varchar);
--> error 22023: write EXISTS
SELECT 'a' AS k, 1 AS n UNION ALL BY NAME SELECT 2 AS n, 'b' AS k ORDER BY n;
--> a | 1
--> b | 2
SELECT id FROM t GROUP BY id HAVING (id, count(*)) NOT IN (VALUES (1, 1), (2, 1));
--> 10
