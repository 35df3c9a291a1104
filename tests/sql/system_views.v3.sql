CREATE SCHEMA shop;
CREATE TABLE shop.orders (id bigint NOT NULL, total decimal(10,2) DEFAULT 1.5 COMMENT 'gross', placed timestamp,
  lines struct(sku varchar, n int)[]) PARTITIONED BY (day(placed)) $PROPERTIES;
CREATE VIEW big AS SELECT id FROM shop.orders WHERE total > 100;
CREATE EXTERNAL SCHEMA ext FROM DATA CATALOG DATABASE 'shop' IAM_ROLE 'arn:aws:iam::1:role/r';
CREATE TEMP TABLE scratch (n int);

SELECT table_catalog, table_schema, table_name, table_type FROM information_schema.tables ORDER BY 2;
--> dev | ext | orders | BASE TABLE
--> dev | pg_temp_1 | scratch | LOCAL TEMPORARY
--> dev | public | big | VIEW
--> dev | shop | orders | BASE TABLE
SELECT column_name, ordinal_position, is_nullable, data_type, numeric_precision, numeric_scale, column_default, udt_name
FROM information_schema.columns WHERE table_schema = 'shop' AND table_name = 'orders' ORDER BY 2;
--> id | 1 | NO | bigint | 64 | 0 | NULL | int8
--> total | 2 | YES | numeric | 10 | 2 | 1.50 | numeric
--> placed | 3 | YES | timestamp without time zone | NULL | NULL | NULL | timestamp
--> lines | 4 | YES | struct(sku varchar, n int)[] | NULL | NULL | NULL | json
SELECT schema_name FROM information_schema.schemata WHERE schema_name !~ '^pg_' ORDER BY 1;
--> ext
--> information_schema
--> public
--> shop
SELECT view_definition FROM information_schema.views;
--> SELECT id FROM shop.orders WHERE total > 100

SELECT table_schema, table_type FROM svv_tables WHERE table_name = 'orders' ORDER BY 1;
--> ext | EXTERNAL TABLE
--> shop | BASE TABLE
SELECT table_name, column_name, remarks FROM svv_columns WHERE table_schema <> 'ext' AND ordinal_position < 3 ORDER BY 1, 2;
--> big | id | NULL
--> orders | id | NULL
--> orders | total | gross
--> scratch | n | NULL
SELECT eskind, schemaname, databasename, esoptions FROM svv_external_schemas;
--> 1 | ext | shop | {"IAM_ROLE":"arn:aws:iam::1:role/r"}
SELECT schemaname, tablename, location LIKE '%/shop/orders-%', parameters LIKE '%ICEBERG%' FROM svv_external_tables ORDER BY 1;
--> ext | orders | t | t
--> shop | orders | t | t
SELECT * FROM pg_catalog.svv_external_columns WHERE schemaname = 'ext' ORDER BY columnnum;
--> columns: redshift_database_name | schemaname | tablename | columnname | external_type | columnnum | part_key | is_nullable
--> dev | ext | orders | id | bigint | 1 | 0 | false
--> dev | ext | orders | total | decimal(10,2) | 2 | 0 | true
--> dev | ext | orders | placed | timestamp | 3 | 1 | true
--> dev | ext | orders | lines | array<struct<sku:string,n:int>> | 4 | 0 | true

SELECT attrelid::regclass, format_type(atttypid, atttypmod), col_description(attrelid, attnum)
FROM pg_attribute WHERE attrelid = 'shop.orders'::regclass AND attnum = 2;
--> shop.orders | numeric(10,2) | gross
SELECT 'orders'::regclass;
--> error 42P01: orders
SELECT relname FROM pg_class WHERE pg_table_is_visible(oid) ORDER BY 1;
--> big
--> scratch
SET search_path TO absent, shop;
SELECT current_schema(), current_database(), current_setting('search_path'), to_regclass('orders') IS NOT NULL;
--> shop | dev | absent, shop | t
SELECT array_to_string(current_schemas(false), ' '), array_to_string(pg_catalog.current_schemas(true), ' ');
--> shop | pg_catalog shop
SELECT version() LIKE 'PostgreSQL 16.0 %';
--> t

SHOW TABLES FROM SCHEMA public;
--> dev | public | big | VIEW | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SHOW TABLES FROM SCHEMA dev.ext;
--> dev | ext | orders | EXTERNAL TABLE | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SHOW SCHEMAS LIKE 'e%';
--> dev | ext | NULL | external | NULL | shop | NULL
SHOW COLUMNS FROM TABLE public.big;
--> dev | public | big | id | 1 | NULL | YES | bigint | NULL | 64 | 0 | NULL | NULL | NULL | NULL | NULL | NULL
