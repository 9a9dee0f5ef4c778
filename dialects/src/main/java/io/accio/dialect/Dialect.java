package io.accio.dialect;

import io.accio.catalog.Catalog;
import io.accio.config.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A kind of database. Implementations are found through {@link java.util.ServiceLoader}. */
public interface Dialect {
  /** The name by which a source's {@code dialect} key chooses it. */
  String name();

  /** Whether a source with this URL and no {@code dialect} key is of this kind. */
  boolean accepts(String url);

  /** Opens a connection for reading only. */
  Connection connect(SourceConfig config) throws SQLException;

  /** Statements after which a session gives the SQL of {@link #syntax} our meaning. */
  List<String> setup();

  Catalog catalog(SourceConfig config);

  Syntax syntax();
}
