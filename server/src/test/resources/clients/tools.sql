-- What BI tools and drivers ask when they connect, or when they list a schema.
\set ON_ERROR_STOP on
\pset format unaligned
SET search_path = shop;

-- A driver tells arrays by the function that receives them, and ranges by their bounds' type.
SELECT t.typname, t.typtype, receiver.proname = 'array_recv' AS is_array, part.typname AS part, home.nspname
FROM pg_type t
JOIN pg_namespace home ON home.oid = t.typnamespace
LEFT JOIN pg_proc receiver ON receiver.oid = t.typreceive
LEFT JOIN pg_range ON rngtypid = t.oid
LEFT JOIN pg_type part ON part.oid = coalesce(rngsubtype, t.typelem)
LEFT JOIN pg_class owner ON owner.oid = t.typrelid
WHERE owner.oid IS NULL AND t.typname IN ('int4', '_int4', 'daterange', 'mood', '_mood', 'void')
ORDER BY 1;
SELECT typname, enumlabel FROM pg_enum JOIN pg_type ON pg_type.oid = enumtypid ORDER BY pg_enum.oid;
SELECT count(*) FROM customer WHERE mood = CAST('sad' AS "shop"."mood");

-- A query builder lists the tables on the search path, and then the columns of one.
SELECT count(*) FROM pg_extension WHERE extname = 'timescaledb';
SELECT quote_ident(table_name), table_type FROM information_schema.tables
WHERE table_schema IN (SELECT trim(path[i]) FROM string_to_array(current_setting('search_path'), ',') path, generate_series(1, 3) i)
ORDER BY 1;
SELECT column_name, data_type, udt_schema, udt_name, is_nullable, column_default, character_maximum_length, numeric_precision,
  numeric_scale, datetime_precision, is_identity, is_generated,
  col_description(format('%I.%I', table_schema, table_name)::regclass, ordinal_position)
FROM information_schema.columns
WHERE CASE WHEN cardinality(parse_ident('shop.x')) = 2 THEN quote_ident(table_schema) = 'shop' ELSE false END
ORDER BY table_name, ordinal_position;

-- A synchronization takes comments, estimates, rights, keys and indexes.
SELECT relname, relkind, description, has_table_privilege(current_user, c.oid, 'select'),
  (SELECT n_live_tup >= 500 FROM pg_stat_user_tables s WHERE s.relid = c.oid) AS large
FROM pg_class c LEFT JOIN pg_description ON objoid = c.oid AND objsubid = 0 AND classoid = 'pg_class'::regclass
WHERE relnamespace = 'shop'::regnamespace AND relkind NOT IN ('i', 'S') AND has_schema_privilege('shop', 'usage')
ORDER BY 1;
SELECT table_schema, table_name, constraint_name, constraint_type, is_deferrable, column_name, ordinal_position, position_in_unique_constraint
FROM information_schema.table_constraints
JOIN information_schema.key_column_usage USING (table_schema, table_name, constraint_name)
WHERE table_schema LIKE 'shop%'
ORDER BY 1, 2, 3, 7;
SELECT constraint_name, unique_constraint_schema, unique_constraint_name, match_option, update_rule, delete_rule, table_name, column_name
FROM information_schema.referential_constraints JOIN information_schema.constraint_column_usage USING (constraint_schema, constraint_name)
WHERE constraint_schema = 'shop'
ORDER BY 1, 8;
SELECT table_schema, table_name, constraint_name FROM information_schema.constraint_table_usage
WHERE constraint_schema = 'shop' ORDER BY 3;
SELECT indexrelid::regclass::text, (information_schema._pg_expandarray(indkey)).n, pg_get_expr(indpred, indrelid, true)
FROM pg_index JOIN pg_class t ON t.oid = indrelid WHERE relnamespace = 'shop'::regnamespace ORDER BY 1, 2;

-- A database browser reads whole rows, and looks in tables that are empty here.
SELECT conname, contype, conkey, confkey, confupdtype, condeferrable, pg_get_constraintdef(oid, true)
FROM (SELECT k.* FROM pg_constraint k WHERE conrelid = '"Order Items"'::regclass) whole ORDER BY 1;
SELECT relname, relnatts, relchecks, relhasindex, pg_get_partkeydef(oid), pg_get_expr(relpartbound, oid), objid
FROM (SELECT c.* FROM pg_class c WHERE relname IN ('orders', 'big_orders') AND pg_table_is_visible(oid)) whole
LEFT JOIN pg_depend ON refobjid = whole.oid AND deptype = 'i' AND classid = refclassid AND refobjsubid > 0 ORDER BY 1;
