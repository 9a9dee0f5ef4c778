package io.accio.core.place;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Clock;
import io.accio.algebra.Correlations;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.algebra.Window;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.site.Site;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.sql.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves each call of a source's routine down to the nearest relation that this source can run
 * whole, where it becomes a column. A call that cannot get there stays where it is.
 */
final class SourceCallPusher {
  /** Where calls can end up. */
  interface Destination {
    /** The source that runs a relation whole, if one does. */
    Optional<Site> running(RelNode relation);

    /** The writer of the source that could test a condition over this relation's rows. */
    default Optional<SqlWriter> writer(RelNode relation) {
      return running(relation).map(Site::writer);
    }

    /** A scan that no source runs for the query, with a value as one more column. */
    default Optional<RelNode> widen(Leaf.Scan scan, RexNode value) {
      return Optional.empty();
    }
  }

  private final Destination destination;
  private final Map<String, RelNode> shared;

  private SourceCallPusher(Destination destination, Map<String, RelNode> shared) {
    this.destination = destination;
    this.shared = shared;
  }

  static BoundQuery push(BoundQuery query, Destination destination) {
    return query
        .map(new SourceCallPusher(destination, query.shared())::push)
        .map(ColumnPruner::prune)
        .withoutUnread();
  }

  /** An operator's input, which gains a column for each value that is moved into it. */
  private final class Input {
    private final Map<RexNode, RexNode> columns = new HashMap<>();
    private RelNode rows;

    Input(RelNode rows) {
      this.rows = rows;
    }

    Optional<RexNode> add(RexNode value) {
      if (!columns.containsKey(value)) {
        compute(rows, value)
            .ifPresent(
                wider -> {
                  rows = wider;
                  columns.put(value, last(wider));
                });
      }
      return Optional.ofNullable(columns.get(value));
    }
  }

  private RelNode push(RelNode relation) {
    if (Rel.sourceRoutines(Rel.descendants(relation)).isEmpty()
        || destination.running(relation).isPresent()) {
      return relation;
    }
    RelNode node = Rel.mapInputs(relation, this::push);
    if (node instanceof Project project) {
      Input input = new Input(project.getInput());
      List<RexNode> columns =
          project.getProjects().stream()
              .map(column -> GuardedCalls.replace(column, List.of(), input::add))
              .toList();
      return Rel.project(input.rows, columns);
    } else if (node instanceof Filter filter) {
      return outOf(filter);
    } else if (node instanceof Join join) {
      return outOf(join);
    }
    return node instanceof Correlate correlate ? outOf(correlate) : node;
  }

