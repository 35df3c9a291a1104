SET TIME ZONE 'asia/tokyo';
--> tag: SET
SHOW timezone;
--> columns: TimeZone
--> Asia/Tokyo

-- ROLLBACK and an error undo SET. Any end undoes SET LOCAL.
BEGIN;
SET timezone = -5;
SELECT '2026-01-01 12:00:00+00'::timestamptz;
--> 2026-01-01 07:00:00-05
ROLLBACK;
SET timezone TO UTC; SELECT * FROM absent;
--> error 42P01: absent
BEGIN;
SET application_name = 'kept';
SET LOCAL timezone TO UTC;
COMMIT;
SELECT '2026-01-01 12:00:00+00'::timestamptz;
--> 2026-01-01 21:00:00+09
SHOW application_name;
--> kept
RESET ALL;
SELECT '2026-01-01 12:00:00+00'::timestamptz;
--> 2026-01-01 12:00:00+00

SET extra_float_digits = 3;
SET DateStyle TO ISO, MDY;
SET client_encoding = 'utf-8';
SET standard_conforming_strings = on;
SET timezone = 'Mars/Olympus';
--> error 22023: Mars/Olympus
SET multi_table_transactions = maybe;
--> error 22023: on or off
SET client_encoding = 'LATIN1';
--> error 0A000: UTF8
SET server_version = '1';
--> error 55000: cannot be changed
SET threads = 1;
--> error 42704: threads

SET statement_timeout = '200ms';
SELECT count(*) FROM range(1000000000000000) r(n) WHERE n % 7 = 8 + n % 2;
--> error 57014: statement timeout
SET statement_timeout = DEFAULT;
DEALLOCATE absent;
--> error 26000: absent
DEALLOCATE ALL;
--> tag: DEALLOCATE ALL

SET wlm_query_slot_count TO 3;
SET analyze_threshold_percent TO 0.01;
SET mv_enable_aqmv_for_session TO false;
SET json_serialization_enable TO true;
SHOW wlm_query_slot_count;
--> 3
SET wlm_query_slot_count TO 51;
--> error 22023: from 1 to 50
SET navigate_super_null_on_error TO off;
--> error 0A000: only on
