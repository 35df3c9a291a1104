SELECT getdate() = date_trunc('second', getdate()), abs(datediff(s, sysdate, getdate())) < 600, typeof(getdate()), typeof(sysdate);
--> t | t | TIMESTAMP | TIMESTAMP
BEGIN;
CREATE TEMP TABLE began AS SELECT sysdate AS at;
SELECT at = sysdate FROM began;
--> t
ROLLBACK;
CREATE TEMP TABLE stamped (n int, at timestamp DEFAULT getdate());
INSERT INTO stamped VALUES (1);
SELECT at BETWEEN dateadd(hour, -1, sysdate) AND getdate() FROM stamped;
--> t

-- DATEADD and ADD_MONTHS
SELECT dateadd(month, 18, '2008-02-28'), dateadd(m, 30, date '2008-02-28'), dateadd('Qtr', -1, '2008-05-31 10:00'), date_add('w', 1, '20080228');
--> 2009-08-28 00:00:00 | 2008-02-28 00:30:00 | 2008-02-29 10:00:00 | 2008-03-06 00:00:00
SELECT dateadd(month, 12, '2016-02-29'), dateadd(year, 1, '2016-02-29'), dateadd(mon, 1, '2008-04-30'), dateadd(us, -1, '1970-01-01');
--> 2017-02-28 00:00:00 | 2017-03-01 00:00:00 | 2008-05-30 00:00:00 | 1969-12-31 23:59:59.999999
SELECT dateadd(hour, 12, time '13:24:55'), dateadd(h, -25, time '00:00'), dateadd(day, 1, 'infinity'::timestamp), dateadd(day, NULL, getdate()), dateadd(day, 1, NULL), dateadd(NULL, 1, getdate());
--> 01:24:55 | 23:00:00 | infinity | NULL | NULL | NULL
SELECT dateadd(day, day, '2026-01-01') FROM (SELECT 2 AS day);
--> 2026-01-03 00:00:00
SELECT dateadd(year, 9223372036854775807, '2026-01-01');
--> error 22003: out of range
SELECT dateadd('fortnight', 1, '2026-01-01');
--> error 22023: fortnight
SELECT dateadd(day, 1, time '10:00');
--> error 42883: no such part
SELECT dateadd(day, 1);
--> error 42883: function dateadd(varchar, integer) does not exist
SELECT add_months('2008-03-31', 1), add_months('2008-04-30 10:00', 1), add_months(date '2008-03-30', -1), add_months(NULL, 1), add_months('2008-01-01', NULL);
--> 2008-04-30 00:00:00 | 2008-05-31 10:00:00 | 2008-02-29 00:00:00 | NULL | NULL
SELECT timestamp '2026-01-01 10:00' + 1, 1 + timestamp '2026-01-01', timestamp '2026-01-01' - 1, date '2026-01-01' + 1::bigint, date '2026-01-03' - '20260101';
--> 2026-01-02 10:00:00 | 2026-01-02 00:00:00 | 2025-12-31 00:00:00 | 2026-01-02 | 2

-- DATEDIFF and MONTHS_BETWEEN
SELECT datediff(week, '2009-01-01', '2009-12-31'), datediff(hour, '2023-01-01', '2023-01-03 05:04:03'), datediff(qtr, '1998-07-01', '2008-06-05'), datediff(y, '2008-12-31', '2009-01-01');
--> 52 | 53 | 39 | 1
SELECT datediff(w, '2026-01-03', '2026-01-04'), datediff(w, '2026-01-04', '2026-01-10'), datediff(w, '1969-12-27', '1969-12-28'), date_diff('day', '2026-01-02', '2026-01-01 23:59');
--> 1 | 0 | 1 | -1
SELECT datediff(s, '1969-12-31 23:59:59.5', '1970-01-01'), datediff(c, '2000-01-01', '2001-01-01'), datediff(hour, time '20:00', '15:24:45'), datediff(day, NULL, '2026-01-01');
--> 1 | 1 | -5 | NULL
SELECT datediff(day, '2026-01-01', 'infinity');
--> error 22003: out of range
SELECT months_between('1969-01-18', '1969-03-18'), months_between('2014-09-30 10:00', '2014-08-31'), round(months_between('2008-12-25 15:00', '2008-01-21 19:30'), 2), months_between(NULL, '2026-01-01');
--> -2 | 1 | 11.12 | NULL

