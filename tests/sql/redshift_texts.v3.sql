-- Backslashes
SELECT 'a\tb', len('\\');
--> notice: standard_conforming_strings
--> a\tb | 2
SET standard_conforming_strings TO off;
SELECT len('a\tb'), 'it\'s; ok', len('\\'), regexp_substr('a12', '\\d+'), 'a_b' LIKE 'a\\_b', $$\t$$;
--> 3 | it's; ok | 1 | 12 | t | \t
RESET standard_conforming_strings;

SELECT concat('a', NULL), concat('a', 1), concat(1, 2, 'c'), 'a' + 'b', 'a' + NULL::varchar, concat('\x01'::varbyte, '\x02'::varbyte);
--> NULL | a1 | 12c | ab | NULL | \x0102
SELECT substring('caterpillar', -2, 6), substring('caterpillar', -5, 4), substring('héllo' FROM 2 FOR 2), substr('héllo', -3), substring('abc', 9), substring('abc', 2, 9223372036854775807);
--> cat |  | él | héllo |  | bc
SELECT substring(date '2026-01-31', 6, 2), substring('abc'::varbyte, 2, 1), substring(NULL, 1), substring('a', NULL), substring('a', 1, NULL);
--> 01 | \x62 | NULL | NULL | NULL
SELECT substring('abc', 1, -1);
--> error 22023: negative
SELECT 'Fourscore'::varchar(5), 'éé'::varchar(3), CAST(s AS char(2)), s::char, s::varchar, s::varchar(max), CONVERT(varchar(2), s), NULL::varchar(1) FROM (SELECT 'abc' AS s);
--> Fours | é | ab | a | abc | abc | ab | NULL
SELECT charindex('g', 'dég'), charindex('x', 'dog'), charindex(NULL, 'a'), btrim('  a '), btrim('xyaxy', 'yx'), btrim(NULL), btrim('a', NULL), len('é'), length(123), octet_length('é'), len(NULL);
--> 3 | 0 | NULL | a | a | NULL | NULL | 1 | 3 | 2 | NULL
SELECT initcap('all non-MUSICAL théÂtre élan o''neil a_b 1st'), initcap(''), initcap(NULL), replicate('ab', 2), replicate('a', 0), replicate(NULL, 2);
--> All Non-Musical Théâtre Élan O'Neil A_B 1st |  | NULL | abab |  | NULL
SELECT lpad(7, 3, 0), rpad('a', 2::bigint) || '|', left(12345, 2), right(12345, 2), replace(121, 1, 'x'), left(md5(1), 4), to_hex(255), lpad(NULL, 1), left(NULL, 1), to_hex(NULL::int);
--> 007 | a | | 12 | 45 | x2x | c4ca | ff | NULL | NULL | NULL
SELECT quote_ident('a_1'), quote_ident('A"b'), quote_ident('select'), quote_ident(''), quote_ident(NULL), quote_literal('it''s'), quote_literal(1), quote_literal(NULL);
--> a_1 | "A""b" | "select" | "" | NULL | 'it''s' | '1' | NULL
SELECT left(sha2('abc', 224), 8), sha2('', 0) = sha256(''), left(sha2('abc', 384), 8), left(sha2('abc'::varbyte, 512), 8), sha2(NULL, 256), left(func_sha1('abc'), 8), func_sha1(NULL);
--> 23097d22 | t | cb00753f | ddaf35a1 | NULL | a9993e36 | NULL
SELECT sha2('a', 1);
--> error 22023: 224
SELECT fnv_hash(1), fnv_hash(1::smallint), fnv_hash(1::bigint), fnv_hash('cd', fnv_hash('ab')), fnv_hash(NULL);
--> -5968735742475085980 | 589727492704079044 | -8517097267634966620 | -281581062704388899 | NULL
SELECT strtol('0xf', 16), strtol(' -110101', 2), strtol('', 10), strtol(NULL, 10);
--> 15 | -53 | 0 | NULL
SELECT strtol('8000000000000000', 16);
--> error 22003: out of range
SELECT strtol('12', 2);
--> error 22P02: base 2

