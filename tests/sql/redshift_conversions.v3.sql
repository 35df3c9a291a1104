-- Texts that stand for numbers, dates and times, and numbers that become texts.
CREATE TABLE t (i int, b bigint, d decimal(10,2), s varchar, f float, day date, ts datetime);
INSERT INTO t VALUES (7, 1700000000123, 12.34, '12', 2, '1/31/2024', 'Jan 31, 2024 10:20 PM'),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL);

SELECT d + '0.004', '0.004' - d, d * '0.5', d / '0.5' = 24.68, f * '2', f + '0.5', i * '2' FROM t ORDER BY i;
--> 12.344 | -12.336 | 6.170 | t | 4 | 2.5 | 14
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT d * 'half' FROM t;
--> error 22P02: half
SELECT nvl(s, 0), coalesce(s, d, 1.5), isnull(i, '0'), nvl(d, '0.004'), least(d, '0.004'), nvl(NULL, NULL) FROM t ORDER BY i;
--> 12 | 12 | 7 | 12.340 | 0.004 | NULL
--> 0 | 1.5 | 0 | 0.004 | 0.004 | NULL
SELECT CASE WHEN i = 7 THEN d ELSE '0.004' END, decode(i, 7, '0.005', d), nvl2(i, '0.006', d) FROM t ORDER BY i;
--> 12.340 | 0.005 | 0.006
--> 0.004 | NULL | NULL
SELECT nvl(day, i) FROM t;
--> error 42601: COALESCE

-- A cast that the user wrote rounds, in a view too.
CREATE VIEW rounded AS SELECT d = '12.344'::decimal(10,2) AS written, d = '12.344' AS implied FROM t WHERE i = 7;
SELECT * FROM rounded;
--> t | f

SELECT f::varchar, f || '', 1e15::text, 1.1::real::text, 'NaN'::float::text, (-0.5)::decimal(2,2)::text FROM t ORDER BY i;
--> 2 | 2 | 1e+15 | 1.1 | NaN | -0.50
--> NULL | NULL | 1e+15 | 1.1 | NaN | -0.50
SELECT try_cast('\xZZ' AS varbyte), try_cast('\x6' AS varbyte), try_cast('\x61' AS varbyte), 'a'::varbyte + 'b'::varbyte;
--> NULL | NULL | \x61 | \x6162

SELECT day, ts FROM t WHERE day = '01-31-2024';
--> 2024-01-31 | 2024-01-31 22:20:00
SELECT DISTINCT text::date FROM (VALUES ('January 8, 1999'), ('1999-01-08'), ('1/8/1999'), ('01/08/99'), ('1999-Jan-08'),
  ('Jan-08-1999'), ('08-Jan-99'), ('19990108'), ('990108'), ('1999/1/8'), (' 1999-01-08 04:05 '), (NULL)) v(text) ORDER BY 1;
--> 1999-01-08
--> NULL
SELECT '01-02-03'::date, '12-01-69 1:02'::timestamp, '0012-01-08'::date, try_cast('1/8/1999' AS date) + 1, try_cast('31/12/2008' AS date);
--> 2003-01-02 | 2069-12-01 01:02:00 | 0012-01-08 | 1999-01-09 | NULL
SET DateStyle TO 'ISO, DMY';
SELECT '01-02-03'::date, 'Jan 2 03'::date, '2003-01-02'::date;
--> 2003-02-01 | 2003-01-02 | 2003-01-02
SET DateStyle TO 'ISO, YMD';
SELECT '01-02-03'::date;
--> 2001-02-03
RESET DateStyle;
SELECT '04:05:06 PM'::time, '4:05 pm'::time, '12:30 AM'::time, '12:30 PM'::time, '2024-07-01 10:00:00.5 PM'::timestamp;
--> 16:05:06 | 16:05:00 | 00:30:00 | 12:30:00 | 2024-07-01 22:00:00.5
SELECT '2024-01-31 +05:30'::date, '2024-01-31 -03:30'::date, '2024-01-31 -08'::date;
--> 2024-01-31 | 2024-01-31 | 2024-01-31
SELECT '10:15:5'::time, '4:5:06'::time, '2024-01-31 4:05:6'::timestamp;
--> 10:15:05 | 04:05:06 | 2024-01-31 04:05:06
SELECT 'today'::date = current_date, 'tomorrow'::timestamp - 'yesterday'::timestamp, 'now'::timestamp = sysdate, 'now'::timestamptz = now();
--> t | 2 days | t | t

-- An abbreviation is a fixed offset.
SELECT ('2024-07-01 10:00 ' || zone)::timestamptz FROM (VALUES ('PST'), ('BST'), ('-0400'), ('America/Los_Angeles')) v(zone) ORDER BY 1;
--> 2024-07-01 09:00:00+00
--> 2024-07-01 14:00:00+00
--> 2024-07-01 17:00:00+00
--> 2024-07-01 18:00:00+00
SELECT try_cast('2024-07-01 10:00:00 IST' AS timestamptz), timestamp '2024-07-01 10:00' AT TIME ZONE 'PST',
  timestamptz '2024-07-01 10:00Z' AT TIME ZONE 'BST', timezone('UTC+3', timestamptz '2024-07-01 10:00Z'), ts AT TIME ZONE NULL FROM t LIMIT 1;
--> NULL | 2024-07-01 18:00:00+00 | 2024-07-01 11:00:00 | 2024-07-01 07:00:00 | NULL

SELECT interval '1 qtr, 2 days', ts - '1 hour', ts - '2024-01-31', timestamp 'epoch' + b * interval '0.001 second' FROM t ORDER BY i;
--> 3 mons 2 days | 2024-01-31 21:20:00 | 22:20:00 | 2023-11-14 22:13:20.123
--> 3 mons 2 days | NULL | NULL | NULL
SELECT upper(i), split_part(day, '-', 2), strpos(d, '.'), reverse(d), trim(i), translate(i, 7, 8), char_length(d) FROM t ORDER BY i;
--> 7 | 01 | 3 | 43.21 | 7 | 8 | 5
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
