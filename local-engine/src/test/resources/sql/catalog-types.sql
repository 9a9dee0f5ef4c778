-- The types, the grammar and the functions that queries of the catalog use. Only built-in objects
-- have the same oids in two databases, so no query here shows another's.

-- oid
SELECT '16384'::oid, ' 7 '::oid, '-1'::oid, (-2)::oid, 4294967295::oid, 4294967295::oid::int, 7::int2::oid, 7::oid::bigint, oid '5', NULL::oid;
SELECT id, (-id)::oid, (-id)::oid::int, (-id)::oid::bigint, id::oid::text, 'n' || id::oid, id::text::oid FROM a.people ORDER BY (-id)::oid;
SELECT id FROM a.people WHERE id::oid = '3' OR id::oid IN (1, 2) OR id::oid = ANY ('{6}') ORDER BY id;
SELECT p.id, t.id FROM a.people p JOIN b.teams t ON p.team::oid = t.id::oid AND t.id::oid > 10;
SELECT p.id, s.item FROM a.people p JOIN b.sales s ON p.id::oid = s.person;
SELECT team::oid, min(id::oid), max(id::oid), array_agg(id::oid ORDER BY id), count(DISTINCT id::oid) FROM a.people GROUP BY 1;
SELECT coalesce(team::oid, 0), nullif(id::oid, 1), greatest(id::oid, 3), CASE WHEN active THEN id::oid ELSE 0 END, to_json(id::oid) FROM a.people;
SELECT id::oid FROM a.people UNION SELECT id FROM b.teams ORDER BY 1;
SELECT ARRAY[1, -2]::pg_catalog.oid[], '{1,2}'::oid[] || 3::oid, '{1,2}'::oid[]::int[];
SELECT '4294967296'::oid /* fails with 22003 */;
SELECT (-person)::oid FROM a.sales /* fails with 22003 */;
SELECT 'one'::oid /* fails with 22P02 */;
SELECT 1::oid + 1 /* fails with 42883 */;
SELECT 1.5::oid /* fails with 42846 */;

-- name, and the domains of information_schema
SELECT 'a'::name, name 'b', repeat('é', 40)::name, 12::name, 'a'::name = 'a'::text, '{a,b}'::name[], NULL::name;
SELECT id, repeat(name, 30)::name, name::name || '!' FROM a.people WHERE name::name LIKE '%e%' OR name::pg_catalog.name IN ('Ada', 'bob');
SELECT 'a'::information_schema.sql_identifier, 'b'::information_schema.character_data, 'NO'::information_schema.yes_or_no,
  3::information_schema.cardinal_number, '2024-01-02 03:04:05.678+00'::information_schema.time_stamp;
SELECT parse_ident('Shop . "a""b".É$1'), parse_ident('f(x)', false), parse_ident(key) FROM a.words;
SELECT parse_ident('a.') /* fails with 22023 */;
SELECT parse_ident('f(x)') /* fails with 22023 */;

-- int2vector, oidvector and the rest
SELECT v, v[0], v[2], v[3], v[0:1], v::int2[], v::varchar, array_lower(v, 1), array_upper(v, 1), 2 = ANY (v), 9 = ANY (v), array_to_string(v, ','), to_json(v)
FROM (VALUES (' 3  2 1'::int2vector), ('7'), (NULL)) t (v);
SELECT v, v::oid[], v = '23 25', cardinality(v) FROM (VALUES ('23 25'::oidvector), ('99'), ('1 2 3')) t (v) ORDER BY 1;
SELECT unnest('3 1'::int2vector), generate_subscripts('3 1'::int2vector, 1);
SELECT '1 x'::int2vector /* fails with 22P02 */;
SELECT '12'::xid, '12'::xid = '12', '3'::cid, '{1,2}'::_int4, ''::void, NULL::aclitem[];

-- Grammar
SELECT id FROM a.people WHERE name OPERATOR(pg_catalog.~) '^(Ada|bob)$' COLLATE pg_catalog.default AND id OPERATOR(pg_catalog.=) ANY (ARRAY[1, 5]);
SELECT pg_catalog.lower(name COLLATE "C"), id::pg_catalog.text OPERATOR(pg_catalog.||) '_' FROM a.people WHERE name OPERATOR(pg_catalog.!~~) 'b%';
SELECT trim(s[i]) FROM generate_series(array_lower(string_to_array('a, b', ','), 1), array_upper(string_to_array('a, b', ','), 1)) i, string_to_array('a, b', ',') s;
SELECT text(1), int4('2'), oid(3), regclass('pg_class'), float8(1.5), bool(0);
SELECT * FROM current_schema() s, current_schema, getdatabaseencoding() WITH ORDINALITY;
SELECT c.tableoid, c.tableoid::regclass, t.tableoid, c.relname FROM pg_class c LEFT JOIN pg_type t ON false WHERE c.oid = 1259;
SELECT tableoid, count(*), (SELECT max(tableoid) FROM pg_am WHERE amname = 'btree') FROM pg_catalog.pg_namespace WHERE nspname = 'a' GROUP BY 1;
SELECT tableoid FROM pg_class, pg_type /* fails with 42702 */;
SELECT name, current_setting(name, true) FROM unnest('{Integer_Datetimes,no.such,NULL}'::text[]) name;
SELECT current_setting(key) FROM a.words /* fails with 42704 */;

