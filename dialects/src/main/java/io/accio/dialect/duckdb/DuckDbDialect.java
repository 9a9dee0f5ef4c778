package io.accio.dialect.duckdb;

import io.accio.catalog.Catalog;
import io.accio.config.SourceConfig;
import io.accio.dialect.Checkup;
import io.accio.dialect.DatabaseFile;
import io.accio.dialect.Finding;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A DuckDB database file, opened read-only and with no access to any other file. */
public final class DuckDbDialect extends EmbeddedDuckDb {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public boolean accepts(String url) {
    return url.startsWith(URL_PREFIX);
  }

  @Override
  public void check(SourceConfig config) {
    DRIVER.check(config, config.url());
  }

  @Override
  public Connection connect(SourceConfig config) throws SQLException {
    String path = config.url().substring(URL_PREFIX.length()).replaceFirst(";.*", "");
    Path file = DatabaseFile.existing(Path.of(path));
    try {
      // Connections to one file share an instance, and must agree on every setting.
      return open(
          config,
          config.url(),
          file.toString(),
          Map.of("duckdb.read_only", "true", "enable_external_access", "false"));
    } catch (SQLException e) {
      // DuckDB knows a SQLite file by its first bytes, and asks for an extension to read it.
      if (String.valueOf(e.getMessage()).contains("Loading external extensions")) {
        throw new SQLException(
            file + " is not a DuckDB database. If it is SQLite's, start the url with jdbc:sqlite:.",
            e);
      }
      throw e;
    }
  }

  @Override
  public Checkup checkup(SourceConfig config) {
    return connection -> List.of(Finding.note("A DuckDB file, opened read-only."));
  }

  @Override
  public Catalog catalog(SourceConfig config) {
    return new DuckDbCatalog(config.name(), syntax());
  }
}