-- Fields
CREATE TABLE t AS SELECT timestamp '2009-09-21 11:10:03.189717' AS ts UNION ALL SELECT NULL;
SELECT date_part(sec, ts), date_part(dow, ts), date_part('w', ts), date_part(doy, ts), date_part(us, ts), date_part(epoch, ts), date_part(yr, ts) / 2 FROM t ORDER BY ts;
--> 3.189717 | 1 | 39 | 264 | 189717 | 1253531403.189717 | 1004.5
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT extract(sec FROM ts), extract(ms FROM ts), extract(m FROM ts), extract(epoch FROM ts), extract(year FROM ts) / 2, extract(decade FROM ts), extract(century FROM ts) FROM t ORDER BY ts;
--> 3 | 189 | 10 | 1253531403 | 1004 | 201 | 21
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT date_part(minute, timestamp '20230104 04:05:06.789'), date_part(month, '2022-05-02'), extract(hour FROM time '18:25'), extract(epoch FROM interval '1 day'), date_part_year('2008-02-03'), date_part_year(NULL);
--> 5 | 5 | 18 | 86400 | 2008 | NULL
SELECT trunc(ts), date_trunc('mon', ts), date_trunc('week', '2022-04-30'), last_day(ts), next_day(ts, 'Monday'), next_day(ts, 'tu') FROM t ORDER BY ts;
--> 2009-09-21 | 2009-09-01 00:00:00 | 2022-04-25 00:00:00 | 2009-09-30 | 2009-09-28 | 2009-09-22
--> NULL | NULL | 2022-04-25 00:00:00 | NULL | NULL | NULL
SELECT next_day('2026-01-01', 'S');
--> error 22023: not a day

-- Zones
SELECT convert_timezone(zone, '2008-08-24 09:36:12') FROM (VALUES ('PST'), ('us/pacific'), ('NEWZONE +2'), ('NEWZONE-2:15'), ('Asia/Kathmandu'), ('EST5EDT'), (NULL)) v(zone);
--> 2008-08-24 01:36:12
--> 2008-08-24 02:36:12
--> 2008-08-24 07:36:12
--> 2008-08-24 11:51:12
--> 2008-08-24 15:21:12
--> 2008-08-24 05:36:12
--> NULL
SELECT convert_timezone('EST', 'PST', '20080305 12:25:29'), convert_timezone('America/New_York', 'UTC', '2026-03-08 02:30'), convert_timezone('America/New_York', 'UTC', '2026-11-01 01:30'), convert_timezone('UTC', NULL);
--> 2008-03-05 09:25:29 | 2026-03-08 07:30:00 | 2026-11-01 06:30:00 | NULL
SELECT convert_timezone('IST', '2026-01-01');
--> error 22023: not known
SET timezone = 'UTC+3';
SELECT timestamptz '2026-01-01 12:00:00Z', datediff(h, convert_timezone('UTC+3', now()), getdate() + interval '1 minute') IN (0, 1);
--> 2026-01-01 09:00:00-03 | t
SET timezone = '+03:00';
SELECT timestamptz '2026-01-01 12:00:00Z';
--> 2026-01-01 15:00:00+03
SET TIME ZONE INTERVAL '-8 hours';
SELECT timestamptz '2026-01-01 12:00:00Z';
--> 2026-01-01 04:00:00-08
SET timezone = 'UTC+5:30';
--> error 22023: whole hours
SET timezone = 'BST';
--> error 22023: not known
SET timezone = 'America/New_York';
SELECT dateadd(day, 1, at), dateadd(hour, 24, at), datediff(hour, at, dateadd(day, 1, at)), to_char(at, 'HH24 TZ OF'), trunc(at + interval '11 hours') FROM (SELECT timestamptz '2026-03-07 12:00' AS at);
--> 2026-03-08 12:00:00-04 | 2026-03-08 13:00:00-04 | 23 | 12 EST -05 | 2026-03-07
SELECT to_timestamp('2026-07-01 12', 'YYYY-MM-DD HH24'), convert_timezone('Asia/Tokyo', timestamptz '2026-07-01 00:00:00Z');
--> 2026-07-01 12:00:00-04 | 2026-07-01 09:00:00
RESET timezone;

