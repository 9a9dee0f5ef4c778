package io.accio.store.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.accio.catalog.Column;
import io.accio.catalog.Domain;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.parse.Expression;
import io.accio.parse.FirstReleaseSql;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.QueryText;
import io.accio.parse.Statement;
import io.accio.parse.Statement.ColumnDefinition;
import io.accio.parse.TypeName;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.store.StoreMetadata;
import io.accio.store.StoredTable;
import io.accio.target.LocalTable;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A local table. Each row has a hidden number, by which a transaction says what it has deleted. */
public final class UserTable extends StoredTable implements NamedRelation {
  static final String ROW = "accio_row";

  /**
   * A local table as the store keeps it.
   *
   * @param sql the statement that made it
   * @param name null while it is the one in that statement
   * @param columns null unless they came from a query
   * @param secondDigits for each of those columns, the decimals of a second that it keeps
   * @param settings those that it was made under; null for the built-in defaults, which are all
   *     that the first release had
   */
  @StoreMetadata.Tag(StoreMetadata.TABLE)
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record TableDefinition(
      String sql,
      @Nullable String name,
      @Nullable List<NamedColumn> columns,
      @Nullable List<Integer> secondDigits,
      @Nullable List<Settings.Value> settings) {
    Statement.CreateTable statement() {
      return (Statement.CreateTable)
          Statement.parse(
              settings == null
                  ? FirstReleaseSql.withPlainChar(
                      FirstReleaseSql.withCollates(sql, clause -> false))
                  : sql);
    }
  }

  private final Statement.CreateTable definition;
  private final List<NamedColumn> columns;
  private final List<String> primaryKey;
  private final AtomicLong lastRow = new AtomicLong();

  private volatile TableDefinition kept;

  /** Checks the definition. */
  public UserTable(long id, Statement.CreateTable definition, Settings settings) {
    this(
        id,
        definition,
        new TableDefinition(definition.text().sql(), null, null, null, settings.remembered()));
  }

  /**
   * A temporary table lies outside the store's file, where no view reads it and no crash leaves it.
   */
  private UserTable(long id, Statement.CreateTable definition, TableDefinition kept) {
    super(definition.name().isTemporary() ? "memory.main.accio_temporary" : "table", id);
    this.kept = kept;
    this.definition = definition;
    this.columns = definition.columns().stream().map(this::field).toList();
    Namespace.requireDistinct(
        Stream.concat(NamedColumn.names(columns).stream(), Stream.of(ROW)).toList());
    this.primaryKey = definition.primaryKey().stream().map(this::keyColumn).toList();
    if (columns.isEmpty() || primaryKey.stream().distinct().count() < primaryKey.size()) {
      throw new AccioException(ErrorCode.SYNTAX, "A primary key names each of its columns once.");
    }
  }

  /** For CREATE TABLE AS, with the columns that its query gives. */
  public static UserTable withColumns(
      long id,
      Statement.CreateTableAs statement,
      List<NamedColumn> given,
      List<Integer> secondDigits) {
    List<NamedColumn> columns =
        given.stream()
            .map(
                each ->
                    each.type().kind() == Kind.ARRAY && each.type().elementType().kind().isString()
                        ? new NamedColumn(
                            each.name(),
                            Collation.kept(each.type(), Coercion.withoutModifiers(each.type())))
                        : NamedColumn.stored(each.name(), each.type()))
            .toList();
    return withColumns(
        id,
        statement.name(),
        new TableDefinition(
            statement.query().text().sql(), statement.name().text(), columns, secondDigits, null));
  }

  private static UserTable withColumns(long id, OwnName name, TableDefinition kept) {
    List<ColumnDefinition> columns = new ArrayList<>();
    for (NamedColumn each : requireNonNull(kept.columns())) {
      int digits = requireNonNull(kept.secondDigits()).get(columns.size());
      columns.add(
          new ColumnDefinition(
              new Name(each.name(), true, 0),
              new TypeName(each.type(), each.name(), digits),
              false,
              null,
              null));
    }
    return new UserTable(
        id,
        new Statement.CreateTable(new QueryText(kept.sql()), name, false, columns, List.of()),
        kept);
  }