-- Several functions that give rows
SELECT unnest('{a,b,c}'::text[]), unnest(ARRAY[1.5, NULL]), generate_series(9, 1, -2), regexp_split_to_table('x y', ' ') /* ordered */;
SELECT id, unnest(tags) AS tag, generate_subscripts(tags, 1) AS place, unnest(tags) || '!' FROM a.people;
SELECT id, generate_series(1, id % 3), unnest(tags), generate_subscripts(tags, 1, true) FROM b.people;
SELECT (jsonb_each(doc)).key, generate_series(1, 2) FROM a.people WHERE id < 3;
SELECT id, (SELECT array_agg(tag ORDER BY i DESC) FROM (SELECT unnest(tags) AS tag, generate_subscripts(tags, 1) AS i) x) FROM a.people;
SELECT * FROM unnest(ARRAY[1, 2], '{"a,b",NULL,""}'::text[], NULL::date[]) WITH ORDINALITY;
SELECT id, u.* FROM a.people, unnest(tags, ARRAY[id]) AS u (tag, first);
SELECT id, (information_schema._pg_expandarray(tags)).n, information_schema._pg_expandarray(tags) AS pair FROM a.people;
SELECT (k).x, (k).n FROM (SELECT information_schema._pg_expandarray('5 4'::int2vector) AS k) s;
SELECT * FROM information_schema._pg_expandarray('{{1,2},{3,4}}'::int[]);

-- Sizes
SELECT n, pg_size_pretty(n), pg_size_pretty(n + 0.5) FROM unnest('{0,10239,10240,-10752,10485247,10485248,10994579406848,9223372036854775807}'::bigint[]) n;

-- regclass and its kin
SELECT 'a.people'::regclass, ' A . "people" '::regclass, 'pg_catalog.pg_class'::regclass, 'pg_class'::regclass::oid, 1259::regclass, '1259'::regclass,
  0::regclass, '-'::regclass::oid, 4000000000::regclass, NULL::regclass, 'pg_type'::regclass::int, 'a.teams'::regclass::name, regclass 'a.sales';
SELECT 'int'::regtype, 'character varying(3)[]'::regtype, '_bpchar'::regtype, 'pg_catalog.timestamptz'::regtype, '"char"'::regtype, 'trigger'::regtype,
  'xid[]'::regtype, 'a.mood'::regtype, 'a.mood[]'::regtype, 'double precision'::regtype::oid, 1700::regtype;
SELECT 'a'::regnamespace, 'pg_catalog'::regnamespace::oid, '"C"'::regcollation, 'array_in'::regproc, 'strpos(text, text)'::regprocedure, 'abs(int)'::regprocedure::oid::regprocedure, 0::regoper;
SELECT t, t::oid, t::text || '!', concat(t), to_json(t), ARRAY[t], ROW(t), t = 'text'::regtype, t < 24, t IN ('bool', 'int4') FROM (VALUES ('text'::regtype), ('int4'), ('bool'), (NULL)) v (t) ORDER BY 1;
SELECT DISTINCT (id % 3 + 19)::regtype FROM a.people ORDER BY 1 DESC;
SELECT min(id::regtype), max((id + 19)::regtype), array_agg((id % 2 + 20)::regtype ORDER BY (id % 2 + 20)::regtype), count(DISTINCT team::regtype) FROM a.people;
SELECT id, rank() OVER (ORDER BY (id + 19)::regtype) FROM a.people;
SELECT p.id, t.id FROM a.people p JOIN b.teams t ON p.team::regtype = t.id::oid;
SELECT '23 25'::oidvector::regtype[], '{int4,NULL,text}'::regtype[]::oid[], ARRAY[16, 20]::regtype[]::text[], 23 = ANY ('{int4}'::regtype[]), oidvectortypes('23 1009');
SELECT name::regclass, to_regclass(name || 'x'), name::regclass = 'a.people'::regclass FROM (VALUES ('a.people'), ('a.teams')) v (name);
SELECT to_regclass('a.people'), to_regclass('a.nope'), to_regclass('nope.x'), to_regtype('hstore'), to_regtype('int8'), to_regnamespace('b'), to_regrole('nope'), to_regproc('abs');
SELECT CASE WHEN id > 9 THEN 'a.nope'::text::regclass END FROM a.people;
SELECT 'a.nope'::regclass /* fails with 42P01 */;
SELECT key::regtype FROM a.words /* fails with 42704 */;
SELECT 'nope'::regnamespace /* fails with 3F000 */;
SELECT 'abs'::regproc /* fails with 42725 */;
SELECT 'pg_class'::regclass = 'pg_class'::text /* fails with 42883 */;

