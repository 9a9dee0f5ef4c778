-- @fires PARTIAL_AGGREGATES
SELECT c.country, max(o.day), count(*) FROM crm.customer c JOIN shop.orders o ON o.customer = c.id GROUP BY 1
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 5,000 rows
SELECT orders.customer, max(orders.day) AS max, count(*) AS count
FROM orders
GROUP BY orders.customer;
-- local: in duckdb
SELECT
  crm_customer.country,
  max(shop_orders.max) AS max,
  COALESCE(CAST(CAST(sum(shop_orders.count) AS DECIMAL(31,0)) AS BIGINT), 0::BIGINT) AS count
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY crm_customer.country;
==== without PARTIAL_AGGREGATES
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.day
FROM orders;
-- local: in duckdb
SELECT crm_customer.country, max(shop_orders.day) AS max, count(*) AS count
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY crm_customer.country;

-- @fires PARTIAL_AGGREGATES
SELECT max(day) FROM (SELECT day FROM crm.orders UNION ALL SELECT day FROM shop.orders) o
----
-- crm_orders: from crm, about 1 rows
SELECT max(orders.day) AS max
FROM orders;
-- shop_orders: from shop, about 1 rows
SELECT max(orders.day) AS max
FROM orders;
-- local: in duckdb
SELECT max(t.max) AS max
FROM (
  SELECT crm_orders.max
  FROM crm_orders
  UNION ALL
  SELECT shop_orders.max
  FROM shop_orders) AS t;
==== without PARTIAL_AGGREGATES
-- crm_orders: from crm, about 100,000 rows
SELECT orders.day
FROM orders;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.day
FROM orders;
-- local: in duckdb
SELECT max(t.day) AS max
FROM (
  SELECT crm_orders.day
  FROM crm_orders
  UNION ALL
  SELECT shop_orders.day
  FROM shop_orders) AS t;

-- Two customers may have ordered on the same day.
-- @idle PARTIAL_AGGREGATES
SELECT c.country, count(DISTINCT o.day) FROM crm.customer c JOIN shop.orders o ON o.customer = c.id GROUP BY 1
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.day
FROM orders;
-- local: in duckdb
SELECT crm_customer.country, count(DISTINCT shop_orders.day) AS count
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY crm_customer.country;

-- The division could fail on an order that the join drops.
-- @idle PARTIAL_AGGREGATES
SELECT c.country, max(1 / o.id) FROM crm.customer c JOIN shop.orders o ON o.customer = c.id GROUP BY 1
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.id, orders.customer
FROM orders;
-- local: in duckdb
SELECT crm_customer.country, max(1 // shop_orders.id) AS max
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY crm_customer.country;

-- @fires PARTIAL_AGGREGATES
SELECT c.country, grouping(c.country), avg(o.total)
FROM crm.customer c JOIN shop.orders o ON o.customer = c.id GROUP BY ROLLUP (1)
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 5,000 rows
SELECT orders.customer, sum(orders.total) AS sum, count(orders.total) AS count
FROM orders
GROUP BY orders.customer;
-- local: in duckdb
SELECT
  crm_customer.country,
  CAST(GROUPING(crm_customer.country) AS integer) AS "grouping",
  accio_numeric_divide(CAST(CAST(sum(shop_orders.sum) AS DECIMAL(22,2)) AS VARCHAR), CAST(CAST(CAST(CAST(sum(shop_orders.count) AS DECIMAL(31,0)) AS BIGINT) AS DECIMAL(19,0)) AS VARCHAR)) AS avg
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY GROUPING SETS ((crm_customer.country), ());
==== without PARTIAL_AGGREGATES
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- local: in duckdb
SELECT
  crm_customer.country,
  CAST(GROUPING(crm_customer.country) AS integer) AS "grouping",
  accio_numeric_divide(CAST(sum(shop_orders.total) AS VARCHAR), CAST(count(shop_orders.total) AS VARCHAR)) AS avg
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id
GROUP BY GROUPING SETS ((crm_customer.country), ());

-- @fires PARTIAL_AGGREGATES
SELECT sum(CASE WHEN c.country = 1 THEN o.total END), sum(o.total) FILTER (WHERE c.country = 2)
FROM crm.customer c JOIN shop.orders o ON o.customer = c.id
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 5,000 rows
SELECT orders.customer, sum(orders.total) AS sum
FROM orders
GROUP BY orders.customer;
-- local: in duckdb
SELECT
  CAST(CAST(sum(shop_orders.sum) FILTER (WHERE crm_customer.country = 1) AS DECIMAL(22,2)) AS DECIMAL(22,2)) AS sum,
  CAST(CAST(sum(shop_orders.sum) FILTER (WHERE crm_customer.country = 2) AS DECIMAL(22,2)) AS DECIMAL(22,2)) AS sum
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id;
==== without PARTIAL_AGGREGATES
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- local: in duckdb
SELECT
  CAST(sum(CASE WHEN crm_customer.country = 1 THEN shop_orders.total ELSE NULL::DECIMAL(10,2) END) AS DECIMAL(22,2)) AS sum,
  CAST(sum(shop_orders.total) FILTER (WHERE crm_customer.country = 2) AS DECIMAL(22,2)) AS sum
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id;

-- The condition differs between one customer's orders.
-- @idle PARTIAL_AGGREGATES
SELECT sum(CASE WHEN c.country < o.id THEN o.total END) FROM crm.customer c JOIN shop.orders o ON o.customer = c.id
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- shop_orders: from shop, about 100,000 rows
SELECT orders.id, orders.customer, orders.total
FROM orders;
-- local: in duckdb
SELECT CAST(sum(CASE WHEN crm_customer.country < shop_orders.id THEN shop_orders.total ELSE NULL::DECIMAL(10,2) END) AS DECIMAL(22,2)) AS sum
FROM crm_customer
JOIN shop_orders ON shop_orders.customer = crm_customer.id;
