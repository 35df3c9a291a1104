CREATE TABLE t (id int, d decimal(5,2)) $PROPERTIES;
INSERT INTO t VALUES (1, 1.5);

-- They may be made, changed and dropped beside an Iceberg write, and end as the transaction does.
BEGIN;
DROP TABLE IF EXISTS stage;
CREATE TEMP TABLE stage (LIKE t);
INSERT INTO stage VALUES (2, 2.5), (3, 3.5);
DELETE stage WHERE id = 3;
ALTER TABLE stage ADD note varchar(max) DEFAULT 'new';
ALTER TABLE stage RENAME TO staged;
INSERT INTO t SELECT id, d FROM staged;
COMMIT;
SELECT * FROM staged;
--> 2 | 2.50 | new
BEGIN;
DROP TABLE staged, staged;
SELECT id INTO #undone FROM t;
--> tag: SELECT 2
ROLLBACK;
SELECT count(*) FROM staged;
--> 1
SELECT * FROM #undone;
--> error 42P01: #undone

-- A temp table hides an Iceberg table, in its own session only.
CREATE TEMPORARY TABLE t (f float PRIMARY KEY, d decimal ENCODE raw DEFAULT 1 + 1.6) DISTSTYLE ALL;
--> notice: DISTSTYLE
INSERT INTO t (f) VALUES (16777217), (16777217);
SELECT DISTINCT * FROM t;
--> 16777217 | 3
CREATE TABLE alike (LIKE t) $PROPERTIES;
SELECT * FROM alike;
--> columns: f | d
CREATE TEMP TABLE t (a int);
--> error 42P07: already exists
-- @other
SELECT count(id) FROM t;
--> 2
-- @first
DROP TABLE t;
SELECT count(id) FROM t;
--> 2

CREATE TEMP TABLE named (x) AS SELECT 1;
--> tag: SELECT 1
SELECT x FROM named;
--> 1
CREATE TEMP TABLE u (a int) USING ICEBERG;
--> error 42P16: temp table
ALTER TABLE named ADD PARTITION FIELD x;
--> error 42P16: temp table

MERGE INTO named USING (VALUES (1, 5), (1, 6)) s(x, y) ON named.x = s.x WHEN MATCHED THEN UPDATE SET x = y;
--> error 21000: Found multiple matches to update the same tuple
MERGE INTO named USING (VALUES (1, 5), (1, 6), (2, 7)) s(x, y) ON named.x = s.x
  WHEN MATCHED AND y > 5 THEN UPDATE SET x = y WHEN NOT MATCHED THEN INSERT VALUES (y);
SELECT x FROM named ORDER BY x;
--> 6
--> 7
