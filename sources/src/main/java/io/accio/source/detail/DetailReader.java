package io.accio.source.detail;

import io.accio.catalog.Catalog;
import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.EventLog;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.QualifiedTable;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the details of one source's tables. This class asks the {@link Catalog} about one table at
 * a time, and a database that can do better has a subclass. Safe to share between threads.
 */
public class DetailReader {
  private static final Pattern CREATE_VIEW =
      Pattern.compile(
          "(?is)(?:\"[^\"]*+\"|`[^`]*+`|'[^']*+'|\\[[^\\]]*+\\]|(?!AS\\b)\\w++|\\W)*+AS\\b\\s*+");

  private final Catalog catalog;

  protected DetailReader(Catalog catalog) {
    this.catalog = catalog;
  }

  public static DetailReader of(Catalog catalog) {
    return catalog instanceof DetailedCatalog own ? own.detailReader() : new DetailReader(catalog);
  }

  /**
   * The tables of a schema. When all are asked for, one that cannot be read is left out.
   *
   * @param only the exact name of the one table that is wanted, or null for all
   */
  public List<TableDetails> tables(Connection connection, String schema, @Nullable String only)
      throws SQLException {
    DetailsCollector details = new DetailsCollector();
    for (Table table : described(connection, schema, only)) {
      collect(connection, table, details);
    }
    return details.details();
  }

  /**
   * The table of each index whose name is unique in the schema. Any other index is given a name
   * that starts with its table's and an underscore.
   */
  public Map<String, String> indexedTables(Connection connection, String schema)
      throws SQLException {
    return Map.of();
  }

  /** The tables that have a foreign key to this one. */
  public List<QualifiedTable> referencing(Connection connection, QualifiedTable target)
      throws SQLException {
    Optional<Table> table = catalog.table(connection, target.schema(), target.table());
    return table.isEmpty()
        ? List.of()
        : catalog.declarations().referencesTo(connection, table.get()).stream()
            .map(key -> new QualifiedTable(key.from().schema(), key.from().table()))
            .distinct()
            .toList();
  }

  /** Whether {@link #types} can give any. */
  public boolean hasTypes() {
    return false;
  }

  public List<SourceType> types(Connection connection) throws SQLException {
    return List.of();
  }

  /** Whether {@link #indexedTables} lists an index of this name. */
  protected boolean keepsIndexName(String name) {
    return false;
  }

  protected Summary summary(Connection connection, Table table) throws SQLException {
    return Summary.NONE;
  }

  protected List<Attribute> attributes(Connection connection, Table table) throws SQLException {
    return table.columns().stream().map(column -> Attribute.of(column, null, null)).toList();
  }

  /** The query of a CREATE VIEW statement. */
  protected static String queryOf(String statement) {
    Matcher start = CREATE_VIEW.matcher(statement);
    return start.lookingAt() ? statement.substring(start.end()) : statement;
  }

  private List<Table> described(Connection connection, String schema, @Nullable String only)
      throws SQLException {
    if (only != null) {
      return catalog.table(connection, schema, only).stream().toList();
    }
    List<Table> tables = new ArrayList<>();
    for (String name : catalog.tableNames(connection, schema)) {
      try {
        catalog.table(connection, schema, name).ifPresent(tables::add);
      } catch (SQLException | AccioException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        EventLog.ignored("A listing left out a table that cannot be described", e);
      }
    }
    return tables;
  }

  private void collect(Connection connection, Table table, DetailsCollector details)
      throws SQLException {
    Declarations declared = catalog.declarations();
    String name = table.name();
    Optional<Declarations.PrimaryKey> primary = declared.primaryKey(connection, table);
    List<Declarations.IndexColumn> indexed = declared.indexes(connection, table);
    boolean hasKey =
        primary.isPresent() || indexed.stream().anyMatch(Declarations.IndexColumn::unique);
    details.table(name, table.form(), summary(connection, table), hasKey);
    attributes(connection, table).forEach(column -> details.column(name, column));
    List<String> key = primary.map(Declarations.PrimaryKey::columns).orElse(List.of());
    details.primaryKey(name, primary.map(Declarations.PrimaryKey::name).orElse(null), key);
    for (Index index : DetailsCollector.indexes(indexed)) {
      List<String> columns = index.parts().stream().map(IndexPart::text).toList();
      if (keepsIndexName(index.name())) {
        details.index(name, index);
      } else if (index.uniqueness() == Uniqueness.NONE || !columns.equals(key)) {
        details.index(name, unnamed(name, index));
      }
    }
    details.references(declared.referencesFrom(connection, table));
  }

  /** An index that has no name of its own in the schema. */
  protected Index unnamed(String table, Index index) {
    return new Index(
        DetailsCollector.prefixed(table, index.name()),
        index.uniqueness(),
        index.parts(),
        index.condition());
  }
}
