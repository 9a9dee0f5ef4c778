-- The types, the grammar and the functions that queries of the catalog use. Only built-in objects
-- have the same oids in two databases, so CatalogFunctionsTest has the rest.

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
