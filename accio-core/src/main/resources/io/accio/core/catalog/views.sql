-- The system relations whose rows a query gives. Each names the columns that it has values for, and the others are NULL, or zero
-- if they are never NULL. Values are cast to the declared types. A statement ends with a semicolon at the end of a line.
-- A name passes through a view unchanged, so that a condition on it still decides which tables are described.

CREATE VIEW pg_catalog.pg_am (oid, amname, amtype) AS
VALUES (2, 'heap', 't'), (403, 'btree', 'i'), (405, 'hash', 'i'), (783, 'gist', 'i'), (2742, 'gin', 'i'), (3580, 'brin', 'i'),
  (4000, 'spgist', 'i');

CREATE VIEW pg_catalog.pg_collation
  (oid, collname, collnamespace, collowner, collprovider, collisdeterministic, collencoding, collcollate, collctype) AS
VALUES (100, 'default', 11, 10, 'd', true, -1, NULL, NULL), (950, 'C', 11, 10, 'c', true, -1, 'C', 'C'),
  (951, 'POSIX', 11, 10, 'c', true, -1, 'POSIX', 'POSIX');

CREATE VIEW pg_catalog.pg_database
  (oid, datname, datdba, encoding, datlocprovider, datallowconn, datconnlimit, dattablespace, datcollate, datctype) AS
VALUES (5, 'accio', 10, 6, 'c', true, -1, 1663, 'C.UTF-8', 'C.UTF-8');

CREATE VIEW pg_catalog.pg_language (oid, lanname, lanowner) AS
VALUES (12, 'internal', 10);

CREATE VIEW pg_catalog.pg_tablespace (oid, spcname, spcowner) AS
VALUES (1663, 'pg_default', 10);

CREATE VIEW pg_catalog.pg_authid (oid, rolname, rolsuper, rolinherit, rolcreaterole, rolcanlogin, rolconnlimit) AS
SELECT oid, rolname, rolsuper, rolinherit, rolcreaterole, rolcanlogin, rolconnlimit FROM pg_roles;

CREATE VIEW pg_catalog.pg_user (usename, usesysid, usecreatedb, usesuper, userepl, usebypassrls, passwd) AS
SELECT rolname, oid, rolcreatedb, rolsuper, rolreplication, rolbypassrls, '********' FROM pg_roles WHERE rolcanlogin;

CREATE VIEW pg_catalog.pg_shadow (usename, usesysid, usecreatedb, usesuper, userepl, usebypassrls) AS
SELECT usename, usesysid, usecreatedb, usesuper, userepl, usebypassrls FROM pg_user;

CREATE VIEW pg_catalog.pg_group (groname, grosysid, grolist) AS
SELECT rolname, r.oid, ARRAY(SELECT member FROM pg_auth_members WHERE roleid = r.oid) FROM pg_roles r WHERE NOT rolcanlogin;

CREATE VIEW pg_catalog.pg_tables (schemaname, tablename, tableowner, hasindexes, hasrules, hastriggers, rowsecurity) AS
SELECT nspname, relname, pg_get_userbyid(relowner), relhasindex, false, relhastriggers, false
FROM pg_namespace s JOIN pg_class t ON relnamespace = s.oid
WHERE relkind = 'r';

CREATE VIEW pg_catalog.pg_views (schemaname, viewname, viewowner, definition) AS
SELECT nspname, relname, pg_get_userbyid(relowner), pg_get_viewdef(v.oid)
FROM pg_namespace s JOIN pg_class v ON relnamespace = s.oid
WHERE relkind = 'v';

CREATE VIEW pg_catalog.pg_matviews (schemaname, matviewname, matviewowner, hasindexes, ispopulated, definition) AS
SELECT nspname, relname, pg_get_userbyid(relowner), relhasindex, relispopulated, pg_get_viewdef(v.oid)
FROM pg_namespace s JOIN pg_class v ON relnamespace = s.oid
WHERE relkind = 'm';

CREATE VIEW pg_catalog.pg_indexes (schemaname, tablename, indexname, indexdef) AS
SELECT nspname, t.relname, i.relname, pg_get_indexdef(i.oid)
FROM pg_namespace s
JOIN pg_class t ON t.relnamespace = s.oid AND t.relkind IN ('r', 'm')
JOIN pg_index ON indrelid = t.oid
JOIN pg_class i ON i.oid = indexrelid AND i.relnamespace = s.oid;

CREATE VIEW pg_catalog.pg_stat_all_tables (relid, schemaname, relname, n_live_tup) AS
SELECT t.oid, nspname, relname, greatest(reltuples, 0)
FROM pg_namespace s JOIN pg_class t ON relnamespace = s.oid
WHERE relkind IN ('r', 'm');

CREATE VIEW pg_catalog.pg_stat_user_tables (relid, schemaname, relname, n_live_tup) AS
SELECT relid, schemaname, relname, n_live_tup FROM pg_stat_all_tables WHERE schemaname <> 'pg_catalog';

CREATE VIEW information_schema.information_schema_catalog_name (catalog_name) AS
VALUES ('accio');

