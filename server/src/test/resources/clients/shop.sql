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

ANALYZE;
