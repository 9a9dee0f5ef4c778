package io.accio.source.mariadb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.accio.catalog.Column;
import io.accio.catalog.Declarations.IndexColumn;
import io.accio.catalog.Declarations.Place;
import io.accio.catalog.Declarations.Reference;
import io.accio.catalog.Table;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailsCollector;
import io.accio.source.detail.SchemaQueries;
import io.accio.source.detail.TableDetails;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Generation;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.QualifiedTable;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.jdbc.JdbcDeclarations;
import io.accio.source.jdbc.ResultSets;
import io.accio.types.SqlType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a schema of any size in a few queries. None of them joins, as the server would then open
 * every table that it has.
 */
final class MariaDbDetails extends DetailReader {

  /** To find the keys that refer to a table, the server opens all its tables. */
  private static final int FEW_TABLES = 1_000;

  private static final String WANTED = "table_schema = ? [AND table_name = ?]";
  private static final String TABLES =
      """
      SELECT table_name, table_type, table_comment, table_rows, data_length
      FROM information_schema.tables WHERE %s"""
          .formatted(WANTED);
  private static final String VIEWS =
      "SELECT table_name, view_definition FROM information_schema.views WHERE " + WANTED;
  private static final String COLUMNS =
      """
      SELECT table_name, column_name, data_type, column_type, is_nullable, character_set_name,
        collation_name, character_maximum_length, numeric_precision, numeric_scale, column_default,
        column_comment, extra, FIND_IN_SET('select', privileges) > 0 AS readable,
        VERSION() LIKE '%%MariaDB%%' AS quotes_defaults, %s
      FROM information_schema.columns WHERE %s AND extra NOT LIKE '%%INVISIBLE%%'
      ORDER BY ordinal_position"""
          .formatted(MariaDbCatalog.SERVER, WANTED);
  private static final String INDEXES =
      """
      SELECT table_name, index_name, non_unique, seq_in_index, column_name, collation
      FROM information_schema.statistics WHERE %s"""
          .formatted(WANTED);
  private static final String RULES =
      """
      SELECT table_name, constraint_name, update_rule, delete_rule
      FROM information_schema.referential_constraints WHERE constraint_schema = ? [AND table_name = ?]""";
  private static final String KEY_COLUMNS =
      """
      SELECT table_name, constraint_name, ordinal_position, column_name,
        referenced_table_schema, referenced_table_name, referenced_column_name
      FROM information_schema.key_column_usage WHERE %s AND referenced_table_name IS NOT NULL"""
          .formatted(WANTED);
  private static final String ALL_KEYS =
      """
      SELECT DISTINCT unique_constraint_schema, referenced_table_name, constraint_schema, table_name
      FROM information_schema.referential_constraints""";
  private static final String ALL_TABLES = "SELECT count(*) FROM information_schema.tables";

  private final MariaDbCatalog catalog;
  private final Cache<String, List<List<QualifiedTable>>> allKeys =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();
  private volatile @Nullable Boolean fewTables;

  MariaDbDetails(MariaDbCatalog catalog) {
    super(catalog);
    this.catalog = catalog;
  }

  @Override
  public List<TableDetails> tables(Connection connection, String schema, @Nullable String only)
      throws SQLException {
    if (!MariaDbCatalog.canBeName(schema + only)) {
      return List.of();
    }
    SchemaQueries queries = new SchemaQueries(connection, schema, only);
    DetailsCollector details = new DetailsCollector();
    Map<String, Table.Form> forms = collectTables(queries, details);
    if (!forms.isEmpty()) {
      collectColumns(queries, forms, details);
      collectIndexes(queries, details);
      collectForeignKeys(queries, details);
    }
    return details.details();
  }

  /** On a server with many tables, the answer is up to a minute old. */
  @Override
  public List<QualifiedTable> referencing(Connection connection, QualifiedTable target)
      throws SQLException {
    List<List<QualifiedTable>> keys =
        hasFewTables(connection) ? null : allKeys.getIfPresent(ALL_KEYS);
    if (keys == null) {
      keys =
          ResultSets.query(
              connection,
              ALL_KEYS,
              row ->
                  List.of(
                      new QualifiedTable(row.getString(1), row.getString(2)),
                      new QualifiedTable(row.getString(3), row.getString(4))));
      allKeys.put(ALL_KEYS, keys);
    }
    return keys.stream().filter(key -> key.get(0).equals(target)).map(key -> key.get(1)).toList();
  }

  private boolean hasFewTables(Connection connection) throws SQLException {
    Boolean few = fewTables;
    if (few == null) {
      few = ResultSets.query(connection, ALL_TABLES, row -> row.getLong(1)).get(0) <= FEW_TABLES;
      fewTables = few;
    }
    return few;
  }