CREATE VIEW information_schema.character_sets
  (character_set_name, character_repertoire, form_of_use, default_collate_catalog, default_collate_schema, default_collate_name) AS
VALUES ('UTF8', 'UCS', 'UTF8', 'accio', 'pg_catalog', 'default');

CREATE VIEW information_schema.collations (collation_catalog, collation_schema, collation_name, pad_attribute) AS
SELECT 'accio', 'pg_catalog', collname, 'NO PAD' FROM pg_collation;

CREATE VIEW information_schema.schemata (catalog_name, schema_name, schema_owner) AS
SELECT 'accio', nspname, pg_get_userbyid(nspowner) FROM pg_namespace;

CREATE VIEW information_schema.tables (table_catalog, table_schema, table_name, table_type, is_insertable_into, is_typed) AS
SELECT 'accio', nspname, relname,
  CASE WHEN relkind = 'v' THEN 'VIEW' WHEN relpersistence = 't' THEN 'LOCAL TEMPORARY' ELSE 'BASE TABLE' END,
  CASE WHEN relkind = 'r' AND nspname IN ('public', 'pg_temp') THEN 'YES' ELSE 'NO' END,
  'NO'
FROM pg_namespace s JOIN pg_class t ON relnamespace = s.oid
WHERE relkind IN ('r', 'v');

CREATE VIEW information_schema.views
  (table_catalog, table_schema, table_name, view_definition, check_option, is_updatable, is_insertable_into,
  is_trigger_updatable, is_trigger_deletable, is_trigger_insertable_into) AS
SELECT 'accio', schemaname, viewname, definition, 'NONE', 'NO', 'NO', 'NO', 'NO', 'NO' FROM pg_views;

CREATE VIEW information_schema.columns
  (table_catalog, table_schema, table_name, column_name, ordinal_position, dtd_identifier, column_default, is_nullable, data_type,
  character_maximum_length, character_octet_length, numeric_precision, numeric_precision_radix, numeric_scale, datetime_precision,
  udt_catalog, udt_schema, udt_name, is_self_referencing, is_identity, identity_generation, identity_cycle,
  is_generated, generation_expression, is_updatable) AS
SELECT 'accio', s.nspname, relname, attname, attnum, attnum,
  CASE attgenerated WHEN '' THEN adbin END,
  CASE WHEN attnotnull THEN 'NO' ELSE 'YES' END,
  CASE WHEN typcategory = 'A' THEN 'ARRAY' WHEN typnamespace = 11 THEN format_type(atttypid, NULL) ELSE 'USER-DEFINED' END,
  information_schema._pg_char_max_length(atttypid, atttypmod),
  information_schema._pg_char_octet_length(atttypid, atttypmod),
  information_schema._pg_numeric_precision(atttypid, atttypmod),
  information_schema._pg_numeric_precision_radix(atttypid, atttypmod),
  information_schema._pg_numeric_scale(atttypid, atttypmod),
  information_schema._pg_datetime_precision(atttypid, atttypmod),
  'accio', home.nspname, typname, 'NO',
  CASE attidentity WHEN '' THEN 'NO' ELSE 'YES' END,
  CASE attidentity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END,
  'NO',
  CASE attgenerated WHEN '' THEN 'NEVER' ELSE 'ALWAYS' END,
  CASE attgenerated WHEN 's' THEN adbin END,
  CASE WHEN relkind = 'r' AND s.nspname IN ('public', 'pg_temp') THEN 'YES' ELSE 'NO' END
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind IN ('r', 'v')
JOIN pg_attribute ON attrelid = t.oid
JOIN pg_type ON pg_type.oid = atttypid
JOIN pg_namespace home ON home.oid = typnamespace
LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum;

CREATE VIEW information_schema.table_constraints
  (constraint_catalog, constraint_schema, constraint_name, table_catalog, table_schema, table_name, constraint_type,
  is_deferrable, initially_deferred, enforced, nulls_distinct) AS
SELECT 'accio', nspname, conname, 'accio', nspname, relname,
  CASE contype WHEN 'p' THEN 'PRIMARY KEY' WHEN 'u' THEN 'UNIQUE' WHEN 'f' THEN 'FOREIGN KEY' ELSE 'CHECK' END,
  CASE WHEN condeferrable THEN 'YES' ELSE 'NO' END,
  CASE WHEN condeferred THEN 'YES' ELSE 'NO' END,
  'YES',
  CASE WHEN contype = 'u' THEN CASE WHEN pg_get_constraintdef(k.oid) LIKE 'UNIQUE NULLS NOT%' THEN 'NO' ELSE 'YES' END END
FROM pg_namespace s JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r' JOIN pg_constraint k ON conrelid = t.oid;

CREATE VIEW information_schema.key_column_usage
  (constraint_catalog, constraint_schema, constraint_name, table_catalog, table_schema, table_name, column_name, ordinal_position,
  position_in_unique_constraint) AS
