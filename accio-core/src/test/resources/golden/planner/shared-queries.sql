-- @fires SHARED_QUERY_PRUNING
WITH sold AS (
  SELECT c.country, sum(o.total) AS total, max(c.name) AS last
  FROM shop.orders o JOIN crm.customer c ON c.id = o.customer GROUP BY 1)
SELECT a.total - b.total FROM sold a, sold b WHERE a.country = 1 AND b.country = 2 AND b.total > 0
----
-- crm_customer: from crm, about 200 rows
SELECT customer.id, customer.country
FROM customer
WHERE customer.country = 1 OR customer.country = 2;
-- shop_orders: from shop, about 200 rows
-- waits for crm_customer, to send keys for shop.orders.customer
SELECT orders.customer, sum(orders.total) AS sum
FROM orders
GROUP BY orders.customer;
-- local: in duckdb
WITH with_sold AS (
  SELECT crm_customer.country AS c1, CAST(sum(shop_orders.sum) AS DECIMAL(22,2)) AS c2
  FROM shop_orders
  JOIN crm_customer ON crm_customer.id = shop_orders.customer
  GROUP BY crm_customer.country)
SELECT CAST(with_sold.c2 - with_sold_2.c2 AS DECIMAL(23,2)) AS "?column?"
FROM with_sold
CROSS JOIN with_sold AS with_sold_2
WHERE with_sold.c1 = 1
  AND with_sold_2.c1 = 2
  AND with_sold_2.c2 > 0;
-- shop_orders given keys: SELECT orders.customer, sum(orders.total) AS sum FROM orders WHERE orders.customer IN (1, 2) GROUP BY orders.customer
==== without SHARED_QUERY_PRUNING
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id, customer.name, customer.country
FROM customer;
-- local: in duckdb
WITH with_sold AS (
  SELECT crm_customer.country AS c1, sum(shop_orders.total) AS c2, max(crm_customer.name) AS c3
  FROM shop_orders
  JOIN crm_customer ON crm_customer.id = shop_orders.customer
  GROUP BY crm_customer.country)
SELECT CAST(with_sold.c2 - with_sold_2.c2 AS DECIMAL(23,2)) AS "?column?"
FROM with_sold
CROSS JOIN with_sold AS with_sold_2
WHERE with_sold.c1 = 1
  AND with_sold_2.c1 = 2
  AND with_sold_2.c2 > 0;

-- One reader wants every row.
-- @idle SHARED_QUERY_PRUNING
WITH known AS (SELECT id FROM crm.customer UNION ALL SELECT id FROM shop.customer)
SELECT count(*) FROM known WHERE id = 1 UNION ALL SELECT max(id) FROM known
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.id
FROM customer;
-- shop_customer: from shop, about 5,000 rows
SELECT customer.id
FROM customer;
-- local: in duckdb
WITH with_known AS (
  SELECT t.id AS c1
  FROM (
    SELECT crm_customer.id
    FROM crm_customer
    UNION ALL
    SELECT shop_customer.id
    FROM shop_customer) AS t)
SELECT t_2.count
FROM (
  SELECT count(*) AS count
  FROM with_known
  WHERE with_known.c1 = 1
  UNION ALL
  SELECT CAST(max(with_known_2.c1) AS BIGINT) AS count
  FROM with_known AS with_known_2) AS t_2;

-- The filter would divide before the join has dropped the zeros.
-- @idle SHARED_QUERY_PRUNING
WITH shares AS (SELECT 100 / c.country AS share FROM crm.customer c JOIN shop.country n ON n.id = c.country)
SELECT share FROM shares WHERE share = 1 UNION ALL SELECT share FROM shares WHERE share = 2
----
-- crm_customer: from crm, about 5,000 rows
SELECT customer.country
FROM customer;
-- shop_country: from shop, about 50 rows
SELECT country.id
FROM country;
-- local: in duckdb
WITH with_shares AS (
  SELECT 100 // crm_customer.country AS c1
  FROM crm_customer
  JOIN shop_country ON shop_country.id = crm_customer.country)
SELECT t.c1 AS share
FROM (
  SELECT with_shares.c1
  FROM with_shares
  WHERE with_shares.c1 = 1
  UNION ALL
  SELECT with_shares_2.c1
  FROM with_shares AS with_shares_2
  WHERE with_shares_2.c1 = 2) AS t;
