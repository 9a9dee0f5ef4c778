package io.accio.core.system.scan;

import io.accio.catalog.Column;
import io.accio.core.catalog.SystemRelation;
import io.accio.types.ArrayText;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a system table: one for each of some objects, with a getter for each column.
 *
 * <pre>{@code
 * TableRows.of(wanted -> sessions()).column("pid", Session::id).fixed("datname", "accio")
 * }</pre>
 *
 * <p>A getter is called only if the query reads its column, and only for the rows that are left. It
 * gives a Java value of the column's type, a list for an array, or canonical text. A column that
 * has no getter is NULL, or zero if it is never NULL.
 */
public final class TableRows<T> {
  // Guesses, which need only put the scans of a query in a good order.
  private static final long PATTERN_MATCHES = 2;
  private static final long TABLES_IN_SCHEMA = 100_000;
  private static final long SCHEMAS_IN_ALL = 100_000;

  private final Function<Restrictions, ? extends Collection<T>> objects;
  private final Map<String, Function<T, @Nullable Object>> getters = new HashMap<>();
  private final Map<String, Object> constants = new HashMap<>();
  private List<String> keys = List.of();
  private @Nullable String schemaColumn;
  private @Nullable String nameColumn;
  private Cost cost = Cost.NO_SOURCE;

  /** What it takes to list all of a table's objects. */
  public enum Cost {
    NO_SOURCE(0),
    SCHEMAS(1),
    TABLE_NAMES(2),
    COLUMNS(3);

    final int rank;

    Cost(int rank) {
      this.rank = rank;
    }
  }

  private TableRows(Function<Restrictions, ? extends Collection<T>> objects) {
    this.objects = objects;
  }

  /** The objects may include some that the restrictions rule out. */
  public static <T> TableRows<T> of(Function<Restrictions, ? extends Collection<T>> objects) {
    return new TableRows<>(objects);
  }

  public static TableRows<Object> empty() {
    return of(wanted -> List.of());
  }

  public TableRows<T> column(String name, Function<T, @Nullable Object> getter) {
    getters.put(name, getter);
    return this;
  }

  /** A column that is the same in every row. */
  public TableRows<T> fixed(String name, Object value) {
    constants.put(name, value);
    return this;
  }

  /** Says what all the objects cost, and by which columns a few of them are found for less. */
  public TableRows<T> costing(Cost all, String... keyColumns) {
    cost = all;
    keys = List.of(keyColumns);
    return this;
  }

  /** Says that those of a schema are found by one column, and of these a few perhaps by another. */
  public TableRows<T> inSchemas(String schema, @Nullable String name) {
    schemaColumn = schema;
    nameColumn = name;
    return this;
  }

  Collection<T> objects(Restrictions wanted) {
    return objects.apply(wanted);
  }

  /** Only its order among the costs of other tables has a meaning. */
  long cost(Restrictions wanted) {
    long least = cost.rank * SCHEMAS_IN_ALL * TABLES_IN_SCHEMA;
    long inSchema =
        nameColumn != null && wanted.on(nameColumn).namesSome()
            ? PATTERN_MATCHES
            : cost.rank * TABLES_IN_SCHEMA;
    for (String key : keys) {
      Restriction restriction = wanted.on(key);
      if (restriction.namesSome()) {
        least =
            Math.min(
                least,
                restriction.visible() && restriction.values() == null
                    ? inSchema
                    : count(restriction));
      }
    }
    return schemaColumn != null && wanted.on(schemaColumn).namesSome()
        ? Math.min(least, count(wanted.on(schemaColumn)) * inSchema)
        : least;
  }

  /** Whether the objects are found by it, so that its value is at hand. */
  boolean isKey(Column column) {
    return keys.contains(column.name())
        || column.name().equals(schemaColumn)
        || column.name().equals(nameColumn);
  }

  boolean varies(Column column) {
    return getters.containsKey(column.name());
  }

  /** The value of a column that does not vary. */
  @Nullable String constant(Column column) {
    Object value = constants.get(column.name());
    return value == null ? SystemRelation.zero(column) : text(column.type(), value);
  }

  @Nullable String value(T object, Column column) {
    Function<T, @Nullable Object> getter = getters.get(column.name());
    return getter == null ? constant(column) : text(column.type(), getter.apply(object));
  }

  private static long count(Restriction restriction) {
    return restriction.values() == null ? PATTERN_MATCHES : restriction.values().size();
  }

  private static @Nullable String text(SqlType type, @Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof List<?> items) {
      List<@Nullable String> texts = new ArrayList<>();
      items.forEach(item -> texts.add(text(type.elementType(), item)));
      return type.kind() == Kind.VECTOR ? String.join(" ", texts) : ArrayText.of(texts).toString();
    }
    boolean printsItself =
        value instanceof String
            || value instanceof Character
            || value instanceof Integer
            || value instanceof Long;
    return printsItself ? value.toString() : TextForm.format(type, value);
  }
}
