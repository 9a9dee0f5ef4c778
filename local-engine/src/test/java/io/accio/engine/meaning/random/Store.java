package io.accio.engine.meaning.random;

import java.util.Locale;

/** The kinds of source. Each is a source of that name, and a schema of the judge. */
enum Store {
  POSTGRES,
  /** PostgreSQL with a linguistic collation. */
  LINGUISTIC,
  MARIADB,
  SQLITE,
  DUCKDB,
  PARQUET,
  H2;

  String source() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isPostgres() {
    return this == POSTGRES || this == LINGUISTIC;
  }

  boolean isDuckDb() {
    return this == DUCKDB || this == PARQUET;
  }

  /** A value of a family as this database's INSERT takes it. */
  String literal(Family family, String text) {
    if (text == null) {
      return "NULL";
    } else if (family == Family.BOOL) {
      return text;
    } else if (family == Family.BYTES && !isPostgres()) {
      return (isDuckDb() ? "unhex('%s')" : "X'%s'").formatted(text.substring(2));
    } else if (family == Family.ARRAY && isDuckDb()) {
      return text.replace('{', '[').replace('}', ']');
    }
    return Family.quoted(family == Family.MOMENT && this != MARIADB ? text + "+00:00" : text);
  }
}