-- Patterns
SELECT s LIKE 'a\_%', s LIKE p, s NOT LIKE p, s ILIKE 'A\_B', s NOT ILIKE 'A\_B', s LIKE 'a^_b' ESCAPE '^', s LIKE 'a_b', 12 LIKE '1%' FROM (VALUES ('a_b', '_\__'), ('axb', '_\__'), (NULL, NULL)) v(s, p);
--> t | t | f | t | f | t | t | t
--> f | f | t | f | t | f | t | t
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | t
SELECT 'a%' LIKE 'a\%', 'ab' LIKE 'a\%', 'a\b' LIKE 'a\\%', 'a' LIKE NULL;
--> t | f | t | NULL
SELECT 'abc' ~ 'b', 'abc' !~ 'b', 'abc' ~ '^b', 'abc' ~* 'B', 'abc' !~* 'B', E'a\nb' ~ 'a.b', NULL ~ 'a', 'a' ~ NULL, NOT 'abc' ~ 'b', regexp_full_match('abc', 'b'), ~1;
--> t | f | f | t | f | t | NULL | NULL | f | f | -2
SELECT 'abc' SIMILAR TO p, 'abc' NOT SIMILAR TO p FROM (VALUES ('a%'), ('_(b|d)_'), ('a.c'), ('b'), ('x|%c'), ('[[:alpha:]_]{3}'), ('a\_c'), (NULL)) v(p);
--> t | f
--> t | f
--> f | t
--> f | t
--> t | f
--> t | f
--> f | t
--> NULL | NULL
SELECT 'a_c' SIMILAR TO 'a' || '^_c' ESCAPE '^', 'abc' NOT SIMILAR TO 'a^_c' ESCAPE '^', 'a\' SIMILAR TO 'a\' ESCAPE '', 'a' SIMILAR TO 'a' AND 'a%' LIKE 'a!%' ESCAPE '!';
--> t | t | t | t
SELECT regexp_replace('a-b-c', '-'), regexp_replace('é-b-c', '-', '+', 3), regexp_replace('the fox', 'FOX', 'dog', 1, 'i'), regexp_replace('ab', '(a)(b)', '\2$1\\$'), regexp_replace('ab', 'x*', '-'), regexp_replace('ab', 'b', 'c', 9);
--> abc | é-b+c | the dog | ba\$ | -a-b- | ab
SELECT regexp_replace(NULL, 'a'), regexp_replace('a', NULL), regexp_replace('a', 'b', NULL), regexp_substr(NULL, 'a'), regexp_instr('a', NULL), regexp_count(NULL, 'a');
--> NULL | NULL | NULL | NULL | NULL | NULL
SELECT regexp_substr('a@b.c', '@[^.]*'), regexp_substr('This is a cat, this is a dog.', 'this is a (\w+)', 1, 2, 'ie'), regexp_substr('a', 'b'), regexp_substr('a', 'a', 5), regexp_substr('a', 'a', 1, 0);
--> @b | dog |  |  | NULL
SELECT regexp_substr('abc', 'a|ab'), regexp_substr('abc', 'a|ab', 1, 1, 'p'), regexp_substr('<a><b>', '<.*?>');
--> ab | a | <a>
SELECT regexp_instr('the fox', 'FOX', 1, 1, 0, 'i'), regexp_instr('éaéa', 'a', 1, 2), regexp_instr('éaéa', 'a', 3, 1, 1), regexp_instr('a', 'b'), regexp_instr('a', 'a', 1, 0), regexp_instr('abc', 'a(b)', 1, 1, 0, 'e');
--> 5 | 4 | 5 | 0 | 0 | 2
SELECT regexp_count('abcdefghijklmnopqrstuvwxyz', '[a-z]{3}'), regexp_count('aaa', 'a', 2), regexp_count('aaa', '^a'), regexp_count('', 'a'), regexp_count('A', 'a', -1, 'i');
--> 8 | 2 | 1 | 0 | 1
SELECT regexp_count('a', '(?=a)', 1, 'p');
--> error 22023: Lookahead
SELECT regexp_count('a', 'a', 1, 'g');
--> error 22023: not parameters