-- Formats
SELECT '[' || to_char(timestamp '2009-05-03 23:05:09.012345', f) || ']' FROM (VALUES ('MONTH-DY-DD-YYYY HH12:MIPM'), ('FMMonth FMDDth, FMDay'), ('mon dy a.m. AD'),
  ('YYY YY Y Y,YYY CC Q'), ('DDD D ID W WW IW IYYY J RM'), ('HH24:MI:SS.MS US SSSS TZ'), ('YYYY-MM-DD"T"HH24 "é\"" é'), ('yyyymmdd'), (''), (NULL)) v(f);
--> [MAY      -SUN-03-2009 11:05PM]
--> [May 3rd, Sunday]
--> [may sun p.m. AD]
--> [009 09 9 2,009 21 2]
--> [123 1 7 1 18 18 2009 2454955 V   ]
--> [23:05:09.012 012345 83109 UTC]
--> [2009-05-03T23 é" é]
--> [20090503]
--> []
--> NULL
SELECT to_char(date '2021-01-01', 'IYYY-IW HH12 AM'), to_char(time '13:05', 'HH:MI'), to_char(make_date(-43, 3, 15), 'YYYY BC'), to_char(NULL, 'YYYY'), to_char('infinity'::date, 'YYYY');
--> 2020-53 12 AM | 01:05 | 0044 BC | NULL | NULL
SELECT to_date(s, f) FROM (VALUES ('02 Oct 2001', 'DD Mon YYYY'), ('20010631', 'YYYYMMDD'), ('1/2/69', 'MM/DD/YY'), ('1-2-70', 'MM/DD/YY'), ('2024 366', 'YYYY DDD'),
  ('Friday, march  1st 2024', 'Day, Month DDth YYYY'), ('2026-01-31 10:00', 'YYYY-MM-DD'), ('20260131100000', 'YYYYMMDD'), ('2026', 'YYYY-MM'), ('', 'YYYY'), (NULL, 'YYYY'), ('1', NULL)) v(s, f);
--> 2001-10-02
--> 2001-07-01
--> 2069-01-02
--> 1970-01-02
--> 2024-12-31
--> 2024-03-01
--> 2026-01-31
--> 2026-01-31
--> 2026-01-01
--> 0001-01-01
--> NULL
--> NULL
SELECT to_date(20260131, 'YYYYMMDD'), to_date('2026.1.31', 'YYYY-MM-DD'), to_timestamp('2011-12-18 24:38:15', 'YYYY-MM-DD HH24:MI:SS'), to_timestamp('2026-01-01T12:00:01.3 am', 'YYYY-MM-DD"T"HH:MI:SS.MS PM'), to_timestamp(60), to_timestamp(NULL, 'YYYY');
--> 2026-01-31 | 2026-01-31 | 2011-12-19 00:38:15+00 | 2026-01-01 00:00:01.3+00 | 1970-01-01 00:01:00+00 | NULL
SELECT to_date('20010631', 'YYYYMMDD', true);
--> error 22007: out of range
SELECT to_timestamp('2011-12-18 24:38', 'YYYY-MM-DD HH24:MI', true);
--> error 22007: out of range
SELECT to_date('2026-Jan-01', 'YYYY-MM-DD');
--> error 22007: for "MM"
SELECT to_timestamp('2026 +02', 'YYYY OF');
--> error 0A000: OF

SET timezone TO 'UTC';
SELECT date_trunc('century', date '2000-12-31'), date_trunc('c', timestamp '2001-01-01'), date_trunc('millennium', date '2020-04-30'),
  date_trunc('century', NULL::date);
--> 1901-01-01 00:00:00 | 2001-01-01 00:00:00 | 2001-01-01 00:00:00 | NULL
SELECT datediff(day, a, b), datediff(week, a, b), datediff(month, a, b), datediff(hour, b, a)
  FROM (VALUES (date '1969-12-27', date '1970-01-04'), (NULL, date '1970-01-04')) v(a, b) ORDER BY a;
--> 8 | 2 | 1 | -192
--> NULL | NULL | NULL | NULL

SELECT '040506'::time, t::time, t::date, '19990108 040506'::timestamp FROM (SELECT '101112' AS t);
--> 04:05:06 | 10:11:12 | 2010-11-12 | 1999-01-08 04:05:06
