package io.accio.target;

import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Column;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.types.SqlType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that the target engine already holds. A WITH query hides one of the same name, and a
 * source hides those whose name starts with its own and a dot.
 */
public interface LocalTables {
  LocalTables NONE = of(List.of());

  /** Each table's name, in parts. It is asked for with every query, so it should be quick. */
  List<List<String>> names();

  /** The table with exactly this name, which need not be among {@link #names}. */
  Optional<LocalTable> find(List<String> name);

  /** What the query's user may see and read of the sources. */
  default Rights rights() {
    return Rights.ALL;
  }

  /** Whether the target computes the tables of {@code pg_catalog} and the other system tables. */
  default boolean hasSystemTables() {
    return false;
  }

  /** What the functions of {@code pg_catalog} look names and oids up in, if the target has them. */
  default Optional<CatalogLookup> lookup() {
    return Optional.empty();
  }

  /** What {@code pg_backend_pid()} gives; zero if no session runs the query. */
  default int session() {
    return 0;
  }

  /**
   * Is told of each right that the query has turned out to need. It may not go on once the test
   * fails.
   */
  default void require(Predicate<Rights> test) {}

  /** The tables as a view's query sees them, which is with the rights of the view's owner. */
  default LocalTables inside(LocalView view) {
    return this;
  }

  /** Whether these are a view's, and its query has found any that the user may not read. */
  default boolean readsHidden() {
    return false;
  }

  /** What the user is told when a view's query cannot be bound. */
  default AccioException failureIn(LocalView view, AccioException failure) {
    return failure;
  }

  /** The view with exactly this name, which {@link #names} should list. */
  default Optional<LocalView> findView(String name) {
    return Optional.empty();
  }

  /** For a query that was defined earlier, what its tables' names meant then. */
  default List<TableReference> references() {
    return List.of();
  }

  /** The tables that listings show, with their keys and no source or schema. */
  default List<Table> listing() {
    return List.of();
  }

  /** A source's table as the query is to see it. A view sees no column that was added after it. */
  default Table asSeen(Table table) {
    return table;
  }

  /**
   * For a query that was defined when a column passed for text, the type that it had then: a string
   * or an array of strings.
   *
   * @param table the source, schema and name of a source's table, or the name of a local one
   */
  default Optional<SqlType> formerType(List<String> table, Column column) {
    return Optional.empty();
  }

  /**
   * A source's table as the target last saw it, for a query that need not reach the source.
   *
   * @param schema null for the source's default one
   */
  default Optional<Table> recall(String source, @Nullable String schema, Predicate<String> name) {
    return Optional.empty();
  }

  /** No tables, for a user who has these rights on the sources. */
  static LocalTables none(Rights rights) {
    return of(List.of(), rights);
  }

  static LocalTables of(List<LocalTable> tables) {
    return of(tables, Rights.ALL);
  }

  private static LocalTables of(List<LocalTable> tables, Rights rights) {
    List<LocalTable> all = List.copyOf(tables);
    return new LocalTables() {
      @Override
      public Rights rights() {
        return rights;
      }

      @Override
      public List<List<String>> names() {
        return all.stream().map(LocalTable::name).toList();
      }

      @Override
      public Optional<LocalTable> find(List<String> name) {
        return all.stream().filter(table -> table.name().equals(name)).findFirst();
      }
    };
  }

  /** These tables, and those of the others that they do not hide. */
  default LocalTables or(LocalTables others) {
    LocalTables first = this;
    return new LocalTables() {
      @Override
      public List<List<String>> names() {
        return Stream.concat(first.names().stream(), others.names().stream()).distinct().toList();
      }

      @Override
      public Optional<LocalTable> find(List<String> name) {
        return first.find(name).or(() -> others.find(name));
      }
    };
  }

  /** What {@code now()} gives, if the query is in a transaction whose clock stands still. */
  default Optional<Instant> transactionStart() {
    return Optional.empty();
  }
}
