package io.accio.jdbc.internal;

import io.accio.catalog.Table;

/** The kinds of table as PostgreSQL's own driver names them, in the order of their names. */
enum TableType {
  FOREIGN_TABLE,
  MATERIALIZED_VIEW,
  TABLE,
  VIEW;

  static TableType of(Table.Form form) {
    return switch (form) {
      case TABLE, PARENT, FILE -> TABLE;
      case VIEW, NATIVE_QUERY -> VIEW;
      case MATERIALIZED_VIEW -> MATERIALIZED_VIEW;
      case FOREIGN -> FOREIGN_TABLE;
    };
  }

  @Override
  public String toString() {
    return name().replace('_', ' ');
  }
}
