-- The system relations whose rows a query gives. Each names the columns that it has values for, and the others are NULL, or zero
-- if they are never NULL. Values are cast to the declared types. A statement ends with a semicolon at the end of a line.

CREATE VIEW pg_catalog.pg_am (oid, amname, amhandler, amtype) AS
VALUES (2, 'heap', '-', 't'), (403, 'btree', '-', 'i'), (405, 'hash', '-', 'i'), (783, 'gist', '-', 'i'), (2742, 'gin', '-', 'i'),
  (3580, 'brin', '-', 'i'), (4000, 'spgist', '-', 'i');
