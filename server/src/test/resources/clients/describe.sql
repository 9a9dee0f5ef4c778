\set ON_ERROR_STOP on
\pset format unaligned
\dt shop.*
\d shop.customer
\d "shop.sales".region
SET search_path = shop;
\d "Order Items"
\d+ orders
\d+ kinds
\d+ big_orders
\d+ days
\d latest_items
\dt
\dv
\dm
\di
\dn "shop.sales"
\df
\df strpos
\dT+
\dp orders
\copy (SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attnum > 0 ORDER BY attnum) TO STDOUT csv