  /** Finds those that the store holds. */
  public static void reopen(Epoch epoch, Namespace namespace) {
    epoch
        .metadata()
        .definitions(TableDefinition.class)
        .forEach(
            (id, held) -> {
              UserTable own =
                  held.columns() == null
                      ? new UserTable(id, held.statement(), held)
                      : withColumns(
                          id,
                          new OwnName(List.of(new Name(requireNonNull(held.name()), true, 0))),
                          held);
              own.adopt(epoch);
              own.lastRow.set(epoch.sql().number("SELECT max(%s) FROM %s", ROW, own.table));
              namespace.add(own);
            });
  }

  @Override
  public String name() {
    return requireNonNullElse(kept.name(), definition.name().text());
  }

  @Override
  public Statement.Kind kind() {
    return Statement.Kind.TABLE;
  }

  @Override
  public void rename(Epoch epoch, Map<String, String> renames) {
    String name = renames.getOrDefault(name(), name());
    epoch.metadata().define(id(), named(name));
    epoch.afterCommit(() -> setName(name));
  }

  /** For a table that is not in the store. */
  public void setName(String name) {
    kept = named(name);
  }

  public boolean isTemporary() {
    return definition.name().isTemporary();
  }

  /**
   * Its primary key's: PostgreSQL keeps the first through a rename, and our catalog shows the
   * second.
   */
  List<String> keyNames() {
    return List.of(definition.name().text() + "_pkey", label() + "_pkey");
  }

  @Override
  public List<NamedColumn> columns() {
    return columns;
  }

  /** Column names; empty when there is none. */
  List<String> primaryKey() {
    return primaryKey;
  }

  boolean isNullable(int column) {
    return !column(column).notNull() && !primaryKey.contains(columns.get(column).name());
  }

  @Override
  public boolean isSound() {
    return true;
  }

  @Override
  public Health health() {
    return Health.CURRENT;
  }

  @Override
  public LocalTable asTable() {
    return asTable(qualifiedTable());
  }

  @Override
  public Table describe() {
    List<Column> described = IntStream.range(0, columns.size()).mapToObj(this::describe).toList();
    return new Table(
        "",
        isTemporary() ? SearchPath.TEMPORARY : "",
        name(),
        name(),
        Table.Form.TABLE,
        described,
        primaryKey);
  }

  /** A column's default as it was written, if it has one. */
  public @Nullable String defaultSql(int position) {
    return column(position).defaultSql();
  }

  private Column describe(int position) {
    NamedColumn own = columns.get(position);
    Column plain = Column.plain(own.name(), own.type(), isNullable(position));
    int digits = column(position).type().secondDigits();
    return digits == TypeName.ALL_SECOND_DIGITS
        ? plain
        : plain.within(new Domain.Times("-infinity", "infinity", digits));
  }

  /** With the rows of CREATE TABLE AS, if it has any. */
  public void create(Epoch epoch, @Nullable StagedRows rows) {
    create(epoch.sql(), rows);
    epoch.metadata().define(id(), kept);
    adopt(epoch);
  }

  void create(StoreConnection sql, @Nullable StagedRows rows) {
    String declarations =
        columns.stream()
            .map(column -> stored(column.name()) + " " + DuckDbSyntax.typeName(column.type()))
            .collect(joining(", "));
    sql.run("CREATE TABLE %s (%s, %s BIGINT)", table, declarations, ROW);
    if (rows != null) {
      long count =
          sql.run(
              "INSERT INTO %s SELECT %s, row_number() OVER () FROM %s",
              table, PendingChanges.values(this, rows), rows.table());
      lastRow.set(count);
      grow(count);
    }
  }

