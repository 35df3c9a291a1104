CREATE TABLE t (i int, b bigint, d decimal(8,2), f float, r real);
INSERT INTO t VALUES (1, 9223372036854775807, 1.00, 1, 0.1), (2, 9223372036854775806, 2.55, 2, 0.1), (NULL, NULL, NULL, NULL, NULL);

SELECT i + '1', '5' - i, '1' + 2, typeof(b - '1') FROM t WHERE i = 2;
--> 3 | 3 | 3 | BIGINT

-- AVG and SUM
SELECT avg(i), avg(-i), avg(b), avg(d), avg(-d), avg(f), sum(i), sum(d) FROM t;
--> 1 | -1 | 9223372036854775806 | 1.77 | -1.77 | 1.5 | 3 | 3.55
SELECT typeof(avg(i)), typeof(avg(i::smallint)), typeof(avg(d)), typeof(avg(r)), typeof(sum(i)), typeof(sum(d)) FROM t;
--> BIGINT | BIGINT | DECIMAL(38,2) | DOUBLE | BIGINT | DECIMAL(38,2)
SELECT avg(i), avg(d), sum(i), min(i), max(d), avg(NULL), sum(NULL) FROM t WHERE i IS NULL;
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT sum(b) FROM t;
--> error 22003: overflow
SELECT avg(DISTINCT n), sum(DISTINCT n), avg(n) FILTER (WHERE n < 9), avg(n::decimal(38,1)) FROM (VALUES (1), (1), (1), (9)) v(n);
--> 5 | 10 | 1 | 3.0
SELECT avg(d) OVER (ORDER BY i ROWS 1 PRECEDING), sum(i) OVER (), avg(i) OVER () / 2 FROM t ORDER BY i;
--> 1.00 | 3 | 0
--> 1.77 | 3 | 0
--> 2.55 | 3 | 0
SELECT range % 2, avg(range), sum(range), avg(7) FROM range(300000) GROUP BY 1 ORDER BY 1;
--> 0 | 149999 | 22499850000 | 7
--> 1 | 150000 | 22500000000 | 7
SELECT * FROM (SELECT i % 2 AS odd, i FROM t) PIVOT (avg(i) FOR odd IN (0, 1));
--> 2 | 1
SELECT system.main.avg(i) FROM t;
--> 1.5
SELECT ratio_to_report(i) OVER (), ratio_to_report(i - i) OVER (), ratio_to_report(d) OVER (PARTITION BY i) FROM t ORDER BY i;
--> 0.3333333333333333 | NULL | 1
--> 0.6666666666666666 | NULL | 1
--> NULL | NULL | NULL
SELECT ratio_to_report(count(*)) OVER () FROM range(4) GROUP BY range = 0 ORDER BY 1;
--> 0.25
--> 0.75
SELECT ratio_to_report(i) OVER (ORDER BY i) FROM t;
--> error 42601: no ORDER BY
SELECT APPROXIMATE COUNT(DISTINCT range % 1000), APPROXIMATE COUNT(DISTINCT NULL) FROM range(5000);
--> 1000 | 0

-- Division
SELECT 7 / 2, -7 / 2, 7 % 2, -7 % 2, mod(7, 4), 7 / 2::float, 7.5 % 2, interval '1 day' / 2, 7 / NULL, NULL / 1.5;
--> 3 | -3 | 1 | -1 | 3 | 3.5 | 1.5 | 12:00:00 | NULL | NULL
SELECT d / 3::decimal(8,2), -d / 3, i / 3.0, d / '0.5' FROM t ORDER BY i;
--> 0.333333333 | -0.3333333333333 | 0.3333 | 2.00000
--> 0.850000000 | -0.8500000000000 | 0.6666 | 5.10000
--> NULL | NULL | NULL | NULL
SELECT typeof(max(d / d)), typeof(max(d / i)), typeof(sum(d) / sum(d)), typeof(max(d * d)), typeof(max(d * b)) FROM t WHERE i > 5;
--> DECIMAL(17,9) | DECIMAL(19,13) | DECIMAL(38,4) | DECIMAL(16,4) | DECIMAL(28,2)
SELECT 9999999999999999999999999999999999999.8 / 99999999999999999999999999999999999999::decimal(38,0), 0.12345678::decimal(38,8) / 2::decimal(38,0);
--> 0.0999 | 0.06172839
SELECT 0.9::decimal(38,37) / 0.3::decimal(38,37), 1.123456789::decimal(38,9) / 0.001::decimal(38,3);
--> 3.0000 | 1123.456789
SELECT 99999999999999999999999999999999999999::decimal(38,0) / 0.5;
--> error 22003: overflow
SELECT 1 / 0;
--> error 22012: division by zero
SELECT i / (i - 1) FROM t;
--> error 22012: division by zero
SELECT i % 0 FROM t;
--> error 22012: division by zero
SELECT d / 0.0 FROM t;
--> error 22012: division by zero
SELECT d % (d - d) FROM t;
--> error 22012: division by zero
SELECT f / -0.0::float FROM t;
--> error 22012: division by zero
SELECT interval '1 day' / (i - 1) FROM t;
--> error 22012: division by zero
SELECT (-2147483647 - i) / -1 FROM t WHERE i = 1;
--> error 22003: Overflow
SELECT sum(i) / count(i), sum(d) / count(d), sum(f) / count(f) FROM t WHERE i IS NULL;
--> NULL | NULL | NULL
SELECT CASE WHEN i = 1 THEN 0 ELSE 10 / (i - 1) END, 10 / nullif(i - 1, 0), CASE WHEN i > 5 THEN 1 / 0 END FROM t WHERE i > 0 ORDER BY i;
--> 0 | NULL | NULL
--> 10 | 10 | NULL
SELECT i FROM t WHERE i <> 1 AND 10 / (i - 1) > 1;
--> 2
SELECT (SELECT max(d) FROM t) / (SELECT min(i) FROM t), (SELECT 6) % (SELECT 4);
--> 2.5500000000000 | 2
WITH c AS NOT MATERIALIZED (SELECT range / (range + 1) AS q, range / 2.0 AS h, avg(range) OVER () AS a FROM range(2)) SELECT * FROM c, c AS e WHERE c.h > e.h;
--> 0 | 0.5000 | 0 | 0 | 0.0000 | 0

