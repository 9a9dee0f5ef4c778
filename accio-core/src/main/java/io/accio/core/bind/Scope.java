package io.accio.core.bind;

import io.accio.algebra.Rex;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause brings in.
 *
 * @param fields what {@code *} and an unqualified name see
 * @param ranges what a qualified name sees
 */
record Scope(List<Field> fields, List<Range> ranges) {
  static final Scope EMPTY = new Scope(List.of(), List.of());

  /** A column's name, and its value in terms of the FROM clause's row. */
  record Field(String name, RexNode value) {}

  /**
   * One table of the clause.
   *
   * @param paths the qualifiers that it answers to, the shortest first
   * @param table the source's table whose columns the fields are, if there is one
   * @param padded whether an outer join may put NULLs in place of its row
   * @param marker a column that is NULL just where that has happened, if one was added
   * @param rowNames what the fields of its whole row are called; null for a function of one column,
   *     whose name stands for that column
   * @param hidden its system columns, which are found only by name
   */
  record Range(
      List<List<String>> paths,
      List<Field> fields,
      @Nullable Table table,
      boolean padded,
      @Nullable RexNode marker,
      @Nullable List<String> rowNames,
      List<Field> hidden) {
    /** Positions in {@code fields}. */
    List<Integer> primaryKey() {
      if (table == null) {
        return List.of();
      }
      List<String> names = table.columns().stream().map(Column::name).toList();
      return table.primaryKey().stream().map(names::indexOf).toList();
    }

    /** A value that is NULL only where a join has padded the row. */
    Optional<RexNode> witness() {
      List<Column> columns = table == null ? List.of() : table.columns();
      return IntStream.range(0, columns.size())
          .filter(i -> !columns.get(i).nullable())
          .mapToObj(i -> fields.get(i).value())
          .findFirst()
          .or(() -> Optional.ofNullable(marker));
    }

    String name() {
      return paths.get(0).get(0);
    }

    boolean answersTo(List<Name> qualifier, boolean anyCase) {
      return paths.stream()
          .filter(path -> path.size() == qualifier.size())
          .anyMatch(
              path ->
                  IntStream.range(0, path.size())
                      .allMatch(i -> matches(qualifier.get(i), path.get(i), anyCase)));
    }

    private static boolean matches(Name name, String candidate, boolean anyCase) {
      return (anyCase && !name.quoted())
          ? candidate.equalsIgnoreCase(name.text())
          : candidate.equals(name.text());
    }
  }

  /** The first columns of a relation under these names, in no range. */
  static Scope of(RelNode relation, List<String> names) {
    return new Scope(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), Rex.column(relation, i)))
            .toList(),
        List.of());
  }

  /** These fields as the one table with these qualifiers. */
  Scope as(List<List<String>> paths, @Nullable Table table) {
    return new Scope(
        fields,
        List.of(
            new Range(
                paths,
                fields,
                table,
                false,
                null,
                fields.stream().map(Field::name).toList(),
                List.of())));
  }

  /** The same, with other {@link Range#rowNames} for its one table. */
  Scope withRowNames(@Nullable List<String> names) {
    Range only = ranges.get(0);
    return new Scope(
        fields,
        List.of(new Range(only.paths, fields, only.table, false, null, names, only.hidden)));
  }

  /** The same, with these {@link Range#hidden} columns for its one table. */
  Scope withHidden(List<Field> hidden) {
    Range only = ranges.get(0);
    return new Scope(
        fields,
        List.of(new Range(only.paths, fields, only.table, false, null, only.rowNames, hidden)));
  }

  /** With this marker for each table that no join has padded yet. */
  Scope markedBy(RexNode marker) {
    return new Scope(
        fields,
        ranges.stream()
            .map(
                range ->
                    range.padded
                        ? range
                        : new Range(
                            range.paths,
                            range.fields,
                            range.table,
                            false,
                            marker,
                            range.rowNames,
                            range.hidden))
            .toList());
  }

  /** The same as one side of a join, which may pad it. */
  Scope joined(boolean padded) {
    return new Scope(
        fields,
        ranges.stream()
            .map(
                range ->
                    new Range(
                        range.paths,
                        range.fields,
                        range.table,
                        padded || range.padded,
                        range.marker,
                        range.rowNames,
                        range.hidden))
            .toList());
  }

  Scope plus(Scope right) {
    return new Scope(
        Stream.concat(fields.stream(), right.fields.stream()).toList(),
        Stream.concat(ranges.stream(), right.ranges.stream()).toList());
  }

  Scope map(UnaryOperator<RexNode> change) {
    return new Scope(
        map(fields, change),
        ranges.stream()
            .map(
                range ->
                    new Range(
                        range.paths,
                        map(range.fields, change),
                        range.table,
                        range.padded,
                        range.marker == null ? null : change.apply(range.marker),
                        range.rowNames,
                        map(range.hidden, change)))
            .toList());
  }

  Scope shifted(int columns) {
    return map(value -> Rex.renumber(value, column -> column + columns));
  }

  /** The fields of the table with this qualifier, or all when there is no qualifier. */
  Optional<List<Field>> fields(List<Name> qualifier) {
    return qualifier.isEmpty() ? Optional.of(fields) : range(qualifier).map(Range::fields);
  }

  /** Likewise for their system columns. */
  List<Field> hidden(List<Name> qualifier) {
    return (qualifier.isEmpty() ? ranges.stream() : range(qualifier).stream())
        .flatMap(range -> range.hidden.stream())
        .toList();
  }

  Optional<Range> range(List<Name> qualifier) {
    for (boolean anyCase : new boolean[] {false, true}) {
      List<Range> matches =
          ranges.stream().filter(range -> range.answersTo(qualifier, anyCase)).toList();
      if (matches.size() > 1) {
        throw new AccioException(
                ErrorCode.AMBIGUOUS_NAME,
                "More than one table is called " + matches.get(0).name() + ".")
            .withHint("Give each an alias of its own.");
      } else if (matches.size() == 1) {
        return Optional.of(matches.get(0));
      }
    }
    return Optional.empty();
  }

  static Optional<Field> find(List<Field> fields, Name name) {
    List<Field> matches = name.among(fields, Field::name);
    if (matches.size() > 1) {
      boolean spelledAlike = matches.stream().map(Field::name).distinct().count() == 1;
      throw new AccioException(
          ErrorCode.AMBIGUOUS_NAME,
          "The column "
              + name
              + " is ambiguous. "
              + (spelledAlike
                  ? "Put its table's name before it."
                  : "Spell it exactly, in double quotes."));
    }
    return matches.stream().findFirst();
  }

  private static List<Field> map(List<Field> fields, UnaryOperator<RexNode> change) {
    return fields.stream().map(field -> new Field(field.name, change.apply(field.value))).toList();
  }
}