-- LISTAGG
CREATE TABLE t (g int, n int, s varchar);
INSERT INTO t VALUES (1, 10, 'a'), (1, 9, ''), (1, 9, 'b'), (1, 1, NULL), (2, NULL, NULL);
SELECT listagg(s) WITHIN GROUP (ORDER BY n, s), listagg(s, ', ') WITHIN GROUP (ORDER BY s DESC), listagg(DISTINCT n, '|') WITHIN GROUP (ORDER BY n), len(listagg(s, NULL)) FROM t GROUP BY g ORDER BY g;
--> ba | b, a | 1|9|10 | 2
--> NULL | NULL | NULL | NULL
SELECT DISTINCT g, listagg(n, ',') WITHIN GROUP (ORDER BY n DESC) OVER (PARTITION BY g) FROM t ORDER BY g;
--> 1 | 10,9,9,1
--> 2 | NULL

-- JSON in texts
SELECT json_extract_path_text('{"a": {"b": "x\ny", "n": 1.50, "big": 123456789012345678901234567890, "l": [1, {"c": true}], "z": null, "": 1, "q\"": 2}}', 'a', k) = e
  FROM (VALUES ('b', E'x\ny'), ('n', '1.50'), ('big', '123456789012345678901234567890'), ('l', '[1,{"c":true}]'), ('', '1'), ('q"', '2'), ('z', ''), ('B', ''), (NULL, '')) v(k, e);
--> t
--> t
--> t
--> t
--> t
--> t
--> NULL
--> NULL
--> NULL
SELECT json_extract_path_text('{"a": 1', 'a', true), json_extract_path_text('', 'a'), json_extract_path_text(NULL, 'a'), json_extract_path_text('5', 'a'), json_extract_path_text('{"a": [7 ]}', 'a', '0'), json_extract_path_text('{"a": 1}', 'a', 'b');
--> NULL | NULL | NULL | NULL | 7 | NULL
SELECT json_extract_path_text('{"a": 1, "b": [1,]}', 'a');
--> error 22P02: invalid JSON
SELECT json_extract_array_element_text('[111,"b",113]', n), json_array_length('[11,{"f":[1,2]},14]') FROM (VALUES (1), (3), (-1), (NULL)) v(n);
--> b | 3
--> NULL | 3
--> NULL | 3
--> NULL | 3
SELECT json_array_length('[]'), json_array_length('[1', true), json_array_length(NULL), json_extract_array_element_text('{}', 0, true);
--> 0 | NULL | NULL | NULL
SELECT json_array_length('{}');
--> error 22P02: not an array
SELECT is_valid_json(s), is_valid_json_array(s), can_json_parse(s) FROM (VALUES ('{"a":2}'), ('[1,2,3]'), ('1'), ('{1:"a"}'), (repeat('[', 100000)), (NULL)) v(s);
--> t | f | t
--> f | t | t
--> f | f | t
--> f | f | f
--> f | f | f
--> NULL | NULL | NULL

SELECT len(trim(' ' || chr(160) || 'a ')), '[' || ltrim('  a ') || rtrim(' b  ') || btrim('   ') || ']', trim(NULL), rtrim('axy', 'yx');
--> 2 | [a  b] | NULL | a
SELECT split_part('a::b::c', '::', 2), split_part('a,b', ',', 3), split_part('abc', '', 1), split_part('a,b,', ',', -2),
  split_part('a,b', ',', -3), split_part('a,b', ',', 9223372036854775807), split_part('a', NULL, 1);
--> b |  | abc | b |  |  | NULL
SELECT octetindex('x', 'éx'), octetindex('y', 'x'), octetindex(NULL, 'x'), position('x' IN 'éx'), textlen('é'), textlen(NULL);
--> 3 | 0 | NULL | 2 | 1 | NULL