  private Map<String, Table.Form> collectTables(SchemaQueries queries, DetailsCollector details)
      throws SQLException {
    Map<String, String> definitions = new HashMap<>();
    queries.forEach(VIEWS, row -> definitions.put(row.getString(1), row.getString(2)));
    boolean findsKeysQuickly = hasFewTables(queries.connection());
    Map<String, Table.Form> forms = new HashMap<>();
    queries.forEach(
        TABLES,
        row -> {
          String name = row.getString("table_name");
          Table.Form form = MariaDbCatalog.form(row);
          boolean view = form == Table.Form.VIEW;
          Summary summary =
              new Summary(
                  view ? null : Strings.emptyToNull(row.getString("table_comment")),
                  Strings.emptyToNull(definitions.get(name)),
                  SchemaQueries.count(row, "table_rows"),
                  SchemaQueries.count(row, "data_length"));
          // The catalog compares names without regard to case.
          if (queries.only() == null || name.equals(queries.only())) {
            forms.put(name, form);
            details.table(name, form, summary, findsKeysQuickly && !view);
          }
        });
    return forms;
  }

  private void collectColumns(
      SchemaQueries queries, Map<String, Table.Form> forms, DetailsCollector details)
      throws SQLException {
    ListMultimap<String, Attribute> columns = ArrayListMultimap.create();
    ListMultimap<String, String> longTexts = ArrayListMultimap.create();
    queries.forEach(
        COLUMNS,
        row -> {
          String table = row.getString("table_name");
          Table.Form form = forms.get(table);
          if (form != null) {
            columns.put(table, attribute(row, form));
            if (row.getString("data_type").equals("longtext") && row.getBoolean("readable")) {
              longTexts.put(table, row.getString("column_name"));
            }
          }
        });
    for (String table : columns.keySet()) {
      Set<String> json =
          catalog.json(queries.connection(), queries.schema(), table, longTexts.get(table));
      for (Attribute column : columns.get(table)) {
        details.column(table, json.contains(column.name()) ? column.as(SqlType.JSON) : column);
      }
    }
  }

  private static Attribute attribute(ResultSet row, Table.Form form) throws SQLException {
    Column column = MariaDbCatalog.column(row, form, false);
    String extra = row.getString("extra");
    Attribute attribute =
        Attribute.of(
            column,
            form == Table.Form.VIEW ? null : defaultValue(row, column.type()),
            Strings.emptyToNull(row.getString("column_comment")));
    return extra.contains("auto_increment")
        ? attribute.generated(Generation.IDENTITY_BY_DEFAULT)
        : attribute;
  }

  /** MariaDB gives SQL. MySQL gives a constant without its quotes, and marks an expression. */
  private static @Nullable String defaultValue(ResultSet row, SqlType type) throws SQLException {
    String text = row.getString("column_default");
    if (text == null || row.getBoolean("quotes_defaults")) {
      return "NULL".equals(text) ? null : text;
    }
    return type.kind().isNumber() || row.getString("extra").contains("DEFAULT_GENERATED")
        ? text
        : "'" + text.replace("'", "''") + "'";
  }

  private void collectIndexes(SchemaQueries queries, DetailsCollector details) throws SQLException {
    ListMultimap<String, IndexColumn> columns = ArrayListMultimap.create();
    queries.forEach(
        INDEXES,
        row ->
            columns.put(
                row.getString("table_name"),
                new IndexColumn(
                    row.getString("index_name"),
                    row.getInt("non_unique") == 0,
                    row.getInt("seq_in_index"),
                    row.getString("column_name"),
                    "D".equals(row.getString("collation")),
                    null)));
    for (String table : columns.keySet()) {
      for (Index index : DetailsCollector.indexes(columns.get(table))) {
        if (index.name().equals("PRIMARY")) {
          details.primaryKey(table, null, index.parts().stream().map(IndexPart::text).toList());
        } else {
          details.index(table, unnamed(table, index));
        }
      }
    }
  }

  private static void collectForeignKeys(SchemaQueries queries, DetailsCollector details)
      throws SQLException {
    Map<List<String>, List<String>> rules = new HashMap<>();
    queries.forEach(
        RULES,
        row ->
            rules.put(
                List.of(row.getString(1), row.getString(2)),
                List.of(row.getString(3), row.getString(4))));
    List<Reference> columns = new ArrayList<>();
    queries.forEach(
        KEY_COLUMNS,
        row -> {
          List<String> actions =
              rules.getOrDefault(List.of(row.getString(1), row.getString(2)), List.of("", ""));
          columns.add(
              new Reference(
                  row.getString(2),
                  row.getInt(3),
                  new Place(queries.schema(), row.getString(1), row.getString(4)),
                  new Place(row.getString(5), row.getString(6), row.getString(7)),
                  JdbcDeclarations.rule(actions.get(0)),
                  JdbcDeclarations.rule(actions.get(1)),
                  DatabaseMetaData.importedKeyNotDeferrable));
        });
    details.references(columns);
  }
}
