CREATE TABLE t (id int, amount int, note varchar) $PROPERTIES;
INSERT INTO t VALUES (1, 7, 'a'), (2, 8, 'b');

CREATE VIEW halves AS SELECT id, amount / 2 AS half, amount::float AS exact FROM t;
--> tag: CREATE VIEW
SELECT * FROM halves WHERE id = 1;
--> columns: id | half | exact
--> 1 | 3 | 7
CREATE VIEW totals (n, total) AS SELECT count(*), sum(half) FROM halves;
SELECT * FROM dev.public.totals;
--> columns: n | total
--> 2 | 7

-- A view reads its transaction's own writes, and can feed a write.
BEGIN;
INSERT INTO t SELECT id + 2, half, NULL FROM halves;
SELECT n FROM totals;
--> 4
CREATE VIEW v AS SELECT 1 AS one;
--> error 25001: not allowed
ROLLBACK;

-- Its names mean the same to every reader.
CREATE SCHEMA other;
CREATE TABLE other.t (id int, amount int) $PROPERTIES;
CREATE VIEW other.shadowed AS WITH t AS (SELECT * FROM t WHERE id > 1) SELECT (SELECT max(id) FROM t) AS id FROM t;
-- @second
SET search_path TO other;
CREATE TEMP TABLE t (id int, amount int);
SELECT n, id FROM public.totals, shadowed;
--> 2 | 2
CREATE TEMP TABLE scratch (id int);
CREATE VIEW v AS SELECT * FROM scratch;
--> error 42P16: temp table
SET search_path TO other, public;
CREATE VIEW both_schemas AS SELECT count(t.id) AS n, count(*) AS m FROM halves LEFT JOIN t USING (id);
-- @first
SELECT * FROM other.both_schemas;
--> 0 | 2
CREATE VIEW counted AS WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) SELECT sum(n) AS n FROM t;
SELECT * FROM counted;
--> 6

-- It keeps its columns, unless it is late-binding.
CREATE VIEW bound (a, b) AS SELECT * FROM t;
CREATE VIEW late AS SELECT * FROM t WITH NO SCHEMA BINDING;
ALTER TABLE t ADD COLUMN extra int;
SELECT * FROM bound ORDER BY 1 LIMIT 1;
--> columns: a | b | note
--> 1 | 7 | a
ALTER TABLE t DROP COLUMN amount;
SELECT * FROM bound;
--> error 42703: amount
SELECT * FROM late ORDER BY 1 LIMIT 1;
--> columns: id | note | extra
--> 1 | a | NULL
CREATE VIEW early (x) AS SELECT * FROM later WITH NO SCHEMA BINDING;
SELECT * FROM early;
--> error 42P01: later
CREATE TABLE later $PROPERTIES AS SELECT 5 AS five, 6 AS six;
SELECT x, six FROM early;
--> 5 | 6

CREATE VIEW v AS SELECT * FROM absent;
--> error 42P01: absent
CREATE VIEW v AS SELECT id, id FROM t;
--> error 42701: more than once
CREATE VIEW v (a, b) AS SELECT 1;
--> error 42601: 2 columns
CREATE VIEW v AS DELETE FROM t;
--> error 42601: a query
CREATE VIEW late AS SELECT 1 AS one;
--> error 42P07: late
CREATE OR REPLACE VIEW t AS SELECT 1 AS one;
--> error 42P07: table "public.t"
CREATE TABLE late (id int);
--> error 42P07: view "public.late"
DELETE FROM late;
--> error 42809: view
INSERT INTO late VALUES (1);
--> error 42809: view
SELECT * FROM late AS OF TIMESTAMP '2026-01-01';
--> error 42809: AS OF
DROP TABLE late;
--> error 42809: is a view
DROP VIEW late, t;
--> error 42809: is a table

CREATE OR REPLACE VIEW late AS SELECT * FROM late;
--> error 42P16: would read itself
CREATE VIEW above AS SELECT (SELECT count(*) FROM public.late);
CREATE OR REPLACE VIEW late AS SELECT * FROM above;
--> error 42P16: would read itself
CREATE VIEW unborn AS SELECT * FROM absent, unborn WITH NO SCHEMA BINDING;
--> error 42P16: would read itself
CREATE OR REPLACE VIEW above AS WITH above AS (SELECT 1) SELECT * FROM above;
DROP VIEW above;
CREATE OR REPLACE VIEW late AS SELECT interval '1 day' AS span;
ALTER VIEW late RENAME TO renamed;
SELECT * FROM renamed;
--> 1 day
DROP VIEW renamed, early;
--> tag: DROP VIEW
DROP VIEW IF EXISTS renamed;
--> notice: does not exist
DROP TABLE other.t;
DROP SCHEMA other;
--> error 2BP01: view
DROP SCHEMA other CASCADE;

-- A star stands for the columns that there were.
CREATE TABLE lefts (id int) $PROPERTIES;
CREATE TABLE rights (ref int, name varchar) $PROPERTIES;
INSERT INTO lefts VALUES (1);
INSERT INTO rights VALUES (1, 'right');
CREATE VIEW joined AS SELECT * FROM lefts JOIN rights r ON lefts.id = r.ref;
CREATE VIEW once AS SELECT DISTINCT * FROM lefts UNION ALL SELECT 3;
ALTER TABLE lefts ADD name varchar;
INSERT INTO lefts VALUES (1, 'left');
SELECT * FROM joined;
--> 1 | 1 | right
--> 1 | 1 | right
SELECT * FROM once ORDER BY id;
--> 1
--> 3
CREATE VIEW qualified AS SELECT * FROM (SELECT public.rights.ref FROM public.rights) q;
CREATE VIEW kinds AS SELECT count(*) AS n FROM (SELECT DISTINCT * FROM lefts) q;
ALTER TABLE rights ADD later int;
ALTER TABLE lefts RENAME COLUMN name TO label;
SELECT * FROM qualified, kinds;
--> 1 | 2

-- Nor does a later column take the name of an alias.
CREATE TABLE amounts (n int) $PROPERTIES;
INSERT INTO amounts VALUES (10), (20);
CREATE VIEW doubled AS SELECT n * 2 AS total FROM amounts WHERE total > 25;
ALTER TABLE amounts ADD total int;
SELECT * FROM doubled;
--> 40
