-- Operands meet in the wider type, by a cast that is written out.
SELECT quantity + order_id, quantity * 1.5, quantity / 2::float8 FROM shop.line
----
columns: ?column? integer, ?column? numeric(7,1), ?column? double precision
Project #1 := (cast(line.quantity as integer) + line.order_id), #2 := (cast(line.quantity as numeric(5,0)) * '1.5':numeric(2,1)), #3 := (cast(line.quantity as double precision) / '2':double precision)
  Scan shop.line

-- Sums and products of fixed numerics stay fixed, and a quotient does not.
SELECT total + total, total * total, total / 3 FROM shop.orders
----
columns: ?column? numeric(11,2), ?column? numeric(20,4), ?column? numeric
Project #1 := (orders.total + orders.total), #2 := (orders.total * orders.total), #3 := (orders.total / '3':numeric(1,0))
  Scan shop.orders

-- A string takes the type of what it meets, and is text if it meets nothing.
SELECT 'a', NULL FROM shop.orders WHERE day = '2024-1-31' AND id IN ('1', 2)
----
columns: ?column? text, ?column? text
Project #1 := 'a':text, #2 := NULL:text
  Filter ((orders.day = '2024-01-31':date) AND (orders.id IN ('1':integer, '2':integer)))
    Project orders.id, orders.day
      Scan shop.orders

SELECT day + 1, day - day, day + INTERVAL '1 hour' FROM shop.orders
----
columns: ?column? date, ?column? integer, ?column? timestamp
Project #1 := (orders.day + '1':integer), #2 := (orders.day - orders.day), #3 := (orders.day + '01:00:00':interval)
  Scan shop.orders

SELECT coalesce(total, id), CASE WHEN id > 1 THEN id ELSE 2147483648 END FROM shop.orders
----
columns: coalesce numeric, case bigint
Project #1 := COALESCE(cast(orders.total as numeric), cast(orders.id as numeric)), #2 := CASE((orders.id > '1':integer), cast(orders.id as bigint), '2147483648':bigint)
  Scan shop.orders

SELECT sum(quantity), sum(order_id::bigint), avg(quantity), max(quantity) FROM shop.line
----
columns: sum bigint, sum numeric(31,0), avg numeric, max smallint
Aggregate by (): #2 := sum(line.quantity), #3 := sum(#1), #4 := avg(line.quantity), #5 := max(line.quantity)
  Project line.quantity, #1 := cast(line.order_id as bigint)
    Scan shop.line

SELECT id FROM crm.country UNION ALL SELECT total FROM shop.orders
----
columns: id numeric
UnionAll as #3
  Project #1 := cast(country.id as numeric)
    Scan crm.country
  Project #2 := cast(orders.total as numeric)
    Scan shop.orders

-- What has only constants is computed at once.
SELECT 1 + 2, '1.005'::numeric(4, 2), upper('a')
----
columns: ?column? integer, numeric numeric(4,2), upper text
Project #1 := '3':integer, #2 := '1.01':numeric(4,2), #3 := 'A':text
  Values ()

-- Parameters take their types from their places. Their values are constants, here all NULL.
SELECT id + ? FROM crm.customer WHERE name LIKE ? LIMIT ?
----
parameters: [integer, text, bigint]
columns: ?column? integer
Project #1 := NULL:integer
  Filter NULL:boolean
    Project
      Scan crm.customer

-- Errors

SELECT id + name FROM crm.customer
----
ERROR 42883 at 1:11: There is no operator integer + text.
HINT: You may need to add a cast.

SELECT id = true FROM crm.customer
----
ERROR 42883 at 1:11: There is no operator integer = boolean.
HINT: An integer is not a boolean: write flag <> 0, or flag::int::boolean.

SELECT lenght(name) FROM crm.customer
----
ERROR 42883 at 1:8: The function lenght is not supported.
HINT: Did you mean length?

SELECT 1 FROM crm.customer WHERE id
----
ERROR 42804 at 1:34: A condition must be boolean, but this is integer.
HINT: An integer is not a boolean: write flag <> 0, or flag::int::boolean.

SELECT coalesce(id, name) FROM crm.customer
----
ERROR 42804 at 1:8: COALESCE cannot mix integer and text.
HINT: Cast them to one type.

SELECT day::integer FROM shop.orders
----
ERROR 42846 at 1:11: There is no cast from date to integer.

SELECT 1 FROM shop.orders WHERE id = 'one'
----
ERROR 22P02 at 1:36: invalid input syntax for type integer: "one"

SELECT 1 FROM shop.orders WHERE day = '2023-02-30'
----
ERROR 22008 at 1:37: date/time field value out of range: "2023-02-30"

SELECT ARRAY[]
----
ERROR 42P18 at 1:8: An empty array needs a type, as in ARRAY[]::integer[].

SELECT 1 UNION SELECT 1, 2
----
ERROR 42601 at 1:10: Each part of UNION must have the same number of columns.

SELECT id::integr FROM crm.customer
----
ERROR 42000 at 1:12: The type integr is not supported.
HINT: Did you mean integer?

SELECT count(*) OVER (ORDER BY 1::float8 RANGE 'inf' PRECEDING)
----
ERROR 42000 at 1:42: RANGE with an infinite offset is not supported.
HINT: Use UNBOUNDED PRECEDING or UNBOUNDED FOLLOWING.

SELECT frob(1)
----
ERROR 42883 at 1:8: The function frob is not supported.

SELECT slize(1)
----
ERROR 42883 at 1:8: The function slize is not supported.

SELECT UNION SELECT
----
columns: 
Sort limit 1
  UnionAll
    Values ()
    Values ()

SELECT title 'x'
----
ERROR 42000 at 1:8: The type title is not supported.
HINT: Did you mean time?