SELECT 'accio', nspname, conname, 'accio', nspname, relname, attname, array_position(conkey, attnum),
  array_position(string_to_array(indkey::text, ' '), confkey[array_position(conkey, attnum)]::text)
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r'
JOIN pg_constraint ON conrelid = t.oid AND contype <> 'c'
JOIN pg_attribute ON attrelid = conrelid AND array_position(conkey, attnum) > 0
LEFT JOIN pg_index ON indexrelid = conindid;

CREATE VIEW information_schema.constraint_column_usage
  (table_catalog, table_schema, table_name, column_name, constraint_catalog, constraint_schema, constraint_name) AS
SELECT 'accio', nspname, relname, attname, 'accio', nspname, conname
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r'
JOIN pg_constraint ON conrelid = t.oid AND contype <> 'f'
JOIN pg_attribute ON attrelid = conrelid AND array_position(conkey, attnum) > 0
UNION ALL
SELECT 'accio', s.nspname, relname, attname, 'accio', home.nspname, conname
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r'
JOIN pg_constraint ON confrelid = t.oid
JOIN pg_namespace home ON home.oid = connamespace
JOIN pg_attribute ON attrelid = confrelid AND array_position(confkey, attnum) > 0;

CREATE VIEW information_schema.constraint_table_usage
  (table_catalog, table_schema, table_name, constraint_catalog, constraint_schema, constraint_name) AS
SELECT 'accio', nspname, relname, 'accio', nspname, conname
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r'
JOIN pg_constraint ON conrelid = t.oid AND contype IN ('p', 'u')
UNION ALL
SELECT 'accio', s.nspname, relname, 'accio', home.nspname, conname
FROM pg_namespace s
JOIN pg_class t ON relnamespace = s.oid AND relkind = 'r'
JOIN pg_constraint ON confrelid = t.oid
JOIN pg_namespace home ON home.oid = connamespace;

CREATE VIEW information_schema.referential_constraints
  (constraint_catalog, constraint_schema, constraint_name, unique_constraint_catalog, unique_constraint_schema,
  unique_constraint_name, match_option, update_rule, delete_rule) AS
WITH action (code, words) AS (VALUES ('a', 'NO ACTION'), ('r', 'RESTRICT'), ('c', 'CASCADE'), ('n', 'SET NULL'), ('d', 'SET DEFAULT'))
SELECT 'accio', s.nspname, f.conname, CASE WHEN k.conname IS NOT NULL THEN 'accio' END, home.nspname, k.conname,
  CASE f.confmatchtype WHEN 'f' THEN 'FULL' ELSE 'NONE' END, on_update.words, on_delete.words
FROM pg_namespace s
JOIN pg_constraint f ON f.connamespace = s.oid AND f.contype = 'f'
JOIN action on_update ON on_update.code = f.confupdtype::text
JOIN action on_delete ON on_delete.code = f.confdeltype::text
LEFT JOIN pg_constraint k ON k.conrelid = f.confrelid AND k.conindid = f.conindid AND k.contype IN ('p', 'u')
LEFT JOIN pg_namespace home ON home.oid = k.connamespace;

CREATE VIEW information_schema.check_constraints (constraint_catalog, constraint_schema, constraint_name, check_clause) AS
SELECT 'accio', nspname, conname, '(' || conbin || ')'
FROM pg_namespace s JOIN pg_constraint ON connamespace = s.oid
WHERE contype = 'c';

CREATE VIEW information_schema.routines
  (specific_catalog, specific_schema, specific_name, routine_catalog, routine_schema, routine_name, routine_type, data_type,
  routine_body, external_language, is_deterministic, security_type) AS
SELECT 'accio', 'pg_catalog', proname || '_' || oid::text, 'accio', 'pg_catalog', proname,
  CASE prokind WHEN 'f' THEN 'FUNCTION' END, format_type(prorettype, NULL), 'EXTERNAL', 'INTERNAL',
  CASE provolatile WHEN 'i' THEN 'YES' ELSE 'NO' END, 'INVOKER'
FROM pg_proc;

CREATE VIEW information_schema.enabled_roles (role_name) AS
SELECT rolname FROM pg_roles WHERE pg_has_role(oid, 'USAGE');

CREATE VIEW information_schema.applicable_roles (grantee, role_name, is_grantable) AS
SELECT pg_get_userbyid(member), pg_get_userbyid(roleid), 'NO' FROM pg_auth_members WHERE pg_has_role(member, 'USAGE');

CREATE VIEW information_schema.table_privileges
  (grantor, grantee, table_catalog, table_schema, table_name, privilege_type, is_grantable, with_hierarchy) AS
SELECT pg_get_userbyid(grantor), CASE grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(grantee) END, 'accio', nspname, relname,
  privilege_type, CASE WHEN grantee = relowner THEN 'YES' ELSE 'NO' END, CASE privilege_type WHEN 'SELECT' THEN 'YES' ELSE 'NO' END
FROM pg_namespace s JOIN pg_class ON relnamespace = s.oid AND relkind IN ('r', 'v'), aclexplode(relacl);

CREATE VIEW information_schema.role_table_grants
  (grantor, grantee, table_catalog, table_schema, table_name, privilege_type, is_grantable, with_hierarchy) AS
SELECT * FROM information_schema.table_privileges WHERE grantee <> 'PUBLIC';
