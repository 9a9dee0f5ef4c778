package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Window;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.core.simplify.FilterPusher;
import io.accio.function.Call;
import io.accio.types.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/**
 * Keeps a query's expressions away from the rows that a view leaves out, if its user may not read
 * those. Otherwise {@code WHERE 1 / (salary - 90000) = 1} would tell by its error what such a row
 * holds.
 *
 * <p>A barrier is a LIMIT that no table reaches, as neither we nor any source moves work below a
 * LIMIT. What cannot fail may still pass, so a lookup through the view uses its index.
 */
final class SecurityBarriers {
  private static final long LIMIT = Rel.MOST_ROWS - 1;

  /**
   * The planner takes more calls for safe, but some of those fail on values that are made up to.
   */
  private static final Set<String> LEAKPROOF_CALLS =
      Set.of(
          "~~",
          "~~*",
          "->",
          "->>",
          "lower",
          "upper",
          "length",
          "btrim",
          "starts_with",
          "nullif",
          "greatest",
          "least",
          "extract",
          Call.ROW,
          Call.FIELD);

  private static final Set<String> LEAKPROOF_MEASURES = Set.of("count", "min", "max", "any_value");

  private SecurityBarriers() {}

  /** A view's rows, behind a barrier if it may leave any out. */
  static RelNode around(RelNode view) {
    return Rel.descendants(view).stream().allMatch(SecurityBarriers::keepsEveryRow)
        ? view
        : Rel.sort(view, List.of(), 0, LIMIT);
  }

  /** Removes the barriers that hold nothing back, and moves below the rest what may pass. */
  static BoundQuery relax(BoundQuery query) {
    List<RelNode> operators = query.operators();
    if (operators.stream().noneMatch(SecurityBarriers::isBarrier)) {
      return query;
    }

    long leaky = leaky(operators) - leaky(finalProjections(query.root()));
    BoundQuery needed = query.map(relation -> withoutNeedless(relation, leaky));
    return needed.operators().stream().noneMatch(SecurityBarriers::isBarrier)
        ? needed
        : needed.map(SecurityBarriers::withFiltersBelow);
  }

  private static RelNode withoutNeedless(RelNode relation, long leaky) {
    boolean needless = isBarrier(relation) && leaky(Rel.descendants(relation)) == leaky;
    RelNode node = Rel.mapInputs(relation, input -> withoutNeedless(input, leaky));
    return needless ? node.getInput(0) : node;
  }

  private static RelNode withFiltersBelow(RelNode relation) {
    return lower(FilterPusher.push(relation));
  }

  private static RelNode lower(RelNode relation) {
    if (!(relation instanceof Filter filter) || !isBarrier(filter.getInput())) {
      return Rel.mapInputs(relation, SecurityBarriers::lower);
    }
    List<RexNode> conditions = Rex.conjuncts(filter.getCondition());
    List<RexNode> passing =
        conditions.stream()
            .filter(condition -> !Rex.contains(condition, SecurityBarriers::mayLeak))
            .toList();
    conditions.removeAll(passing);
    return Rel.filter(
        Rel.mapInputs(filter.getInput(), view -> withFiltersBelow(Rel.filter(view, passing))),
        conditions);
  }

  /** These see only the answer's rows, unless they call a source, which the planner moves down. */
  private static List<RelNode> finalProjections(RelNode root) {
    List<RelNode> last = new ArrayList<>();
    for (RelNode node = root;
        node instanceof Project || (node instanceof Sort && !isBarrier(node));
        node = node.getInput(0)) {
      last.add(node);
    }
    return Rel.sourceRoutines(last).isEmpty() ? last : List.of();
  }

  private static long leaky(List<RelNode> operators) {
    return operators.stream().filter(SecurityBarriers::mayLeak).count();
  }

  private static boolean mayLeak(RelNode operator) {
    return operator instanceof Window
        || operator instanceof Leaf.Series
        || (operator instanceof Aggregate aggregate
            && !Measure.of(aggregate).stream()
                .map(Measure::name)
                .allMatch(LEAKPROOF_MEASURES::contains))
        || Rel.expressions(operator).stream()
            .anyMatch(expression -> Rex.contains(expression, SecurityBarriers::mayLeak));
  }

  /** Looks at the outermost call alone, and at whether any part of it can fail. */
  private static boolean mayLeak(RexNode expression) {
    Optional<String> name =
        Operator.of(expression, Operator.Routine.class).map(routine -> routine.signature().name());
    if (name.isEmpty()) {
      return Operator.of(expression, Operator.InSource.class).isPresent();
    }
    return ExpressionSafety.canFail(expression)
        || !(LEAKPROOF_CALLS.contains(name.get()) || widens(expression));
  }

  private static boolean widens(RexNode call) {
    if (!Rex.isCall(call, Call.CAST)) {
      return false;
    }
    Kind from = CalciteTypes.of(Rex.operands(call).get(0)).kind();
    return from.isInteger() || from.isString() || from == CalciteTypes.of(call).kind();
  }

  private static boolean keepsEveryRow(RelNode operator) {
    return operator instanceof Project
        || operator instanceof Aggregate
        || operator instanceof Union
        || operator instanceof Leaf.Scan
        || operator instanceof Leaf.Local;
  }

  private static boolean isBarrier(RelNode operator) {
    return operator instanceof Sort sort
        && Long.valueOf(LIMIT).equals(Rel.limit(sort))
        && Rel.offset(sort) == 0
        && sort.getCollation().getFieldCollations().isEmpty();
  }
}
