SELECT * FROM crm.country
----
columns: id integer, name text
Scan crm.country

SELECT public.country.id, Country.NAME FROM crm.public.country
----
columns: id integer, name text
Scan crm.country

SELECT c.k, c.name FROM crm.country c (k)
----
columns: k integer, name text
Scan crm.country

-- The names that PostgreSQL gives to columns that have none.
SELECT id::text, 1::bigint, lower(name), id + 1, CASE WHEN id = 1 THEN 2 END FROM crm.country
----
columns: id text, int8 bigint, lower text, ?column? integer, case integer
Project #1 := cast(country.id as text), #2 := '1':bigint, #3 := lower(country.name), #4 := (country.id + '1':integer), #5 := CASE((country.id = '1':integer), '2':integer, NULL:integer)
  Scan crm.country

-- USING puts the common column first, and in a full join takes it from either side.
SELECT * FROM crm.country FULL JOIN crm.customer USING (id)
----
columns: id integer, name text, name text, country integer
Project #1 := COALESCE(country.id, customer.id), country.name, customer.name, customer.country
  Join FULL on (country.id = customer.id)
    Scan crm.country
    Scan crm.customer

-- ORDER BY looks among the results first, and GROUP BY among the table's columns.
SELECT -id AS id FROM crm.country GROUP BY id ORDER BY id
----
columns: id integer
Sort order by #1
  Project #1 := -(country.id)
    Aggregate by (country.id): country.id
      Project country.id
        Scan crm.country

-- A WITH query that is read once is put in its place, and one that is read twice is shared.
WITH once AS (SELECT id FROM crm.country), twice AS (SELECT id FROM crm.customer) SELECT a.id FROM once, twice a, twice b
----
columns: id integer
Shared with_twice
  Project customer.id
    Scan crm.customer
Join INNER on true
  Join INNER on true
    Project
      Scan crm.country
    Read with_twice as #1
  Project
    Read with_twice as #2

-- Errors

SELECT nme FROM crm.customer
----
ERROR 42703 at 1:8: There is no column nme.
HINT: Did you mean name?

SELECT c.nme FROM crm.customer c
----
ERROR 42703 at 1:8: There is no column nme in c.
HINT: Did you mean name?

SELECT "Ada" FROM crm.customer
----
ERROR 42703 at 1:8: There is no column "Ada".
HINT: Strings take 'single quotes'.

SELECT customer.id FROM crm.customer c
----
ERROR 42P01 at 1:8: There is no table customer in this FROM clause.
HINT: It has: c.

SELECT id FROM crm.customer, shop.orders
----
ERROR 42702 at 1:8: The column id is ambiguous. Put its table's name before it.

SELECT 1 FROM crm.customer c, shop.orders c
----
ERROR 42712 at 1:43: More than one table is called c.
HINT: Give each an alias of its own.

SELECT * FROM crm.custmer
----
ERROR 42P01 at 1:19: There is no table custmer in crm.
HINT: Did you mean customer?

SELECT * FROM cmr.customer
----
ERROR 42P01 at 1:15: There is no source cmr.
HINT: Did you mean crm? The sources are: crm, shop.

SELECT * FROM crm.pubic.customer
----
ERROR 42P01 at 1:19: There is no schema pubic in crm.
HINT: Did you mean public?

SELECT * FROM customer
----
ERROR 42P01 at 1:15: There is no table customer.
HINT: Name one as source.table or source.schema.table. The sources are: crm, shop.

SELECT 1 FROM crm.country JOIN shop.line USING (id)
----
ERROR 42703 at 1:49: There is no column id on the right of this join.

-- Only a LATERAL sub-query sees the tables beside it.
SELECT 1 FROM crm.country c, (SELECT c.id) d
----
ERROR 42P01 at 1:38: There is no table c in this FROM clause.

SELECT id FROM crm.country ORDER BY 2
----
ERROR 42P10 at 1:37: A constant here must be a column's position, from 1 to 1.

SELECT 1 FROM crm.country c (a, b, d)
----
ERROR 42P10 at 1:27: c has 2 columns, but 3 are named.
