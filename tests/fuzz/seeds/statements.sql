-- Forms that neither tests/sql nor the manual has.
SELECT a FROM pg_catalog.generate_series(1, 2) s, t WHERE a OPERATOR(pg_catalog.~) '{x}'::text[] COLLATE pg_catalog.default;
SELECT * FROM pg_get_late_binding_view_cols() AS cols(a name, b varchar(5));
SELECT E'\u00e9\x41\101\ud83d\ude00\n', $t$a$t$, X'00', $1, #t /* /* */ */ INTO TEMP u;
CREATE TABLE t (a struct(b map(text, int2 NOT NULL[]), "c d" decimal(5,2))[] COMMENT 'x', e fixed(3) DEFAULT X'000000');
COPY t (a) FROM STDIN WITH (FORMAT csv, HEADER true, DELIMITER '\t', NULL 'x', QUOTE '"', ENCODING 'utf8');
