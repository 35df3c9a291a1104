CREATE TABLE t $PROPERTIES AS SELECT range::int AS id FROM range(5000);

DECLARE c CURSOR FOR SELECT 1;
--> error 25P01: transaction
BEGIN;
DECLARE c CURSOR FOR SELECT id FROM t ORDER BY id;
--> tag: DECLARE CURSOR
FETCH c;
--> columns: id
--> 0
FETCH FORWARD 2 FROM c;
--> tag: FETCH 2
--> 1
--> 2
MOVE 2044 IN c;
--> tag: MOVE 2044
FETCH 2 FROM c;
--> 2047
--> 2048
-- It does not see later writes.
DELETE FROM t;
MOVE 2949 c;
FETCH ALL FROM c;
--> 4998
--> 4999
FETCH NEXT FROM c;
--> tag: FETCH 0
CLOSE c;
FETCH c;
--> error 34000: "c"
ROLLBACK;

-- Rows are made only as they are fetched.
BEGIN;
DECLARE endless CURSOR FOR SELECT * FROM range(1000000000000);
FETCH endless;
--> 0
FETCH endless;
--> 1
COMMIT;
FETCH endless;
--> error 34000: endless

BEGIN;
DECLARE held CURSOR WITH HOLD FOR SELECT id FROM t ORDER BY id DESC;
COMMIT;
BEGIN;
DECLARE lost CURSOR WITH HOLD FOR SELECT 1;
DECLARE held CURSOR FOR SELECT 1;
--> error 42P03: held
ROLLBACK;
FETCH held;
--> 4999
FETCH lost;
--> error 34000: lost
FETCH PRIOR FROM held;
--> error 0A000: forward

CREATE TEMP TABLE scratch (id int);
SET timezone TO 'Asia/Tokyo';
DISCARD ALL;
--> tag: DISCARD ALL
SHOW timezone;
--> UTC
SELECT * FROM scratch;
--> error 42P01: scratch
FETCH held;
--> error 34000: held
BEGIN;
DISCARD ALL;
--> error 25001: DISCARD ALL
ROLLBACK;