-- The catalog's functions
SELECT pg_typeof(id), pg_typeof(pay), pg_typeof(tags), pg_typeof(code), pg_typeof(seen), pg_typeof(mood), pg_typeof(NULL), pg_typeof(id::oid), pg_typeof(name::name),
  pg_typeof(ROW(1)), pg_typeof(pg_typeof(1)), pg_typeof(doc) = 'jsonb'::regtype FROM a.people WHERE id = 1;
SELECT pg_typeof(price), pg_typeof(extras), pg_typeof((parcel).mood) = 'a.mood'::regtype FROM a.goods WHERE id = 1;
SELECT pg_typeof(nullif(title, title)), pg_typeof(nullif(title, 'x')), pg_typeof(nullif(title::varchar, title)), nullif(title, 'x') FROM a.teams;
SELECT t, m, format_type(t, m), information_schema._pg_char_max_length(t, m), information_schema._pg_char_octet_length(t, m),
  information_schema._pg_numeric_precision(t, m), information_schema._pg_numeric_precision_radix(t, m), information_schema._pg_numeric_scale(t, m),
  information_schema._pg_datetime_precision(t, m), information_schema._pg_interval_type(t, m)
FROM (VALUES (0, NULL), (21, -1), (20, -1), (700, -1), (25, -1), (1042, NULL), (1042, -1), (1042, 7), (1043, 14), (1015, 14), (1560, 3), (1700, -1),
  (1700, 655366), (1082, -1), (1184, 3), (1186, -1), (999999, -1), (NULL, 1)) v (t, m);
SELECT attname, format_type(information_schema._pg_truetypid(a.*, t.*), information_schema._pg_truetypmod(a, t)), col_description(attrelid, attnum)
FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid WHERE attrelid = 'a.people'::regclass AND attnum > 0;
SELECT indexrelid::regclass, pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 1, true), pg_get_expr(indpred, indrelid), indkey[0] FROM pg_index WHERE indrelid = to_regclass('a.teams');
SELECT pg_get_constraintdef(oid), pg_get_constraintdef(0), pg_get_triggerdef(oid), pg_get_viewdef(conrelid) FROM pg_constraint WHERE conrelid = 'a.teams'::regclass;
SELECT pg_table_is_visible('pg_class'::regclass), pg_table_is_visible('a.people'::regclass), pg_table_is_visible(1), pg_type_is_visible(23), pg_collation_is_visible(950),
  pg_get_userbyid(1), pg_get_serial_sequence('a.people', 'id'), obj_description('a.people'::regclass, 'pg_type'), current_schema, current_schemas(true);
SELECT pg_get_serial_sequence('a.people', 'ID') /* fails with 42703 */;
SELECT * FROM pg_partition_ancestors('a.people');
SELECT has_table_privilege('a.people', 'select'), has_table_privilege(1, 'SELECT, UPDATE'), has_column_privilege('a.people', 'name', 'SELECT'),
  has_column_privilege('a.people'::regclass, 99::int2, 'SELECT'), has_schema_privilege('a', 'USAGE'), has_database_privilege(current_database(), 'CONNECT');
SELECT has_table_privilege('a.people', 'READ') /* fails with 22023 */;
SELECT has_table_privilege('a.nope', 'SELECT') /* fails with 42P01 */;
SELECT has_table_privilege('nobody', 'a.people', 'SELECT') /* fails with 42704 */;
SELECT kind, e.* FROM unnest('{r,d,n}'::"char"[]) kind, aclexplode(acldefault(kind, 10)) e;
SELECT n, pg_encoding_to_char(n), pg_char_to_encoding(lower(pg_encoding_to_char(n))), getdatabaseencoding() FROM generate_series(-1, 42) n;
SELECT * FROM pg_options_to_table('{a=1=2,b}');
SELECT * FROM pg_get_keywords() WHERE word IN ('between', 'from');
