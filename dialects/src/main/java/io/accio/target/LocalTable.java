package io.accio.target;

import io.accio.catalog.Column;
import io.accio.catalog.TargetTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that the target engine already holds.
 *
 * @param name the parts of the name by which a query reads it, such as {@code [accio, views]}
 * @param from the SQL that names it in a FROM clause of the target; an alias may follow
 * @param columns each with a {@code read} that gives its values as the target's syntax takes them
 * @param computed null, unless the target has yet to store these rows as the table {@code from}
 */
public record LocalTable(
    List<String> name,
    String from,
    List<Column> columns,
    long estimatedRows,
    @Nullable ComputedRows computed)
    implements TargetTable {
  public LocalTable {
    name = List.copyOf(name);
    columns = List.copyOf(columns);
  }

  public LocalTable(List<String> name, String from, List<Column> columns, long estimatedRows) {
    this(name, from, columns, estimatedRows, null);
  }

  @Override
  public String toString() {
    return String.join(".", name);
  }
}
