package io.accio.dialect.postgres;

import static java.util.stream.Collectors.joining;

import io.accio.dialect.Templates;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.parse.Identifiers;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The calls in PostgreSQL that take or give rows. PostgreSQL finds a field only in a row whose type
 * it can trace, so we never build one there, nor write one as a constant: every row comes from a
 * composite column or from a JSON function.
 */
final class PostgresRows {
  /** These are written as for any other type. */
  private static final Set<String> ORDINARY =
      Set.of(
          "to_json",
          "to_jsonb",
          "row_to_json",
          "array_to_json",
          "json_agg",
          "jsonb_agg",
          "json_object_agg",
          "jsonb_object_agg",
          "json_build_array",
          "jsonb_build_array",
          "json_build_object",
          "jsonb_build_object",
          "count",
          "subscript",
          "slice",
          "cardinality",
          "array_length");

  private PostgresRows() {}

  static boolean isRowOrRows(SqlType type) {
    return (type.kind() == Kind.ARRAY ? type.elementType() : type).kind() == Kind.ROW;
  }

  /** Whether PostgreSQL's equality of such rows is ours. That of a citext follows its locale. */
  static boolean equates(SqlType type, boolean hasComposites) {
    return hasComposites && !type.contains(part -> part.kind() == Kind.CITEXT);
  }

  static boolean isAboutRows(Call call) {
    return Stream.concat(call.arguments().stream().map(Argument::type), Stream.of(call.result()))
        .anyMatch(PostgresRows::isRowOrRows);
  }

  /**
   * The template for a call that {@link #isAboutRows}.
   *
   * @param hasComposites whether composites are such, as in their source, and not their text
   * @param ordinary gives the template that another type would get
   */
  static Optional<String> template(
      Call call, boolean hasComposites, Supplier<Optional<String>> ordinary) {
    String name = call.name();
    boolean unnests = name.equals("unnest") && call.arguments().size() == 1;
    if (name.matches("jsonb?_each(_text)?") || (unnests && hasComposites)) {
      // In FROM, the function itself would give a column for each field.
      return Optional.of("(SELECT " + name + "({0}))");
    } else if (name.matches("jsonb?_to_record(set)?")) {
      return Optional.of(
          "(SELECT CAST(r.* AS record) FROM %s({0}) AS r (%s))"
              .formatted(name, definitions(call.result())));
    } else if (name.equals(Call.FIELD)) {
      return Optional.of(call)
          .filter(unused -> hasComposites || call.type(0).isRecord())
          .map(PostgresRows::field);
    }
    boolean toText = name.equals(Call.CAST) && call.result().kind().isString();
    return toText || (hasComposites && ORDINARY.contains(name)) ? ordinary.get() : Optional.empty();
  }

  /** The field is converted as a column of its type would be. */
  private static String field(Call call) {
    String name = call.type(0).labels().get(Integer.parseInt(call.constant(1).orElseThrow()));
    String field = "({0})." + identifier(name);
    SqlType type = call.result();
    return Set.of(Kind.ENUM, Kind.CITEXT, Kind.ARRAY).contains(type.kind()) && !isRowOrRows(type)
        ? "CAST(" + field + " AS " + PostgresConstants.typeName(type) + ")"
        : field;
  }

  private static String definitions(SqlType row) {
    return IntStream.range(0, row.fields().size())
        .mapToObj(i -> identifier(row.labels().get(i)) + " " + row.fields().get(i))
        .collect(joining(", "));
  }

  private static String identifier(String name) {
    return Templates.escape(Identifiers.quoteIfNeeded(name));
  }
}