  private RelNode outOf(Filter filter) {
    DividedFilter divided = divide(filter);
    Input input = new Input(divided.pushed);
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode condition : divided.rest) {
      conditions.add(
          GuardedCalls.replace(condition, divided.guards(conditions.size()), input::add));
    }
    return Rel.prefix(Rel.filter(input.rows, conditions), Rel.width(filter));
  }

  /** New columns of either side are numbered after all others, until both sides are complete. */
  private RelNode outOf(Join join) {
    int split = Rel.width(join.getLeft());
    Input left = new Input(join.getLeft());
    Input right = new Input(join.getRight());
    RexNode condition =
        GuardedCalls.replace(
            join.getCondition(),
            List.of(),
            value ->
                readsBelow(value, split)
                    ? Optional.empty()
                    : right.add(shifted(value, -split)).map(column -> shifted(column, split)));
    int end = split + Rel.width(right.rows);
    condition =
        GuardedCalls.replace(
            condition,
            List.of(),
            value ->
                readsFrom(value, split)
                    ? Optional.empty()
                    : left.add(value).map(column -> shifted(column, end - split)));
    int added = Rel.width(left.rows) - split;
    IntUnaryOperator moved =
        column -> column < split ? column : column < end ? column + added : column - end + split;
    return Rel.pick(
        Rel.join(
            left.rows,
            right.rows,
            join.getJoinType(),
            Rex.conjuncts(Rex.renumber(condition, moved))),
        IntStream.range(0, Rel.width(join)).map(moved).boxed().toList());
  }

  /** The left side computes what the right one calls on nothing but the left row. */
  private RelNode outOf(Correlate correlate) {
    CorrelationId id = correlate.getCorrelationId();
    int split = Rel.width(correlate.getLeft());
    Input left = new Input(correlate.getLeft());
    RelNode right =
        Rel.mapExpressions(
            correlate.getRight(),
            expression ->
                GuardedCalls.replace(
                    expression,
                    List.of(),
                    value ->
                        Correlations.uses(value, id) && Rex.columnsUsed(value).isEmpty()
                            ? left.add(Correlations.fromJoin(value, id, 0))
                                .map(column -> Correlations.fromInside(column, id))
                            : Optional.empty()));
    int added = Rel.width(left.rows) - split;
    return Rel.pick(
        Rel.lateral(left.rows, right, id, correlate.getJoinType()),
        IntStream.range(0, Rel.width(correlate))
            .mapToObj(column -> column < split ? column : column + added)
            .toList());
  }

  /** The relation with one more column, which its source computes. */
  private Optional<RelNode> compute(RelNode relation, RexNode value) {
    if (!RexUtil.isDeterministic(value)
        || Rex.contains(value, part -> Operator.of(part, Operator.Variable.class).isPresent())) {
      return Optional.empty();
    }
    Optional<Site> site = destination.running(relation);
    if (site.isPresent()) {
      return site.get().allowsValue(value)
          ? Optional.of(append(relation, value))
          : Optional.empty();
    } else if (relation instanceof Leaf.Scan scan) {
      return destination.widen(scan, value);
    } else if (relation instanceof Project project) {
      return compute(project.getInput(), Rex.substitute(value, project.getProjects()::get))
          .map(wider -> Rel.project(wider, plus(project.getProjects(), last(wider))));
    } else if (relation instanceof Filter filter) {
      DividedFilter divided = divide(filter);
      return compute(
              divided.pushed, GuardedCalls.guarded(value, divided.guards(divided.rest.size())))
          .map(wider -> Rel.filter(wider, divided.rest));
    } else if (relation instanceof Sort sort) {
      List<SortKey> keys = SortKey.of(sort.getCollation());
      return compute(sort.getInput(), value)
          .map(wider -> Rel.sort(wider, keys, Rel.offset(sort), Rel.limit(sort)));
    } else if (relation instanceof Window window) {
      int split = Rel.width(window.getInput());
      return readsFrom(value, split)
          ? Optional.empty()
          : compute(window.getInput(), value)
              .map(wider -> movedLast(new Window(wider, window.functions()), split));
    } else if (relation instanceof Join || relation instanceof Correlate) {
      return belowJoin(relation, value);
    } else if (relation instanceof Aggregate aggregate) {
      return belowAggregate(aggregate, value);
    } else if (relation instanceof Union) {
      List<RelNode> branches =
          relation.getInputs().stream().flatMap(each -> compute(each, value).stream()).toList();
      return branches.size() == relation.getInputs().size()
          ? Optional.of(Rel.unionAll(branches))
          : Optional.empty();
    }
    // A WITH query that gives the same rows each time can be computed again for this reader.
    return Optional.ofNullable(
            relation instanceof Leaf.Named named ? shared.get(named.name()) : null)
        .filter(ExpressionSafety::isRepeatableInSource)
        .flatMap(definition -> compute(push(definition), value));
  }

  private Optional<RelNode> belowJoin(RelNode join, RexNode value) {
    JoinRelType type =
        join instanceof Join plain ? plain.getJoinType() : ((Correlate) join).getJoinType();
    RelNode left = join.getInput(0);
    RelNode right = join.getInput(1);
    int split = Rel.width(left);
    boolean survivesPadding = GuardedCalls.isNullOfNulls(value);
    Optional<RelNode> onLeft =
        readsFrom(value, split) || (type.generatesNullsOnLeft() && !survivesPadding)
            ? Optional.empty()
            : compute(left, value);
    if (onLeft.isPresent()) {
      return Optional.of(movedLast(rejoined(join, onLeft.get(), right, type), split));
    }
    return readsBelow(value, split)
            || !type.projectsRight()
            || (type.generatesNullsOnRight() && !survivesPadding)
        ? Optional.empty()
        : compute(right, shifted(value, -split)).map(wider -> rejoined(join, left, wider, type));
  }

  private static RelNode rejoined(RelNode join, RelNode left, RelNode right, JoinRelType type) {
    if (join instanceof Correlate correlate) {
      return Rel.lateral(left, right, correlate.getCorrelationId(), type);
    }
    int split = Rel.width(join.getInput(0));
    int added = Rel.width(left) - split;
    RexNode condition =
        Rex.renumber(((Join) join).getCondition(), at -> at < split ? at : at + added);
    return Rel.join(left, right, type, Rex.conjuncts(condition));
  }

  /** A value of what is the same throughout a group is that of any of the group's rows. */
  private Optional<RelNode> belowAggregate(Aggregate aggregate, RexNode value) {
    List<Measure> measures = Measure.of(aggregate);
    List<Integer> origins = new ArrayList<>(aggregate.getGroupSet().asList());
    measures.forEach(
        measure -> origins.add(measure.name().equals("any_value") ? measure.columns().get(0) : -1));
    if (aggregate.getGroupType() != Aggregate.Group.SIMPLE
        || aggregate.getGroupCount() == 0
        || Rex.columnsUsed(value).asList().stream().anyMatch(used -> origins.get(used) < 0)) {
      return Optional.empty();
    }
    return compute(aggregate.getInput(), Rex.renumber(value, origins::get))
        .map(
            wider ->
                Rel.aggregate(
                    wider,
                    aggregate.getGroupSet(),
                    aggregate.getGroupSets(),
                    plus(measures, Measure.of("any_value", wider, Rel.width(wider) - 1))));
  }

  /**
   * A filter as the part that a source runs, and the conditions that are left.
   *
   * @param writer of the source that has the filter's input, if there is one
   */
  private record DividedFilter(RelNode pushed, List<RexNode> rest, Optional<SqlWriter> writer) {
    /** Those of the first conditions that are left which the source can still test in a CASE. */
    List<RexNode> guards(int count) {
      return rest.stream()
          .limit(count)
          .filter(condition -> RexUtil.isDeterministic(condition) && !Clock.isIn(condition))
          .filter(condition -> writer.filter(it -> it.allowsCondition(condition)).isPresent())
          .toList();
    }
  }

  private DividedFilter divide(Filter filter) {
    Optional<Site> site = destination.running(filter.getInput());
    List<RexNode> pushed = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode condition : Rex.conjuncts(filter.getCondition())) {
      boolean waitsForGuard =
          !rest.isEmpty() && ExpressionSafety.canFail(condition) && !Rex.callsSource(condition);
      boolean pushes =
          !waitsForGuard && site.filter(it -> it.allowsCondition(condition)).isPresent();
      (pushes ? pushed : rest).add(condition);
    }
    return new DividedFilter(
        Rel.filter(filter.getInput(), pushed), rest, destination.writer(filter.getInput()));
  }

  /** Many calls on one relation make one projection, and not as many levels. */
  private static RelNode append(RelNode relation, RexNode value) {
    return relation instanceof Project project
            && Rex.columnsUsed(value).asList().stream()
                .allMatch(used -> project.getProjects().get(used) instanceof RexInputRef)
        ? Rel.project(
            project.getInput(),
            plus(project.getProjects(), Rex.substitute(value, project.getProjects()::get)))
        : Rel.append(relation, List.of(value));
  }

  private static RelNode movedLast(RelNode relation, int column) {
    return Rel.pick(
        relation, plus(ImmutableBitSet.range(Rel.width(relation)).clear(column).asList(), column));
  }

  private static RexNode last(RelNode relation) {
    int column = Rel.width(relation) - 1;
    return Rex.column(column, CalciteTypes.of(relation, column));
  }

  private static boolean readsBelow(RexNode value, int end) {
    return Rex.columnsUsed(value).intersects(ImmutableBitSet.range(end));
  }

  private static boolean readsFrom(RexNode value, int start) {
    return Rex.columnsUsed(value).nextSetBit(start) >= 0;
  }

  private static RexNode shifted(RexNode value, int by) {
    return Rex.renumber(value, column -> column + by);
  }

  private static <T> List<T> plus(List<T> items, T last) {
    List<T> all = new ArrayList<>(items);
    all.add(last);
    return all;
  }
}
