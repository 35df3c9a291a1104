CREATE TABLE t (id int, v super) $PROPERTIES;
INSERT INTO t SELECT id, json_parse(text) FROM (VALUES
  (1, '{"n": 10, "s": "P", "Up": 1, "a": [1, 2.5, "x", {"b": [7, 8]}, null], "big": 9007199254740993}'),
  (2, '{"n": 1.5, "s": 3, "a": []}'), (3, '{"n": -2, "s": "Q", "a": "none"}'), (4, '[[1, 2], [3]]'), (5, NULL)) j(id, text);
SELECT json_parse('{"a": 1');
--> error 22P02: JSON

-- Navigation and casts are lax
SELECT v.s, v.a[0], t.v.a[3].b[1], v.a[9], v.a[-1], v.a[id], v.absent.deeper, v['Up'], v[1][0] FROM t WHERE id IN (1, 3, 4, 5) ORDER BY id;
--> "P" | 1 | 8 | NULL | NULL | 2.5 | NULL | 1 | NULL
--> "Q" | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 3
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT v.s::varchar, v.s::int, v.a::varchar, v.n::decimal(5,1), v.big::bigint, len(v.s) FROM t WHERE id < 3 ORDER BY id;
--> P | NULL | NULL | 10.0 | 9007199254740993 | 1
--> 3 | 3 | NULL | 1.5 | NULL | 1
SELECT json_typeof(v), json_typeof(v.s), is_array(v.a), is_object(v), is_scalar(v.s), is_varchar(v.s), is_boolean(v), get_array_length(v.a) FROM t WHERE id <> 3 ORDER BY id;
--> object | string | t | t | t | t | f | 5
--> object | number | t | t | t | f | f | 0
--> array | NULL | f | f | f | f | f | NULL
--> NULL | NULL | f | f | f | f | f | NULL
SELECT json_serialize(v.a), json_serialize(v.s), subarray(v.a, 1, 2) FROM t WHERE id IN (1, 5) ORDER BY id;
--> [1,2.5,"x",{"b":[7,8]},null] | "P" | [2.5,"x"]
--> NULL | NULL | NULL
SELECT array(1, 'a', NULL), array(), split_to_array('a|b', '|'), split_to_array('a,b')[1], split_to_array(NULL), json_parse(NULL);
--> [1,"a",null] | [] | ["a","b"] | "b" | NULL | NULL

-- Values compare by what they are, however they are stored
SELECT v.s = 'P', v.s <> 'P', v.s > 'P', v.s < 5, v.n > 1.2, v.n IN (10, 1.5), v.n BETWEEN 0 AND 2 FROM t WHERE id <> 4 ORDER BY id;
--> t | f | f | NULL | t | t | f
--> f | t | NULL | t | t | t | t
--> f | t | t | NULL | f | f | f
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT count(*) FILTER (WHERE v.big = 9007199254740993), count(*) FILTER (WHERE v.big = 9007199254740992) FROM t;
--> 1 | 0
SELECT v.n FROM t WHERE id < 4 ORDER BY v.n;
--> -2
--> 1.5
--> 10
SELECT id FROM t JOIN (VALUES (10.0), (-2)) k(n) ON v.n = k.n WHERE v.n IN (SELECT range - 5 FROM range(20)) ORDER BY id;
--> 1
--> 3
CREATE TEMP TABLE mixed AS SELECT e FROM (SELECT array(5, 5::bigint, 5.0, 'a', true, json_parse('{"a":1,"b":2}'), json_parse('{"b":2,"a":1}'), array(1)) AS a) s, s.a e;
SELECT json_typeof(e), count(*) FROM mixed GROUP BY e ORDER BY e;
--> boolean | 1
--> number | 3
--> string | 1
--> array | 1
--> object | 2
SELECT count(DISTINCT e), (SELECT count(*) FROM (SELECT DISTINCT e FROM mixed)), (SELECT count(*) FROM (SELECT e FROM mixed UNION SELECT e FROM mixed)) FROM mixed;
--> 5 | 5 | 5
SELECT min(v.n), max(v.n), sum(v.n), avg(v.s), sum(v.n * 2), max(abs(v.n) + 0), min(round(v.n, 1)), max(v.n / 4.0) FROM t;
--> -2 | 10 | 9.5 | 3 | 19 | 10 | -2 | 2.5
SELECT v.big + 1 FROM t;
--> error 22003: Cast it to bigint
SELECT v.n / 4 FROM t;
--> error 42883: Cast the super value

-- Unnesting
SELECT id, place, e FROM t, t.v.a AS e AT place ORDER BY place;
--> 1 | 0 | 1
--> 1 | 1 | 2.5
--> 1 | 2 | "x"
--> 1 | 3 | {"b":[7,8]}
--> 1 | 4 | NULL
SELECT n FROM t, t.v AS part, part AS n ORDER BY n;
--> 1
--> 2
--> 3
SELECT sum(n::int) FROM t, t.v.a e, e.b n;
--> 15
SELECT count(*), sum(e) FROM (SELECT json_parse(CASE WHEN range % 3 = 0 THEN '{}' ELSE '[1,' || range || ']' END) AS v FROM range(6000)) s, s.v e;
--> 8000 | 12004000

SELECT array_concat(array(1, 2), array('a')), array_concat(array(1), 2::super), array_concat(array(), array());
--> [1,2,"a"] | NULL | []

-- A table of the user's is not PostgreSQL's catalog, whatever its name.
CREATE TABLE pg_scores AS SELECT [5, 6] AS scores;
SELECT scores[0] FROM pg_scores;
--> 5

-- A cast that nobody wrote is as lax as one that somebody did.
SELECT json_parse('{"c": "x"}') || 'y', json_parse('"x"') || 'y', round(json_parse('"12"')), abs(json_parse('-2'));
--> NULL | xy | NULL | 2
