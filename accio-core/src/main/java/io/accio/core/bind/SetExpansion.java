package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.parse.Expression.FunctionCall;
import io.accio.types.Kind;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * Repeats a level's rows for the functions in its select list that give rows. Several of them
 * advance together, so each is gathered into an array, and the arrays are unnested side by side.
 */
final class SetExpansion {
  private final Binder binder;
  private final QueryLevel level;
  private final SubqueryBinder subqueries;

  SetExpansion(Binder binder, QueryLevel level) {
    this.binder = binder;
    this.level = level;
    this.subqueries = new SubqueryBinder(binder, level);
  }

  /** Gives the order of the rows that several functions make of one row. */
  List<SortKey> expand(List<FunctionCall> calls) {
    List<RexNode> bound = calls.stream().map(new ExpressionBinder(binder, level)::setCall).toList();
    List<RexNode> distinct = bound.stream().distinct().toList();
    List<RexNode> values =
        distinct.size() < 2
            ? distinct.stream().map(subqueries::expand).toList()
            : sideBySide(distinct, calls.get(1).at());
    for (int i = 0; i < calls.size(); i++) {
      level.provide(calls.get(i), values.get(distinct.indexOf(bound.get(i))));
    }
    return distinct.size() < 2
        ? List.of()
        : List.of(new SortKey(Rel.width(level.rows()) - 1, false, false));
  }

  private List<RexNode> sideBySide(List<RexNode> calls, int at) {
    List<RexNode> arrays = calls.stream().map(call -> asArray(call, at)).toList();
    RexNode rows = binder.typing.call(binder.typing.resolve("unnest", arrays), arrays);
    return binder.rows.fields(subqueries.expand(rows, true).get(0));
  }

  private RexNode asArray(RexNode call, int at) {
    List<RexNode> arguments = Rex.operands(call);
    if (Rex.isCall(call, "unnest") && arguments.size() == 1) {
      return arguments.get(0);
    } else if (CalciteTypes.of(call).kind() == Kind.ARRAY) {
      throw binder.unsupported(at, "A function that gives arrays beside another that gives rows");
    } else if (!Rex.isCall(call, "generate_series")) {
      return subqueries.gathered(call, new SortKey(1, false, false));
    }
    // A series cannot be numbered, but its step tells its order.
    String step = arguments.size() == 2 ? "1" : Rex.text(arguments.get(2));
    if (step == null) {
      throw binder.unsupported(
          at, "generate_series with a computed step beside another function that gives rows");
    }
    return subqueries.gathered(call, new SortKey(0, step.startsWith("-"), false));
  }
}
