-- Stand-ins for the numeric builtins; see PortableMacros. A numeric is its canonical text.
-- A macro copies its arguments wherever it uses them, so those that queries call name them in a lambda.

CREATE OR REPLACE TEMP MACRO accio_text_scale(n) AS length(split_part(n, '.', 2));

-- The digits from the first that is not zero. The cast fails on NaN and the infinities.
CREATE OR REPLACE TEMP MACRO accio_text_digits(n) AS
  ltrim(CAST(CAST(replace(n, '.', '') AS BIGNUM) AS VARCHAR), '-0');

-- The value times 10 ^ s, cut to a whole number.
CREATE OR REPLACE TEMP MACRO accio_text_units(n, s) AS
  CAST(split_part(n, '.', 1) || rpad(split_part(n, '.', 2), CAST(s AS INTEGER), '0') AS HUGEINT);

-- The numeric whose units, as text, are u and whose scale is s.
CREATE OR REPLACE TEMP MACRO accio_text_of(u, s) AS
  CASE WHEN s = 0 THEN u
  ELSE regexp_extract(u, '^-?') || coalesce(nullif(left(ltrim(u, '-'), -s), ''), '0')
    || '.' || right(repeat('0', s) || ltrim(u, '-'), s) END;

-- The power of 10,000 of the leading digits, and those digits.
CREATE OR REPLACE TEMP MACRO accio_text_weight(n) AS
  CASE WHEN accio_text_digits(n) = '' THEN 0
  ELSE (length(accio_text_digits(n)) - accio_text_scale(n) - 1) >> 2 END;

CREATE OR REPLACE TEMP MACRO accio_text_lead(n) AS
  CAST(rpad(accio_text_digits(n),
    CAST((length(accio_text_digits(n)) - accio_text_scale(n) - 1) & 3 AS INTEGER) + 1, '0') AS INTEGER);

CREATE OR REPLACE TEMP MACRO accio_numeric_add(x, y) AS
  list_reduce([x, y], lambda a, b:
    list_transform([greatest(accio_text_scale(a), accio_text_scale(b))], lambda d:
      accio_text_of(CAST(accio_text_units(a, d) + accio_text_units(b, d) AS VARCHAR), d))[1]);

CREATE OR REPLACE TEMP MACRO accio_numeric_negate(x) AS
  list_transform([x], lambda a:
    accio_text_of(CAST(-accio_text_units(a, accio_text_scale(a)) AS VARCHAR), accio_text_scale(a)))[1];

CREATE OR REPLACE TEMP MACRO accio_numeric_abs(x) AS ltrim(x, '-');

CREATE OR REPLACE TEMP MACRO accio_numeric_subtract(x, y) AS
  accio_numeric_add(x, accio_numeric_negate(y));

CREATE OR REPLACE TEMP MACRO accio_numeric_multiply(x, y) AS
  list_reduce([x, y], lambda a, b:
    accio_text_of(
      CAST(accio_text_units(a, accio_text_scale(a)) * accio_text_units(b, accio_text_scale(b)) AS VARCHAR),
      accio_text_scale(a) + accio_text_scale(b)));

-- Drops the last digit of some units, rounding half away from zero.
CREATE OR REPLACE TEMP MACRO accio_text_rounded(u, s) AS
  list_transform([(u + sign(u) * 5) // 10], lambda w: accio_text_of(CAST(w AS VARCHAR), s))[1];

-- Long division, to one digit more than PostgreSQL's rule for the scale of a quotient keeps.
CREATE OR REPLACE TEMP MACRO accio_numeric_divide(x, y) AS
  list_reduce([x, y], lambda a, b:
    list_transform(
      [struct_pack(
        n := accio_text_units(a, accio_text_scale(a)),
        d := accio_text_units(b, accio_text_scale(b)),
        s := least(1000, greatest(accio_text_scale(a), accio_text_scale(b),
          16 - 4 * (accio_text_weight(a) - accio_text_weight(b)
            - CAST(accio_text_lead(a) <= accio_text_lead(b) AS INTEGER)))))],
      lambda p: accio_text_rounded(
        list_reduce(
          list_transform(range(p['s'] + accio_text_scale(b) - accio_text_scale(a) + 2),
            lambda step: [p['n'] // p['d'], p['n'] % p['d']]),
          lambda q, step: [q[1] * 10 + q[2] * 10 // p['d'], q[2] * 10 % p['d']])[1],
        p['s']))[1]);

CREATE OR REPLACE TEMP MACRO accio_numeric_round(x, y := '0') AS
  list_reduce([x, y], lambda a, b:
    CASE WHEN b LIKE '-%' THEN error('rounding before the decimal point needs Accio''s own engine')
    ELSE accio_text_rounded(accio_text_units(a, CAST(b AS INTEGER) + 1), CAST(b AS INTEGER)) END);

CREATE OR REPLACE TEMP MACRO accio_numeric_key(x) AS
  list_transform([x], lambda a:
    list_transform(
      [(500000 + length(accio_text_digits(a)) - accio_text_scale(a)) || rtrim(accio_text_digits(a), '0')],
      lambda m: CASE WHEN accio_text_digits(a) = '' THEN '3'
        WHEN a LIKE '-%' THEN '2' || translate(m, '0123456789', '9876543210') || '~'
        ELSE '4' || m || '!' END)[1])[1];

-- Cutting has rounded towards zero. If it lost anything and that is the wrong way, one unit mends it.
CREATE OR REPLACE TEMP MACRO accio_numeric_bound(x, s, up) AS
  list_transform([x], lambda a:
    accio_text_of(CAST(accio_text_units(a, s)
      + CASE WHEN length(rtrim(split_part(a, '.', 2), '0')) <= CAST(s AS INTEGER) THEN 0
        ELSE CAST(up = 't' AS INTEGER) - CAST(a LIKE '-%' AS INTEGER) END AS VARCHAR), CAST(s AS INTEGER)))[1];

-- See AggregateBuiltins.SUM. The units have 40 decimals.
CREATE OR REPLACE TEMP MACRO accio_numeric_sum(x, y, z) AS
  list_transform([[x, y, z]], lambda p:
    CASE WHEN p[2] IS NOT NULL OR CAST(p[3] AS INTEGER) > 40
    THEN error('a sum of NaN, infinity or over 40 decimals needs Accio''s own engine')
    ELSE rtrim(
      regexp_replace(accio_text_of(p[1], 40), '[0-9]{' || (40 - CAST(p[3] AS INTEGER)) || '}$', ''),
      '.') END)[1];
