package io.accio.parse;

/** What GRANT gives. */
public enum Privilege {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  TRUNCATE,
  /** To see a schema's name. */
  USAGE,
  /** To make views and local tables. */
  CREATE,
  /** To use the database, which is anyone's right who may log in. */
  CONNECT,
  /** To make temporary tables. */
  TEMPORARY,
  /** To have Accio keep copies of a source's tables, as replicas or for materialized views. */
  REPLICATE
}
