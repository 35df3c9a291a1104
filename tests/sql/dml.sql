CREATE TABLE t (id int, n int) $PROPERTIES;
CREATE TABLE s (id int, n int) $PROPERTIES;
INSERT INTO t VALUES (1, 10), (2, 20), (3, 30), (4, NULL);
--> tag: INSERT 0 4
INSERT INTO s (n, id) (WITH x AS (SELECT id FROM t WHERE id < 3) SELECT id * 100, id FROM x);
--> tag: INSERT 0 2
WITH x AS (SELECT 5 AS id) INSERT INTO s SELECT id, DEFAULT_N FROM x, (SELECT 500 AS default_n) d;
--> tag: INSERT 0 1

UPDATE t SET t.n = s.n FROM s WHERE t.id = s.id AND s.id = 1;
--> tag: UPDATE 1
UPDATE public.t AS x SET x.n = x.n / 3, x.id = x.id WHERE x.id = 2;
UPDATE t SET n = 0 FROM t JOIN s USING (id);
--> error 0A000: more than once
DELETE t USING s, t WHERE s.id = 1;
--> error 0A000: more than once
UPDATE t SET n = t.n FROM t AS again JOIN s USING (id) WHERE t.id = again.id;
--> tag: UPDATE 2
DELETE t WHERE n = 30;
--> tag: DELETE 1
WITH none AS (SELECT 9 AS id) DELETE t USING none WHERE t.id = none.id;
--> tag: DELETE 0
SELECT ID AS Key, n FROM t ORDER BY n DESC;
--> columns: key | n
--> tag: SELECT 3
--> 4 | NULL
--> 1 | 100
--> 2 | 6

MERGE INTO t USING s ON t.id = s.id
WHEN MATCHED AND s.id = 1 THEN DELETE
WHEN MATCHED THEN UPDATE SET t.n = CASE WHEN s.n > 0 THEN s.n END, t.id = s.id
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n)
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = 0;
--> tag: MERGE 4
SELECT * FROM t ORDER BY id;
--> 2 | 200
--> 4 | 0
--> 5 | 500
MERGE INTO t USING (VALUES (2), (2)) d(id) ON t.id = d.id WHEN MATCHED THEN UPDATE SET n = 0;
--> error 21000: Found multiple matches to update the same tuple
INSERT INTO t VALUES (2, 0), (4, 0);
MERGE INTO t USING s ON t.id = s.id REMOVE DUPLICATES;
SELECT * FROM t ORDER BY id;
--> 1 | 100
--> 2 | 200
--> 4 | 0
--> 4 | 0
--> 5 | 500

TRUNCATE TABLE t;
--> tag: TRUNCATE TABLE
TRUNCATE public.s;
SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM s);
--> 0 | 0

SELECT 16777217::float, 2.5::decimal, 'ab'::varchar(max), CAST('ab' AS varbyte(9)), 1::int2, 'a'::nvarchar, $$a'b$$;
--> 16777217 | 3 | ab | \x6162 | 1 | a | a'b
DELETE FROM t RETURNING id;
--> error 0A000: RETURNING

-- A clause's values are computed for its own rows only.
CREATE TABLE feed (id int, v int) $PROPERTIES;
INSERT INTO feed VALUES (1, 10), (3, 30), (4, 40);
MERGE INTO feed USING (VALUES (1, 'D', ''), (2, 'I', '7'), (3, 'U', '0'), (4, 'U', '8')) s(id, op, v) ON feed.id = s.id
  WHEN MATCHED AND op = 'D' THEN DELETE WHEN MATCHED AND s.v = '0' THEN UPDATE SET v = (SELECT max(id) FROM feed)
  WHEN MATCHED THEN UPDATE SET v = feed.v / s.v::int WHEN NOT MATCHED THEN INSERT VALUES (s.id, 70 / s.v::int);
SELECT * FROM feed ORDER BY id;
--> 2 | 10
--> 3 | 4
--> 4 | 5
MERGE INTO feed USING (SELECT 9 AS id, 'x' AS v) s ON feed.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.v);
--> error 22P02: column "v"
MERGE INTO feed USING s ON feed.id = s.id AND feed.id >= (SELECT min(id) FROM s) WHEN MATCHED THEN DELETE;
--> error 0A000: cannot hold a subquery
ALTER TABLE feed ADD COLUMN IF NOT EXISTS v int;
--> error 0A000: IF NOT EXISTS

-- The target is the table, even if a WITH query has its name.
WITH feed AS (SELECT 2 AS id) UPDATE feed SET v = 0 WHERE id IN (SELECT id FROM feed);
WITH feed AS (SELECT 3 AS id) DELETE FROM feed USING feed gone WHERE feed.id = gone.id;
WITH feed AS (SELECT 4 AS id) MERGE INTO feed USING feed s ON feed.id = s.id WHEN MATCHED THEN UPDATE SET v = s.id;
SELECT * FROM feed ORDER BY id;
--> 2 | 0
--> 4 | 4
WITH absent AS (SELECT 1 AS id) DELETE FROM absent;
--> error 42P01: absent
