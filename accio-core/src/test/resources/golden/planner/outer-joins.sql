-- @fires OUTER_JOIN_REDUCTION
SELECT o.total FROM shop.orders o LEFT JOIN shop.customer c ON c.id = o.customer, crm.country n
WHERE n.id = c.country AND n.name = 'Peru'
----
-- crm_country: from crm, about 1 rows
SELECT country.id
FROM country
WHERE country.name = 'Peru';
-- shop_orders: from shop, about 2,000 rows
-- waits for crm_country, to send keys for shop.customer.country
SELECT orders.total, customer.country
FROM orders
JOIN customer ON customer.id = orders.customer;
-- local: in duckdb
SELECT CAST(shop_orders.total AS DECIMAL(10,2)) AS total
FROM shop_orders
JOIN crm_country ON crm_country.id = shop_orders.country;
-- shop_orders given keys: SELECT orders.total, customer.country FROM orders JOIN customer ON customer.id = orders.customer WHERE customer.country IN (1, 2)
==== without OUTER_JOIN_REDUCTION
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- shop_customer: from shop, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- crm_country: from crm, about 1 rows
SELECT country.id
FROM country
WHERE country.name = 'Peru';
-- local: in duckdb
SELECT CAST(shop_orders.total AS DECIMAL(10,2)) AS total
FROM shop_orders
LEFT JOIN shop_customer ON shop_customer.id = shop_orders.customer
JOIN crm_country ON crm_country.id = shop_customer.country;

-- The join above keeps the padded rows.
-- @idle OUTER_JOIN_REDUCTION
SELECT o.total FROM shop.orders o LEFT JOIN shop.customer c ON c.id = o.customer
JOIN crm.country n ON n.id = coalesce(c.country, 1)
----
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- shop_customer: from shop, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- crm_country: from crm, about 50 rows
SELECT country.id
FROM country;
-- local: in duckdb
SELECT CAST(shop_orders.total AS DECIMAL(10,2)) AS total
FROM shop_orders
LEFT JOIN shop_customer ON shop_customer.id = shop_orders.customer
JOIN crm_country ON crm_country.id = COALESCE(shop_customer.country, 1);

-- @idle OUTER_JOIN_REDUCTION
SELECT o.total FROM shop.orders o LEFT JOIN shop.customer c ON c.id = o.customer
WHERE NOT EXISTS (SELECT 1 FROM crm.country n WHERE n.id = c.country)
----
-- shop_orders: from shop, about 100,000 rows
SELECT orders.customer, orders.total
FROM orders;
-- shop_customer: from shop, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- crm_country: from crm, about 50 rows
SELECT country.id
FROM country;
-- local: in duckdb
SELECT CAST(shop_orders.total AS DECIMAL(10,2)) AS total
FROM shop_orders
LEFT JOIN shop_customer ON shop_customer.id = shop_orders.customer
WHERE NOT EXISTS (
  SELECT 1
  FROM crm_country
  WHERE crm_country.id = shop_customer.country);

-- Padded rows count towards a LIMIT.
-- @idle OUTER_JOIN_REDUCTION
SELECT n.name FROM crm.country n JOIN (
  SELECT c.country FROM shop.orders o LEFT JOIN shop.customer c ON c.id = o.customer ORDER BY o.id LIMIT 9
) first ON first.country = n.id
----
-- crm_country: from crm, about 50 rows
SELECT country.id, country.name
FROM country;
-- shop_orders: from shop, about 9 rows
SELECT orders.id, orders.customer
FROM orders
ORDER BY orders.id
LIMIT 9;
-- shop_customer: from shop, about 5,000 rows
SELECT customer.id, customer.country
FROM customer;
-- local: in duckdb
SELECT crm_country.name
FROM crm_country
JOIN (
  SELECT shop_customer.country, shop_orders.id
  FROM shop_orders
  LEFT JOIN shop_customer ON shop_customer.id = shop_orders.customer
  ORDER BY shop_orders.id NULLS LAST
  LIMIT 9) AS t ON t.country = crm_country.id;