-- Other arithmetic, and casts
SELECT 99999999999999.9999::decimal(18,4) * 99999999999999.9999::decimal(18,4), 1::decimal(18,10) + 2000000000, 1 - 0.25;
--> 9999999999999999980000000000.00000001 | 2000000001.0000000000 | 0.75
SELECT 99999999999999999999::decimal(20,0) * 99999999999999999999::decimal(20,0);
--> error 22003: overflow
SELECT typeof(r * i), typeof(r * r), typeof(d + r), -i FROM t WHERE i = 1;
--> DOUBLE | FLOAT | DOUBLE | -1
SELECT 16777217::float, 16777217::float(24), 1.5::decimal, CONVERT(decimal, 2.4), CONVERT(decimal(5, 1), '2.25'), CONVERT(int, NULL);
--> 16777217 | 1.6777216e+07 | 2 | 2 | 2.3 | NULL
SELECT trunc(1.99), trunc(-1.99, 1), trunc(NULL::float), trunc(f / 3, 2) FROM t WHERE i = 2;
--> 1 | -1.9 | NULL | 0.66

-- TO_CHAR and TO_NUMBER
SELECT '[' || to_char(n, f) || ']' FROM (VALUES (485, '999'), (-485, '999'), (485, 'FM999'), (1485, '9,999'), (12, '9G999'), (12, '0000'),
  (12, '9900'), (-0.1, '99.99'), (-0.1, 'FM9.99'), (0.1, '0.9'), (148.5, 'FM999.990'), (0, '999'), (0, 'FM9.9'), (-0.001, '9.99'),
  (99.995, '999D99'), (1234, '99'), (-125.8, '999D99S'), (-125.88, '$S999D99'), (-125.88, '$999D99PR'), (485, '999MI'), (-12, 'SG999'),
  (618.8, 'l99999D99'), (125, 'RN'), (618.8, 'FMrn'), (482, '999th'), (12.45, '99V9'), (485, '"No: "999'), (NULL, '9'), (1, NULL)) v(n, f);
