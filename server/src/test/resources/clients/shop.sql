CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');

CREATE TABLE customer (
  id integer PRIMARY KEY,
  name varchar(40) NOT NULL,
  mood mood,
  tags text[]
);

CREATE TABLE orders (
  id bigint PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES customer,
  total numeric(10, 2),
  day date
);

CREATE TABLE kinds (
  id smallint PRIMARY KEY,
  flag boolean,
  ratio real,
  amount double precision,
  exact numeric,
  code char(3),
  bytes bytea,
  at_time time,
  local timestamp,
  instant timestamptz,
  span interval,
  token uuid,
  doc jsonb,
  plain json,
  numbers integer[],
  address inet
);

INSERT INTO customer VALUES
  (1, 'Ana', 'glad', '{new,"two words"}'),
  (2, 'Bjørn ''B'' 漢', 'sad', '{}'),
  (3, 'Cy', NULL, NULL);

INSERT INTO orders
SELECT n, n % 3 + 1, n * 1.25, date '2024-01-01' + n FROM generate_series(1, 500) AS n;

INSERT INTO kinds VALUES
  (1, true, 1.5, 0.1, 12345678901234567890.123, 'ab', '\x00ff', '12:34:56.789', '2024-02-29 01:02:03.456',
   '2024-02-29 01:02:03+02', '1 day 02:03:04', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [1, null]}',
   '{"b":  2}', '{1,NULL,3}', '10.0.0.1/8');
INSERT INTO kinds (id) VALUES (2);

CREATE SCHEMA sales;

CREATE TABLE sales.region (
  country char(2),
  code smallint,
  title text NOT NULL DEFAULT 'unnamed',
  PRIMARY KEY (country, code)
);

CREATE TABLE "Order Items" (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  order_id bigint NOT NULL REFERENCES orders ON DELETE CASCADE,
  code smallint,
  country char(2),
  "Unit Price" numeric(8, 3) DEFAULT 0 CONSTRAINT positive CHECK ("Unit Price" >= 0),
  doubled numeric GENERATED ALWAYS AS ("Unit Price" * 2) STORED,
  seen timestamp(3),
  place point,
  moods mood[],
  UNIQUE (order_id, code),
  CONSTRAINT in_region FOREIGN KEY (code, country) REFERENCES sales.region (code, country) ON UPDATE SET NULL DEFERRABLE
);

CREATE INDEX latest_items ON "Order Items" (seen DESC, id) INCLUDE (code) WHERE seen IS NOT NULL;
CREATE INDEX by_country ON "Order Items" (lower(country));
CREATE INDEX by_tags ON customer USING gin (tags);
COMMENT ON TABLE "Order Items" IS 'One row for each product of an order';
COMMENT ON COLUMN "Order Items".seen IS 'When it was last ''seen'' in stock';

CREATE VIEW big_orders AS SELECT id, total FROM orders WHERE total > 600;
CREATE MATERIALIZED VIEW days AS SELECT DISTINCT day FROM orders;

ANALYZE;
