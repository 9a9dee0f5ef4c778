package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rex;
import io.accio.parse.Expression.Cast;
import io.accio.parse.TypeName;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Binds the casts that a query spells out. */
final class CastBinder {
  private final Binder binder;
  private final ExpressionTyping typing;
  private final ExpressionBinder expressions;

  CastBinder(Binder binder, ExpressionBinder expressions) {
    this.binder = binder;
    this.typing = binder.typing;
    this.expressions = expressions;
  }

  RexNode bind(Cast cast) {
    return binder.marksCasts() ? Modifiers.marked(cast(cast), cast.type()) : cast(cast);
  }

  /** A call such as {@code text(x)}, of a function that is named for the type it casts to. */
  Optional<RexNode> asFunction(String name, List<RexNode> arguments) {
    return PgType.named(name)
        .flatMap(PgType::type)
        .filter(type -> type.kind() != Kind.UNKNOWN && arguments.size() == 1)
        .filter(type -> Coercion.explicit(CalciteTypes.of(arguments.get(0)), type))
        .map(type -> typing.cast(arguments.get(0), type));
  }

  RexNode cast(RexNode value, TypeName target, int at) {
    RexNode cast = typing.cast(value, typeNamed(target));
    int digits = target.secondDigits();
    if (target.type().equals(SqlType.NAME) && !CalciteTypes.of(value).equals(SqlType.NAME)) {
      return typing.call("name", List.of(cast));
    } else if (target.lastField() != null) {
      return typing.call(
          "date_trunc", List.of(Rex.constant(SqlType.TEXT, target.lastField()), cast));
    } else if (digits == TypeName.ALL_SECOND_DIGITS) {
      return cast;
    } else if (target.type().kind() == Kind.ARRAY) {
      throw binder.unsupported(at, "A cast that rounds the seconds in an array");
    }
    return typing.call(
        "round_seconds", List.of(cast, Rex.constant(SqlType.INTEGER, Integer.toString(digits))));
  }

  private RexNode cast(Cast cast) {
    SqlType type = typeNamed(cast.type());
    if (type.kind() == Kind.ARRAY
        && ExpressionBinder.isOperation(cast.value(), "array")
        && cast.type().secondDigits() == TypeName.ALL_SECOND_DIGITS) {
      List<RexNode> elements =
          cast.value().children().stream()
              .map(
                  each ->
                      ExpressionBinder.isOperation(each, "array")
                          ? new Cast(each, cast.type(), cast.at())
                          : each)
              .map(expressions::bind)
              .map(
                  element -> {
                    SqlType to =
                        CalciteTypes.of(element).kind() == Kind.ARRAY ? type : type.elementType();
                    return typing.convert(typing.cast(element, to), to);
                  })
              .toList();
      return elements.isEmpty()
          ? Rex.constant(type, "{}")
          : typing.convert(typing.call("array", elements), type);
    }
    return cast(expressions.bind(cast.value()), cast.type(), cast.at());
  }

  /** A type such as xid is that of the rows' source, whose columns may have it, or else ours. */
  private SqlType typeNamed(TypeName name) {
    SqlType type = name.type();
    return type.kind() != Kind.OPAQUE
        ? type
        : binder
            .tables
            .enumNamed(type.name())
            .or(
                () ->
                    name.builtIn()
                        .flatMap(PgType::type)
                        .filter(own -> !typing.sourceCalls.hasAny()))
            .orElse(type);
  }
}