  /** Commits a transaction's changes to a temporary table. */
  void change(StoreConnection sql, String removed, String added) {
    long gone = sql.run("DELETE FROM %s WHERE %s IN (SELECT %s FROM %s)", table, ROW, ROW, removed);
    grow(sql.run("INSERT INTO %s FROM %s", table, added) - gone);
  }

  /** How a query reads some version of its rows. */
  LocalTable asTable(String version) {
    return NamedRelation.table(
        isTemporary() ? List.of(SearchPath.TEMPORARY, name()) : List.of(name()),
        columns,
        version,
        storedColumns(),
        rows());
  }

  /** Likewise under another name, and with the rows' numbers. */
  LocalTable asNumberedTable(String name, String version) {
    return NamedRelation.table(
        List.of(name),
        Stream.concat(columns.stream(), Stream.of(new NamedColumn(ROW, SqlType.BIGINT))).toList(),
        version,
        Stream.concat(storedColumns().stream(), Stream.of(ROW)).toList(),
        rows());
  }

  ColumnDefinition column(int position) {
    return definition.columns().get(position);
  }

  /** For a statement in this time zone. */
  Expression defaultValue(int column, Zone zone) {
    Settings made = Settings.recalled(requireNonNullElse(kept.settings(), List.of()));
    return new ColumnDefault(column(column), made.get(Settings.TIME_ZONE), zone).expression();
  }

  /** The position of the column that a name means. */
  int position(Name name) {
    List<String> names = NamedColumn.names(columns);
    return name.among(names, each -> each).stream()
        .findFirst()
        .map(names::indexOf)
        .orElseThrow(
            () ->
                new AccioException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "There is no column %s in %s.".formatted(name, label()))
                    .withHint(name.didYouMean(names)));
  }

  String qualifiedTable() {
    return isTemporary() ? table : Store.NAME + "." + table;
  }

  List<String> storedColumns() {
    return stored(NamedColumn.names(columns));
  }

  /** Sets numbers aside for so many new rows, and gives the one before the first of them. */
  long reserve(long rows) {
    return lastRow.getAndAdd(rows);
  }

  /** Deletes the rows whose numbers are in a table. */
  void remove(Epoch epoch, String numbers) {
    delete(epoch, numbers, "t.%1$s = s.%1$s".formatted(ROW));
  }

  void add(Epoch epoch, String rows) {
    insert(epoch, "FROM " + rows);
  }

  private TableDefinition named(String name) {
    return new TableDefinition(
        kept.sql(), name, kept.columns(), kept.secondDigits(), kept.settings());
  }

  private NamedColumn field(ColumnDefinition column) {
    SqlType type = column.type().type();
    if (type.kind() == Kind.ARRAY
        && type.elementType().kind().isString()
        && type.elementType().precision() > 0) {
      throw definition
          .text()
          .error(
              ErrorCode.UNSUPPORTED,
              column.name().at(),
              "For a local table, the type %s is not supported. Use text[].".formatted(type));
    }
    Kind kind = type.scalar().kind();
    // A value of another length must be refused, where the cast that stores it would cut or pad it.
    if ((kind == Kind.BIT || kind == Kind.VARBIT) && type.scalar().precision() > 0) {
      throw definition
          .text()
          .error(
              ErrorCode.UNSUPPORTED,
              column.name().at(),
              "For a local table, the type %s is not supported. Use varbit.".formatted(type));
    }
    return NamedColumn.stored(column.name().text(), type);
  }

  private String keyColumn(Name name) {
    NamedColumn column = columns.get(position(name));
    if (!Coercion.comparable(column.type())) {
      throw new AccioException(
          ErrorCode.TYPE_MISMATCH,
          "%s cannot be in a primary key, as values of type %s cannot be compared."
              .formatted(name, column.type()));
    }
    return column.name();
  }
}
