-- Warnings, and statements that need a transaction.
COMMIT;
ROLLBACK AND CHAIN;
SAVEPOINT a;
SET LOCAL application_name = 'lost';
SET TRANSACTION READ ONLY;
DECLARE c CURSOR FOR SELECT 1;
BEGIN;
BEGIN;
DISCARD ALL;
SELECT 1;
ROLLBACK TO nowhere;
END;

-- Modes.
START TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
COMMIT AND CHAIN;
SHOW transaction_isolation;
RESET ALL;
CREATE TABLE t (n integer);
ABORT AND CHAIN;
SELECT 1;
SET TRANSACTION READ WRITE;
ROLLBACK;
BEGIN;
SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY;
SHOW transaction_read_only;
SELECT 1;
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
ROLLBACK;
SHOW default_transaction_read_only;

-- Settings.
BEGIN;
SET app.tenant = 'one';
SET LOCAL TIME ZONE 'Asia/Tokyo';
SAVEPOINT a;
SET app.tenant = 'two';
ROLLBACK TO a;
SELECT current_setting('app.tenant'), current_setting('app.other', true), timestamptz '2024-01-01 00:00Z';
COMMIT;
SHOW TimeZone;
SHOW app.other;
RESET ALL;
SHOW app.tenant;
SELECT set_config('app.tenant', 'three', false), set_config('app.local', 'gone', true);
SELECT current_setting('app.tenant'), current_setting('app.local');
SELECT set_config('statement_timeout', '120000', false), set_config('search_path', '', true);
SELECT set_config('statement_timeout', NULL, false);
SELECT set_config('no_such_setting', 'x', false);
SELECT pg_advisory_unlock_all() \; CLOSE ALL \; UNLISTEN * \; RESET ALL;
CREATE TEMPORARY TABLE mine (n integer);
BEGIN \; DISCARD TEMP \; ROLLBACK \; TABLE mine;
SET SESSION AUTHORIZATION DEFAULT \; RESET ROLE \; DISCARD SEQUENCES \; DISCARD TEMP \; TABLE mine;
DISCARD TEMP;
SELECT current_catalog = current_database(), version() LIKE 'PostgreSQL 15.%';

-- One message is one transaction.
CREATE TABLE t (n integer) \; INSERT INTO t VALUES (1) \; SELECT 1 / 0;
CREATE TABLE t (n integer) \; COMMIT \; INSERT INTO t VALUES (1) \; SELECT 1 / 0;
INSERT INTO t VALUES (2) \; SELEC;
INSERT INTO t VALUES (3) \; BEGIN \; INSERT INTO t VALUES (4);
ROLLBACK;
TABLE t;
CREATE TABLE IF NOT EXISTS t (n integer);

-- A transaction has one time, and sees what it has made.
BEGIN ISOLATION LEVEL REPEATABLE READ;
TABLE t;
CREATE TABLE u AS SELECT now() AS started;
\set QUIET on
CREATE MATERIALIZED VIEW m AS SELECT count(*) FROM u;
\set QUIET off
SELECT started = now(), started < statement_timestamp(), count FROM u, m;
DROP TABLE t;
ALTER TABLE u RENAME TO t;
SELECT count(*) FROM t;
ROLLBACK;
DROP TABLE t;

-- Cursors.
BEGIN;
DECLARE a NO SCROLL CURSOR FOR SELECT id FROM shop.orders ORDER BY id;
DECLARE b CURSOR WITH HOLD FOR SELECT name FROM shop.customer ORDER BY id;
FETCH 0 FROM a;
FETCH 2 a;
FETCH NEXT IN b;
MOVE 0 IN a;
MOVE FORWARD 7 IN a;
FETCH RELATIVE 3 FROM a;
FETCH ABSOLUTE 499 FROM a;
SAVEPOINT s;
DECLARE a CURSOR FOR SELECT 1;
ROLLBACK TO s;
DECLARE c CURSOR FOR SELECT 1;
ROLLBACK TO s;
FETCH c;
ROLLBACK TO s;
FETCH ALL FROM a;
MOVE 1 IN a;
COMMIT;
FETCH a;
BEGIN;
FETCH b;
ROLLBACK;
FETCH 5 FROM b;
DISCARD ALL;
CLOSE b;
\set FETCH_COUNT 2
SELECT id FROM shop.customer ORDER BY id;
