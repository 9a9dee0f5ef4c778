package io.accio.store.table;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Expression;
import io.accio.parse.Statement.ColumnDefinition;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import io.accio.types.ZonedText;
import java.util.List;
import java.util.Optional;

/**
 * A column's default. As in PostgreSQL, its constants are read when the table is made.
 *
 * @param made the time zone that the table was made in
 * @param current that of the statement which needs the default
 */
record ColumnDefault(ColumnDefinition column, Zone made, Zone current) {
  Expression expression() {
    Expression value = column.defaultValue();
    return value == null
        ? new Expression.Literal(SqlType.UNKNOWN, null, 0)
        : asMade(value, column.type().type());
  }

  private Expression asMade(Expression value, SqlType wanted) {
    if (value instanceof Expression.Cast cast) {
      return new Expression.Cast(asMade(cast.value(), cast.type().type()), cast.type(), cast.at());
    } else if (value instanceof Expression.Literal literal && literal.text() != null) {
      SqlType type = literal.type().kind() == Kind.UNKNOWN ? wanted : literal.type();
      if (ZonedText.decidesInput(type)) {
        return new Expression.Literal(
            literal.type(), ZonedText.read(type, literal.text(), made), literal.at());
      } else if (type.kind() == Kind.UNKNOWN) {
        requireSameInBothZones(literal.text());
      }
    } else if (value instanceof Expression.Operation operation) {
      boolean elements = operation.name().equals("array") && wanted.kind() == Kind.ARRAY;
      return new Expression.Operation(
          operation.name(),
          asMade(operation.operands(), elements ? wanted.elementType() : SqlType.UNKNOWN),
          operation.at());
    } else if (value instanceof Expression.FunctionCall call) {
      return new Expression.FunctionCall(
          call.name(),
          asMade(call.arguments(), SqlType.UNKNOWN),
          call.distinct(),
          call.order(),
          call.withinGroup(),
          call.filter(),
          call.over(),
          call.at());
    } else if (value instanceof Expression.Case choice) {
      Expression subject = choice.subject();
      return new Expression.Case(
          subject == null ? null : asMade(subject, SqlType.UNKNOWN),
          asMade(choice.operands(), SqlType.UNKNOWN),
          choice.at());
    } else if (value instanceof Expression.Quantified test) {
      return new Expression.Quantified(
          asMade(test.value(), SqlType.UNKNOWN),
          test.operator(),
          test.all(),
          asMade(test.set(), SqlType.UNKNOWN),
          test.at());
    }
    return value;
  }

  private List<Expression> asMade(List<Expression> values, SqlType wanted) {
    return values.stream().map(value -> asMade(value, wanted)).toList();
  }

  /**
   * Only binding tells whether such a constant is an instant, and it reads that in its own zone.
   */
  private void requireSameInBothZones(String constant) {
    if (!asInstant(constant, made).equals(asInstant(constant, current))) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "The default of %s is not supported outside the time zone %s, as its constant '%s' has no type."
                  .formatted(column.name(), made, constant))
          .withHint("SET TIME ZONE to that, or create the table with a type before the constant.");
    }
  }

  private static Optional<Object> asInstant(String constant, Zone zone) {
    try {
      return Optional.of(ZonedText.read(SqlType.TIMESTAMPTZ, constant, zone));
    } catch (AccioException notAnInstant) {
      return Optional.empty();
    }
  }
}
