CREATE TABLE edges (
  id int, s smallint, i int, l bigint, n numeric(10,3), w numeric(38,10), u numeric, f real,
  x double precision, t text, c char(4), y bytea, d date, ts timestamp, tz timestamptz, tm time,
  iv interval);
INSERT INTO edges VALUES
  (1, 32767, 2147483647, 9223372036854775807, 9999999.999, 9999999999999999999999999.0000000001,
   'NaN', 'NaN', 'NaN', E'a\\b''c ${x} %_\n', 'ab', '\x00ff', 'infinity', 'infinity', '-infinity',
   '24:00', '1 mon -1 day'),
  (2, -32768, -2147483648, -9223372036854775808, -0.005, -0.0000000001, -1.50, '-0', '-0', '', '',
   '', '0044-03-15 BC', '0001-12-31 23:59:59.5 BC', '0044-03-15 12:00+00 BC', '00:00', '29 days'),
  (3, -7, -7, -7, -2.500, 0, -1.5, 1e-30, -2.5, 'Ünï 🍋 ', 'abcd', '\x41', '1582-10-10',
   '1969-12-31 23:59:59.999999', '2024-03-10 07:30+00', '10:00:00.5', '-00:00:00.000001'),
  (4, 5, 5, 5, 0.500, 12345.5, 1e40, 16777216, 0.49999999999999994, 'accio_call(', ' a', '\x7f',
   '12345-06-07', '12345-06-07 01:02:03', '2000-01-01 00:00+00', '10:00', '24 hours'),
  (5, 0, 0, 0, 0, 1, 0.000000000000000000000000000000123, 'Infinity', '-Infinity', 'Zz', 'ab ', '\x80',
   '-infinity', '2024-02-29 12:34:56.789', 'infinity', '09:59:59.999999', '1 day'),
  (6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
