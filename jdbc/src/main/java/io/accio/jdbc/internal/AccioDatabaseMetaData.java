package io.accio.jdbc.internal;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows each source as a catalog, with its own schemas and tables. */
final class AccioDatabaseMetaData extends JdbcObject<DatabaseMetaData> {
  /** Telling a view from a table would take reading each one, so all are listed as tables. */
  private static final String TABLE_TYPE = "TABLE";

  private static final int RADIX = 10;
  private static final int LONGEST_VARCHAR = 10_485_760;
  private static final int LARGEST_SCALE = 1000;

  private final AccioConnection connection;
  private final CatalogSearch search;

  AccioDatabaseMetaData(AccioConnection connection) {
    super(DatabaseMetaData.class);
    this.connection = connection;
    this.search = new CatalogSearch(connection.rewriter().sources(), connection::warn);
  }

  @Override
  boolean closed() {
    return connection.closed();
  }

  @Override
  SQLException closedFailure() {
    return connection.closedFailure();
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    Object answer =
        method.getReturnType() == ResultSet.class
            ? Layouts.empty(method.getName())
            : Capabilities.answer(method, arguments);
    return answer == null ? super.otherwise(method, arguments) : answer;
  }

  public Connection getConnection() {
    return connection.api();
  }

  public String getURL() {
    return connection.url();
  }

  public ResultSet getCatalogs() {
    Listing listing = Listing.of("TABLE_CAT");
    connection.rewriter().sources().names().forEach(listing::add);
    return listing.results();
  }

  public ResultSet getSchemas() {
    return getSchemas(null, null);
  }

  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) {
    Listing listing = Listing.of("TABLE_SCHEM TABLE_CATALOG");
    search
        .schemas(catalog, NameFilter.like(schemaPattern))
        .forEach(schema -> listing.add(schema.name(), schema.source().name()));
    return listing.results();
  }

  public ResultSet getTableTypes() {
    Listing listing = Listing.of("TABLE_TYPE");
    listing.add(TABLE_TYPE);
    return listing.results();
  }

  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      String @Nullable [] types) {
    Listing listing = Listing.of(Layouts.TABLES);
    if (types == null || Arrays.asList(types).contains(TABLE_TYPE)) {
      for (CatalogSearch.Schema schema : search.schemas(catalog, NameFilter.like(schemaPattern))) {
        for (String table : schema.tableNames(NameFilter.like(tablePattern))) {
          listing.add(schema.source().name(), schema.name(), table, TABLE_TYPE);
        }
      }
    }
    return listing.results();
  }

  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern) {
    Listing listing = Listing.of(Layouts.COLUMNS);
    NameFilter wanted = NameFilter.like(columnPattern);
    for (Table table :
        search.tables(catalog, NameFilter.like(schemaPattern), NameFilter.like(tablePattern))) {
      for (int i = 0; i < table.columns().size(); i++) {
        if (wanted.accepts(table.columns().get(i).name())) {
          addColumn(listing, table, i);
        }
      }
    }
    return listing.results();
  }

  private static void addColumn(Listing listing, Table table, int index) {
    Column column = table.columns().get(index);
    JdbcType type = JdbcType.of(column.type());
    listing.add(
        table.source(), table.schema(), table.name(), column.name(), type.code(), type.name());
    listing.set("COLUMN_SIZE", type.precision());
    listing.set("DECIMAL_DIGITS", type.scale());
    listing.set("NUM_PREC_RADIX", RADIX);
    listing.set(
        "NULLABLE",
        column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls);
    listing.set("ORDINAL_POSITION", index + 1);
    listing.set("IS_NULLABLE", column.nullable() ? "YES" : "NO");
    listing.set("IS_AUTOINCREMENT", "");
    listing.set("IS_GENERATEDCOLUMN", "");
  }

  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    Listing listing = Listing.of(Layouts.PRIMARY_KEYS);
    for (Table table :
        search.tables(catalog, NameFilter.exactly(schema), NameFilter.exactly(name))) {
      for (String column : table.primaryKey().stream().sorted().toList()) {
        int position = table.primaryKey().indexOf(column) + 1;
        listing.add(table.source(), table.schema(), table.name(), column, position, keyName(table));
      }
    }
    return listing.results();
  }

  /** The primary key is the only index that Accio knows of. */
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      boolean unique,
      boolean approximate) {
    Listing listing = Listing.of(Layouts.INDEXES);
    for (Table table :
        search.tables(catalog, NameFilter.exactly(schema), NameFilter.exactly(name))) {
      for (String column : table.primaryKey()) {
        listing.add(table.source(), table.schema(), table.name(), false, null, keyName(table));
        listing.set("TYPE", (int) DatabaseMetaData.tableIndexOther);
        listing.set("ORDINAL_POSITION", table.primaryKey().indexOf(column) + 1);
        listing.set("COLUMN_NAME", column);
      }
    }
    return listing.results();
  }

  private static String keyName(Table table) {
    return table.name() + "_pkey";
  }

  public ResultSet getTypeInfo() {
    Listing listing = Listing.of(Layouts.TYPES);
    List<JdbcType> types =
        Stream.concat(
                Stream.of(Kind.values())
                    .filter(kind -> kind != Kind.ARRAY && kind != Kind.ENUM && kind != Kind.UNKNOWN)
                    .map(SqlType::of),
                Stream.of(SqlType.varchar(LONGEST_VARCHAR)))
            .map(JdbcType::of)
            .sorted(Comparator.comparingInt(JdbcType::code))
            .toList();
    for (JdbcType type : types) {
      String quote = type.isNumber() || type.code() == Types.BOOLEAN ? null : "'";
      listing.add(type.name(), type.code(), type.precision(), quote, quote);
      listing.set("NULLABLE", DatabaseMetaData.typeNullable);
      listing.set("CASE_SENSITIVE", type.isText());
      listing.set("SEARCHABLE", DatabaseMetaData.typeSearchable);
      listing.set("UNSIGNED_ATTRIBUTE", false);
      listing.set("FIXED_PREC_SCALE", false);
      listing.set("AUTO_INCREMENT", false);
      listing.set("MINIMUM_SCALE", 0);
      listing.set("MAXIMUM_SCALE", type.code() == Types.NUMERIC ? LARGEST_SCALE : type.scale());
      listing.set("NUM_PREC_RADIX", RADIX);
    }
    return listing.results();
  }
}
