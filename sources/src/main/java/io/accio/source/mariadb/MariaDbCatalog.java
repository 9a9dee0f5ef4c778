package io.accio.source.mariadb;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.Column;
import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.catalog.Table.Form;
import io.accio.catalog.TableEntry;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.dialect.Syntax;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailedCatalog;
import io.accio.source.jdbc.JdbcDeclarations;
import io.accio.source.jdbc.ResultSets;
import io.accio.source.jdbc.TableColumn;
import io.accio.source.jdbc.ZoneUses;
import io.accio.types.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads {@code information_schema}. A schema is what MariaDB calls a database. */
record MariaDbCatalog(String source, Syntax syntax, MariaDbDefinitions definitions)
    implements DetailedCatalog {
  /** The only collations that compare by code point and count trailing spaces. */
  static final String MARIADB_COLLATION = "utf8mb4_nopad_bin";

  static final String MYSQL_COLLATION = "utf8mb4_0900_bin";

  private static final String SCHEMAS =
      "SELECT schema_name FROM information_schema.schemata ORDER BY 1";

  private static final String TABLE_NAMES =
      "SELECT table_name FROM information_schema.tables WHERE table_schema = ? ORDER BY 1";

  /** For the types the server opens each table's file. */
  private static final String TABLES =
      """
      SELECT table_name, table_type FROM information_schema.tables
      WHERE table_schema = ? ORDER BY 1""";

  /** What a column's description takes from the server. */
  static final String SERVER =
      """
      @@collation_connection AS exact_collation,
      UNIX_TIMESTAMP('1970-01-01 00:00:00.5') > 0 AS has_first_second,
      CASE WHEN UNIX_TIMESTAMP('3000-01-01') > 0 THEN '9999-12-31 23:59:59.999999'
        WHEN UNIX_TIMESTAMP('2106-01-01') > 0 THEN '2106-02-07 06:28:15.999999'
        ELSE '2038-01-19 03:14:07.999999' END AS last_timestamp,
      @@div_precision_increment AS quotient_scale""";

  /**
   * Each part names the table by constants, or the server would open every table that it has. The
   * catalog compares names without regard to case.
   */
  private static final String COLUMNS =
      """
      SELECT c.column_name, c.data_type, c.column_type, c.is_nullable, c.character_set_name,
        c.collation_name, c.character_maximum_length, c.numeric_precision, c.numeric_scale,
        %s, c.extra LIKE '%%INVISIBLE%%' AS invisible,
        FIND_IN_SET('select', c.privileges) > 0 AS readable,
        (SELECT max(table_type) FROM information_schema.tables
         WHERE table_schema = ? AND table_name = ?) AS table_type,
        (SELECT max(s.seq_in_index) FROM information_schema.statistics s
         WHERE s.table_schema = ? AND s.table_name = ? AND s.index_name = 'PRIMARY'
           AND s.column_name = c.column_name) AS key_position,
        EXISTS (SELECT 1 FROM information_schema.statistics s
         WHERE s.table_schema = ? AND s.table_name = ? AND s.column_name = c.column_name) AS indexed,
        (SELECT count(*) FROM information_schema.statistics
         WHERE table_schema = ? AND table_name = ? AND index_name = 'PRIMARY'
           AND CAST(table_name AS CHAR) = ?) AS key_size
      FROM information_schema.columns c
      WHERE c.table_schema = ? AND c.table_name = ? AND CAST(c.table_name AS CHAR) = ?
      ORDER BY c.ordinal_position"""
          .formatted(SERVER);

  /** A row of {@link #COLUMNS}, which has none for a column on which the account has no right. */
  private record Listed(
      TableColumn column, boolean invisible, boolean readable, boolean longText, int keySize) {
    static Listed read(ResultSet row) throws SQLException {
      return new Listed(
          MariaDbCatalog.column(row),
          row.getBoolean("invisible"),
          row.getBoolean("readable"),
          row.getString("data_type").equals("longtext"),
          row.getInt("key_size"));
    }

    String name() {
      return column.column().name();
    }

    Listed asJson() {
      Column text = column.column();
      Column json = Column.converted(text.name(), SqlType.JSON, text.nullable(), text.read());
      return new Listed(
          new TableColumn(column.form(), json, 0), invisible, readable, longText, keySize);
    }
  }

  @Override
  public String defaultSchema(Connection connection) throws SQLException {
    List<String> current =
        ResultSets.strings(connection, "SELECT DATABASE() FROM DUAL WHERE DATABASE() IS NOT NULL");
    if (current.isEmpty()) {
      throw new AccioException(
          ErrorCode.UNKNOWN_TABLE,
          "The url of source %1$s names no database. Add one, or write %1$s.database.table."
              .formatted(source));
    }
    return current.get(0);
  }

  @Override
  public List<String> schemas(Connection connection) throws SQLException {
    return ResultSets.strings(connection, SCHEMAS);
  }

  /** A server may find a schema whatever the case of its letters, and with spaces after it. */
  @Override
  public boolean isSystemSchema(String schema) {
    return schema.matches("(?iu)(information_schema|performance_schema|mysql|sys) *");
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return canBeName(schema)
        ? ResultSets.query(
            connection, TABLES, row -> new TableEntry(row.getString(1), form(row)), schema)
        : List.of();
  }

  @Override
  public List<String> tableNames(Connection connection, String schema) throws SQLException {
    return canBeName(schema) ? ResultSets.strings(connection, TABLE_NAMES, schema) : List.of();
  }

  @Override
  public boolean dependsOnTimeZone(Connection connection, Table view) throws SQLException {
    String schema =
        view.form() == Form.NATIVE_QUERY
            ? ResultSets.strings(connection, "SELECT COALESCE(DATABASE(), '')").get(0)
            : view.schema();
    return ZoneUses.anyIn(connection, view, schema, "timestamp");
  }

  @Override
  public DetailReader detailReader() {
    return new MariaDbDetails(this);
  }

  @Override
  public Declarations declarations() {
    return new JdbcDeclarations(JdbcDeclarations.Schemas.CATALOGS);
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    return assemble(
        schema,
        name,
        columns(connection, schema, name).stream().filter(each -> !each.invisible()).toList());
  }

  @Override
  public Optional<Table> tableWithInvisibleColumns(
      Connection connection, String schema, String name) throws SQLException {
    return assemble(schema, name, columns(connection, schema, name));
  }

  @Override
  public boolean isUnchanged(Connection connection, Table table) throws SQLException {
    return definitions.isUnchanged(
        connection, table, each -> DetailedCatalog.super.isUnchanged(connection, each));
  }

  private Optional<Table> assemble(String schema, String name, List<Listed> columns) {
    long readableOfKey =
        columns.stream().filter(each -> each.readable() && each.column().keyPosition() > 0).count();
    // A part of a key does not tell rows apart.
    return TableColumn.assemble(
        source,
        schema,
        name,
        from(schema, name),
        columns.stream()
            .map(each -> each.keySize() == readableOfKey ? each.column() : each.column().outOfKey())
            .toList());
  }

  private List<Listed> columns(Connection connection, String schema, String name)
      throws SQLException {
    String[] names = {
      schema, name, schema, name, schema, name, schema, name, name, schema, name, name
    };
    if (!canBeName(schema) || !canBeName(name)) {
      return List.of();
    }
    List<Listed> listed = ResultSets.query(connection, COLUMNS, Listed::read, names);
    List<String> longTexts =
        listed.stream()
            .filter(each -> each.longText() && each.readable())
            .map(Listed::name)
            .toList();
    Set<String> json = json(connection, schema, name, longTexts);
    return listed.stream().map(each -> json.contains(each.name()) ? each.asJson() : each).toList();
  }

  /** MariaDB's JSON is a longtext with a check, which only a result's description shows to all. */
  Set<String> json(Connection connection, String schema, String table, List<String> names)
      throws SQLException {
    Set<String> json = new HashSet<>();
    if (names.isEmpty()) {
      return json;
    }
    String list = names.stream().map(syntax::identifier).collect(joining(", "));
    try (PreparedStatement query =
        connection.prepareStatement("SELECT " + list + " FROM " + from(schema, table))) {
      ResultSetMetaData result = query.getMetaData();
      for (int i = 0; i < names.size(); i++) {
        if (result.getColumnTypeName(i + 1).equals("JSON")) {
          json.add(names.get(i));
        }
      }
    }
    return json;
  }

  private String from(String schema, String name) {
    return syntax.identifier(schema) + "." + syntax.identifier(name);
  }

  /** Names are kept in three-byte UTF-8, and comparing one with a longer character is an error. */
  static boolean canBeName(String text) {
    return text.codePoints().allMatch(Character::isBmpCodePoint);
  }

  static Form form(ResultSet row) throws SQLException {
    return String.valueOf(row.getString("table_type")).endsWith("VIEW") ? Form.VIEW : Form.TABLE;
  }

  private static TableColumn column(ResultSet row) throws SQLException {
    Form form = form(row);
    return new TableColumn(
        form, column(row, form, row.getBoolean("indexed")), row.getInt("key_position"));
  }

  static Column column(ResultSet row, Form form, boolean indexed) throws SQLException {
    return new MariaDbColumn(
            row.getString("column_name"),
            form == Form.VIEW,
            form == Form.VIEW || row.getString("is_nullable").equals("YES"),
            indexed,
            row.getString("column_type"),
            row.getString("character_set_name"),
            row.getString("collation_name"),
            new MariaDbColumn.Server(
                row.getString("exact_collation"),
                row.getBoolean("has_first_second"),
                row.getString("last_timestamp"),
                row.getInt("quotient_scale")))
        .describe(
            row.getString("data_type"),
            row.getLong("character_maximum_length") + row.getLong("numeric_precision"),
            row.getInt("numeric_scale"));
  }
}
