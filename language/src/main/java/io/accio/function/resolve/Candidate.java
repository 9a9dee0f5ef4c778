package io.accio.function.resolve;

import io.accio.config.AccioException;
import io.accio.function.Argument;
import io.accio.function.Overload;
import io.accio.function.Signature;
import io.accio.function.TypePattern;
import io.accio.types.Casts;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An overload to which a call's arguments convert, and the types to which they do. */
record Candidate(Overload overload, List<SqlType> parameters) {

  static Optional<Candidate> of(Overload overload, List<Argument> arguments) {
    int declared = overload.parameters().size();
    if (overload.variadic() ? arguments.size() < declared : arguments.size() != declared) {
      return Optional.empty();
    }
    Optional<SqlType> element = elementType(overload, arguments);
    List<SqlType> parameters = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Argument argument = arguments.get(i);
      TypePattern pattern = overload.parameter(i);
      Optional<SqlType> parameter =
          switch (pattern) {
            case ELEMENT -> element;
            case ARRAY -> element.map(SqlType::arrayOf);
            case RANGE, BOUND ->
                rangeType(overload, arguments)
                    .map(range -> pattern == TypePattern.RANGE ? range : range.elementType())
                    .filter(type -> Coercion.implicit(argument.type(), type));
            default -> convert(argument, pattern);
          };
      if (parameter.isEmpty()) {
        return Optional.empty();
      }
      parameters.add(parameter.get());
    }
    return Optional.of(new Candidate(overload, overload.casting().apply(parameters)))
        .filter(candidate -> overload.accepts().test(candidate.parameters));
  }

  Signature signature(List<Argument> arguments) {
    List<Argument> converted =
        IntStream.range(0, arguments.size())
            .mapToObj(
                i -> new Argument(parameters.get(i), constant(arguments.get(i), parameters.get(i))))
            .toList();
    return new Signature(
        overload.name(),
        parameters,
        overload.result().apply(converted),
        overload.role(),
        overload.strict(),
        overload.deterministic());
  }

  private static Optional<SqlType> elementType(Overload overload, List<Argument> arguments) {
    List<SqlType> types = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Argument argument = arguments.get(i);
      TypePattern pattern = overload.parameter(i);
      Kind kind = CatalogTypes.arrayOf(argument.type()).kind();
      if (pattern == TypePattern.ARRAY && kind == Kind.ARRAY) {
        types.add(argument.type().elementType());
      } else if (pattern == TypePattern.ARRAY && kind != Kind.UNKNOWN) {
        return Optional.empty();
      } else if (pattern == TypePattern.ARRAY || pattern == TypePattern.ELEMENT) {
        types.add(argument.type());
      }
    }
    boolean takesArray = overload.parameters().contains(TypePattern.ARRAY);
    return Coercion.common(types).filter(type -> !takesArray || type.kind() != Kind.ARRAY);
  }

  private static Optional<SqlType> rangeType(Overload overload, List<Argument> arguments) {
    return IntStream.range(0, arguments.size())
        .filter(i -> overload.parameter(i) == TypePattern.RANGE)
        .mapToObj(i -> arguments.get(i).type())
        .filter(TypePattern.RANGE::matches)
        .findFirst();
  }

  private static Optional<SqlType> convert(Argument argument, TypePattern pattern) {
    SqlType type = argument.type();
    if (type.kind() != Kind.UNKNOWN && pattern.matches(type)) {
      return Optional.of(type);
    }
    if (pattern.type().isEmpty()) {
      return Optional.of(SqlType.TEXT)
          .filter(text -> type.kind() == Kind.UNKNOWN && pattern.matches(text));
    }
    return pattern
        .type()
        .filter(target -> Coercion.implicit(type, target))
        .map(target -> pattern == TypePattern.NUMERIC ? narrowestNumeric(argument) : target);
  }

  /** The fewer digits a constant claims, the longer the arithmetic on it stays in 64 bits. */
  private static SqlType narrowestNumeric(Argument argument) {
    String constant = constant(argument, SqlType.NUMERIC);
    if (constant == null) {
      return Coercion.castResult(argument.type(), SqlType.NUMERIC);
    }
    SqlType type = TextForm.typeOf(TextForm.parse(SqlType.NUMERIC, constant));
    return type.isFixedNumeric() ? type : SqlType.NUMERIC;
  }

  private static @Nullable String constant(Argument argument, SqlType type) {
    String constant = argument.constant();
    try {
      return constant == null ? null : Casts.apply(argument.type(), type, constant);
    } catch (AccioException invalid) {
      // The cast that the caller makes next reports it, with its place in the query.
      return null;
    }
  }
}