--> [ 485]
--> [-485]
--> [485]
--> [ 1,485]
--> [    12]
--> [ 0012]
--> [   12]
--> [  -.10]
--> [-.1]
--> [ 0.1]
--> [148.500]
--> [   0]
--> [0.]
--> [  .00]
--> [ 100.00]
--> [ ##]
--> [125.80-]
--> [$-125.88]
--> [$<125.88>]
--> [485 ]
--> [- 12]
--> [$   618.80]
--> [           CXXV]
--> [dcxix]
--> [ 482nd]
--> [ 125]
--> [No:  485]
--> NULL
--> NULL
SELECT to_char(b, 'FM9,999,999,999,999,999,999'), to_char(1e20::float, 'FM999999999999999999999'), to_char('nan'::float, 'FM9.9'), to_char(r, 'FM0.99') FROM t WHERE i = 1;
--> 9,223,372,036,854,775,807 | 100000000000000000000 | #.# | 0.1
SELECT to_char(1, '9.9EEEE');
--> error 0A000: EEEE
SELECT to_number('12,454.8-', '99G999D9S'), to_number('$ 12,454.88', 'L 99G999D99'), to_number('<5>', '9PR'), to_number('1.29', '9.9'), to_number(NULL, '9'), to_number('1', NULL);
--> -12454.8 | 12454.88 | -5 | 1.2 | NULL | NULL
SELECT to_number('123', '99');
--> error 22003: more digits
SELECT to_number('1x', '99');
--> error 22P02: 1x
SELECT to_number('', '99');
--> error 22P02: invalid input

-- A quoted number is compared exactly, unless a cast rounds it.
SELECT d >= '7.004', d < '7004e-3', d IN ('7.004', '1'), d BETWEEN '7.001' AND '8', d = '7.000', d = '7.004'::decimal(10,2)
  FROM (SELECT 7::decimal(10,2) AS d) v;
--> f | t | f | f | t | t

-- These keep their argument's type.
SELECT ceil(7) / 2, floor(9007199254740993), ceiling(-1.5), floor(NULL), sign(-2.5) / 2 = -0.5, sign(2::float) / 2, sign(NULL::int);
--> 3 | 9007199254740993 | -1 | NULL | t | 0.5 | NULL
SELECT 2 ^ 3, pow(4, 0.5), power(NULL, 2), power(0, 0), dexp(0), exp(NULL), dlog1(1), dlog10(100), dlog10(NULL);
--> 8 | 2 | NULL | 1 | 1 | NULL | 0 | 2 | NULL
SELECT power(0, -1);
--> error 22023: zero raised
SELECT power(-8, 0.5);
--> error 22023: negative
SELECT exp(1000);
--> error 22003: out of range
SELECT 9223372036854775807::decimal(19,0) * -9223372036854775808::decimal(19,0), 9223372036854775808::decimal(19,0) * 2.0;
--> -85070591730234615856620279821087277056 | 18446744073709551616.0
SELECT sum(n::decimal(38,0)) FROM (VALUES (99999999999999999999999999999999999999), (1)) v(n);
--> error 22003: overflow

-- A percentile of decimals has the places that it needs.
SELECT median(n), percentile_cont(0.6) WITHIN GROUP (ORDER BY n), percentile_cont(0.25) WITHIN GROUP (ORDER BY n DESC),
  percentile_disc(0) WITHIN GROUP (ORDER BY n DESC), median(n) FILTER (WHERE false) FROM (VALUES (1.01), (1.02), (NULL)) v(n);
--> 1.015 | 1.016 | 1.0175 | 1.02 | NULL
SELECT n, median(n) OVER (), percentile_cont(0.5) WITHIN GROUP (ORDER BY n) OVER (PARTITION BY n > 1),
  percentile_disc(0.5) WITHIN GROUP (ORDER BY n DESC) OVER () FROM (VALUES (1), (2), (5)) v(n) ORDER BY 1;
--> 1 | 2 | 1 | 2
--> 2 | 2 | 3.5 | 2
--> 5 | 2 | 3.5 | 2

-- Beside a decimal of 38 digits, such as a sum, no other loses a place.
CREATE TABLE sales (price decimal(10,2), units decimal(10,0), rate decimal(8,4)) $PROPERTIES;
INSERT INTO sales VALUES (10.55, 11, 0.1234);
SELECT coalesce(sum(rate), sum(price)), least(sum(price), sum(units)), CASE WHEN true THEN sum(rate) ELSE sum(units) END,
  decode(1, 2, sum(units), 0.5), nvl2(1, sum(price)::decimal(38,0), sum(units)), nvl(1.5::decimal(38,0), sum(units)) FROM sales;
--> 0.1234 | 10.55 | 0.1234 | 0.5 | 11 | 2
SELECT price IN (SELECT sum(units) FROM sales), units::decimal(38,0) NOT IN (SELECT price FROM sales),
  price IN (SELECT sum(units) FROM sales i WHERE i.rate = o.rate),
  units::decimal(38,0) IN (SELECT price FROM sales i WHERE i.rate = o.rate),
  price::decimal(38,0) IN (SELECT sum(units) FROM sales), price::decimal(38,0) = units FROM sales o;
--> f | t | f | f | t | t
SELECT sum(price) FROM sales UNION ALL SELECT sum(units) FROM sales;
--> error 22003: decimal(38, 2)
SELECT price FROM sales FULL JOIN (SELECT sum(units) AS price FROM sales) s USING (price);
--> error 22003: decimal(38, 2)
SELECT sum(price)::decimal(38,0) FROM sales UNION SELECT sum(units) FROM sales UNION SELECT 11.00;
--> 11
SELECT round(1255, -1), round(1.255, 2::bigint), round(units::int, units::int) FROM sales;
--> 1260 | 1.26 | 11
SELECT round(2147483647, -1);
--> error 22003
SELECT count(*) FROM (SELECT CASE random()::int WHEN 0 THEN 'a' WHEN 1 THEN 'b' END AS x FROM range(200)) WHERE x IS NULL;
--> 0
SELECT count(x) FROM (SELECT CASE random()::int WHEN 0 THEN range WHEN 1 THEN -range END AS x FROM range(200));
--> 200
SELECT CASE random()::int WHEN 0 THEN (SELECT 1) WHEN 1 THEN 2 END;
--> error 0A000: random
SELECT 1::decimal(38, 0) % 0.1, mod(-7::decimal(38, 0), 0.3), 0.25 % 99999999999999999999999999999999999999, 7.25 % 2::decimal(38, 0);
--> 0.0 | -0.1 | 0.25 | 1.25
