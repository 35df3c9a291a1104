CREATE SCHEMA Shop;
--> tag: CREATE SCHEMA
CREATE SCHEMA "SHOP";
--> error 42P06: shop
CREATE SCHEMA IF NOT EXISTS dev.shop;
--> notice: skipping
CREATE TABLE shop.t $PROPERTIES AS SELECT 'shop' AS place;
CREATE TABLE t $PROPERTIES AS SELECT 'public' AS place;
CREATE TABLE absent.t (a int);
--> error 3F000: absent
CREATE TABLE prod.shop.u (a int);
--> error 3D000: prod
SELECT * FROM prod.shop.t;
--> error 3D000: database "prod" does not exist SHOW DATABASES lists them. The config file

-- Queries and DDL follow the search path alike.
SELECT * FROM t UNION ALL SELECT * FROM dev."Shop".T ORDER BY 1;
--> public
--> shop
SET search_path TO '$user', absent, shop, public;
SHOW search_path;
--> "$user", absent, shop, public
SELECT * FROM t;
--> shop
CREATE TABLE u (a int) $PROPERTIES;
ALTER TABLE t RENAME TO v;
SELECT * FROM t;
--> public
SELECT count(*) FROM shop.u, shop.v;
--> 0
SET search_path = absent;
CREATE TABLE w (a int);
--> error 3F000: no schema has been selected
USE shop;
SELECT * FROM v;
--> shop
SELECT * FROM t;
--> error 42P01: t
USE absent;
--> error 3F000: absent
RESET search_path;

DROP SCHEMA shop;
--> error 2BP01: not empty
DROP SCHEMA public CASCADE;
--> error 42P16: public
DROP SCHEMA absent;
--> error 3F000: absent
DROP SCHEMA IF EXISTS absent, shop CASCADE;
--> notice: skipping
--> tag: DROP SCHEMA
SHOW SCHEMAS;
--> dev | public | NULL | local | NULL | NULL | NULL

-- A schema may have the name of the database, or of one of the executor's own.
CREATE SCHEMA temp;
CREATE SCHEMA dev;
CREATE TABLE temp.t $PROPERTIES AS SELECT 1 AS a;
CREATE TABLE dev.t $PROPERTIES AS SELECT a + 1 AS a FROM temp.t;
INSERT INTO temp.t SELECT * FROM dev.t;
UPDATE dev.t SET a = (SELECT max(a) + 1 FROM temp.t) FROM temp.t x WHERE x.a = 1;
WITH s AS (SELECT * FROM dev.t) MERGE INTO temp.t USING s ON t.a = s.a WHEN NOT MATCHED THEN INSERT VALUES (s.a);
DELETE FROM temp.t USING dev.t d WHERE temp.t.a = d.a - 1;
CREATE TEMP TABLE t AS SELECT * FROM temp.t;
SELECT * FROM t JOIN temp.t AS kept USING (a) ORDER BY 1;
--> 1
--> 3
