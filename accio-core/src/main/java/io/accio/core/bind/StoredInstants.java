package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Window;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.Kind;
import io.accio.types.OpaqueTypes;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexNode;

/**
 * An opaque value in the store is its source's text in UTC. In another time zone it is still the
 * same value, but no longer the text that PostgreSQL would make of it.
 */
final class StoredInstants {
  private StoredInstants() {}

  /**
   * Refuses a query that would compute with such a text.
   *
   * @param overCopies whether even the sources' tables will be read from the store
   */
  static void check(BoundQuery query, Zone zone, boolean overCopies) {
    if (zone.isUtc()) {
      return;
    }
    List<RelNode> operators = query.operators();
    Set<SqlType> stored =
        operators.stream()
            .filter(each -> each instanceof Leaf.Local || (overCopies && each instanceof Leaf.Scan))
            .flatMap(table -> CalciteTypes.of(table).stream())
            .filter(OpaqueTypes::mayHoldInstants)
            .collect(Collectors.toSet());
    for (SqlType type : stored) {
      if (operators.stream().anyMatch(operator -> prints(operator, type))) {
        throw new AccioException(
                ErrorCode.UNSUPPORTED,
                "The text of a stored %s is not supported in the time zone %s, as it was written in UTC."
                    .formatted(type, zone))
            .withHint("SET TIME ZONE 'UTC' first.");
      }
    }
  }

  private static boolean prints(RelNode operator, SqlType type) {
    return Rel.expressions(operator).stream()
            .anyMatch(expression -> Rex.contains(expression, call -> prints(call, type)))
        || measures(operator).anyMatch(measure -> prints(measure, operator.getInput(0), type));
  }

  private static Stream<Measure> measures(RelNode operator) {
    if (operator instanceof Window window) {
      return window.functions().stream().map(Window.Over::measure);
    }
    return operator instanceof Aggregate aggregate
        ? Measure.of(aggregate).stream()
        : Stream.empty();
  }

  /** Those that build JSON are the only ones which take an opaque value and show its text. */
  private static boolean prints(Measure measure, RelNode input, SqlType type) {
    return Set.of(Kind.JSON, Kind.JSONB).contains(measure.call().result().kind())
        && measure.columns().stream()
            .anyMatch(column -> CalciteTypes.of(input, column).contains(type::equals));
  }

  private static boolean prints(RexNode call, SqlType type) {
    SqlType result = CalciteTypes.of(call);
    return Rex.operands(call).stream()
            .anyMatch(operand -> CalciteTypes.of(operand).contains(type::equals))
        && !result.contains(type::equals)
        && result.kind() != Kind.BOOLEAN;
  }
}
