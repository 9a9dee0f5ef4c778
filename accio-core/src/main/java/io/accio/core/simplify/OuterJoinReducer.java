package io.accio.core.simplify;

import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import java.util.function.BiPredicate;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Makes an outer join inner where a filter or join above it drops every row that it pads with
 * NULLs. The join can then be reordered, and take key filters on both sides.
 */
public final class OuterJoinReducer {
  private OuterJoinReducer() {}

  /** Conditions may move further down afterwards, so they are pushed again. */
  public static RelNode reduce(RelNode relation) {
    if (paddedSides(relation) == 0 || ExpressionSafety.isVolatile(relation)) {
      return relation;
    }
    RelNode reduced = reduce(relation, ImmutableBitSet.of());
    return paddedSides(reduced) == paddedSides(relation)
        ? relation
        : ColumnPruner.prune(FilterPusher.push(reduced));
  }

  /**
   * @param required columns in which a NULL keeps a row from having any effect on the answer
   */
  private static RelNode reduce(RelNode relation, ImmutableBitSet required) {
    if (relation instanceof Join join) {
      return reduce(join, required);
    }
    ImmutableBitSet below = requiredOfInputs(relation, required);
    return Rel.mapInputs(relation, input -> reduce(input, below));
  }

  private static ImmutableBitSet requiredOfInputs(RelNode relation, ImmutableBitSet required) {
    if (relation instanceof Filter filter) {
      return required.union(columns(filter.getCondition(), Strong::isNotTrue));
    } else if (relation instanceof Project project) {
      return ImmutableBitSet.union(
          required.asList().stream()
              .map(column -> columns(project.getProjects().get(column), Strong::isNull))
              .toList());
    } else if (relation instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
      return ImmutableBitSet.of(
          required.asList().stream()
              .filter(column -> column < aggregate.getGroupCount())
              .map(aggregate.getGroupSet()::nth)
              .toList());
    }
    // Beneath a LIMIT or a window, a row counts even if it is dropped later.
    return relation instanceof Union ? required : ImmutableBitSet.of();
  }

  private static RelNode reduce(Join join, ImmutableBitSet required) {
    int split = Rel.width(join.getLeft());
    JoinRelType type = join.getJoinType();
    if (!onLeft(required, split).isEmpty()) {
      type = type.cancelNullsOnLeft();
    }
    if (!onRight(required, split).isEmpty()) {
      type = type.cancelNullsOnRight();
    }
    ImmutableBitSet matched = required.union(columns(join.getCondition(), Strong::isNotTrue));
    boolean keepsLeft = type.generatesNullsOnRight() || type == JoinRelType.ANTI;
    boolean keepsRight = type.generatesNullsOnLeft();
    return Rel.join(
        reduce(join.getLeft(), onLeft(keepsLeft ? required : matched, split)),
        reduce(join.getRight(), onRight(keepsRight ? required : matched, split)),
        type,
        Rex.conjuncts(join.getCondition()));
  }

  /** The columns of which a NULL alone decides the test. */
  private static ImmutableBitSet columns(
      RexNode expression, BiPredicate<RexNode, ImmutableBitSet> givenNulls) {
    return ImmutableBitSet.of(
        Rex.columnsUsed(expression).asList().stream()
            .filter(column -> givenNulls.test(expression, ImmutableBitSet.of(column)))
            .toList());
  }

  private static ImmutableBitSet onLeft(ImmutableBitSet columns, int split) {
    return columns.intersect(ImmutableBitSet.range(split));
  }

  private static ImmutableBitSet onRight(ImmutableBitSet columns, int split) {
    return columns.except(ImmutableBitSet.range(split)).shift(-split);
  }

  private static int paddedSides(RelNode relation) {
    return Rel.descendants(relation).stream()
        .filter(Join.class::isInstance)
        .map(join -> ((Join) join).getJoinType())
        .mapToInt(
            type -> (type.generatesNullsOnLeft() ? 1 : 0) + (type.generatesNullsOnRight() ? 1 : 0))
        .sum();
  }
}
