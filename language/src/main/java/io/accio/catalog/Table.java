package io.accio.catalog;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table, view or file in a source. Two descriptions are equal for as long as SQL written for one
 * is right for the other.
 *
 * @param from the SQL that names it in a FROM clause of the source's dialect
 * @param primaryKey column names; empty when there is none, or when the account cannot read all of
 *     its columns among {@code columns}
 */
public record Table(
    String source,
    String schema,
    String name,
    String from,
    Form form,
    List<Column> columns,
    List<String> primaryKey)
    implements Serializable {

  /** What lies behind the name, which decides how it can be locked and split. */
  public enum Form {
    TABLE,
    /** A partitioned table, or one that others inherit from. */
    PARENT,
    VIEW,
    MATERIALIZED_VIEW,
    FOREIGN,
    FILE,
    /** A query that the user wrote in the source's own SQL; {@code from} is its whole text. */
    NATIVE_QUERY
  }

  public Table {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
  }

  /**
   * The table with the {@linkplain Column#parts parts} of its columns after the columns themselves.
   */
  public Table withParts() {
    List<Column> all = new ArrayList<>(columns);
    Set<String> names = columns.stream().map(Column::name).collect(Collectors.toSet());
    for (Column column : columns) {
      if (column.parts().stream().map(Column::name).noneMatch(names::contains)) {
        all.addAll(column.parts());
      }
    }
    return withColumns(all);
  }

  /** The table as its catalog describes it, with no derived columns. */
  public Table declared() {
    return withColumns(columns.stream().filter(column -> column.origin() == null).toList());
  }

  /** Those of its columns that have a {@link Computation}. */
  public List<Column> computed() {
    return columns.stream().filter(column -> column.computation() != null).toList();
  }

  /** With these as its {@link #computed} columns, after all others. */
  public Table withComputed(List<Column> computed) {
    Stream<Column> others = columns.stream().filter(column -> column.computation() == null);
    return withColumns(Stream.concat(others, computed.stream()).toList());
  }

  private Table withColumns(List<Column> others) {
    return others.equals(columns)
        ? this
        : new Table(source, schema, name, from, form, others, primaryKey);
  }

  /** With those of these columns that it has, in their order, and its key only if that is whole. */
  public Table withOnly(List<String> names) {
    List<Column> kept =
        names.stream()
            .flatMap(each -> columns.stream().filter(column -> column.name().equals(each)))
            .toList();
    return new Table(
        source,
        schema,
        name,
        from,
        form,
        kept,
        names.containsAll(primaryKey) ? primaryKey : List.of());
  }

  @Override
  public String toString() {
    return source + "." + name;
  }
}
