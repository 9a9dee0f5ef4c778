package io.accio.core.place.aggregate;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.config.Operation;
import io.accio.core.place.graph.JoinGraph;
import io.accio.core.place.graph.JoinSizes;
import io.accio.core.place.graph.JoinedVertices;
import io.accio.core.place.graph.VertexSets;
import io.accio.core.place.site.Site;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregate above local joins, split in two. The one group that all its arguments come from is
 * first aggregated in its source, by every column that anything else reads. Each of those rows then
 * joins just as the rows that it stands for would, and the local engine combines them.
 */
public final class PartialAggregate {
  private final Aggregate aggregate;
  private final JoinGraph graph;
  private final long group;
  private final List<Integer> keys;

  /** The graph's outputs, and then the pieces of any CASE that has become a FILTER. */
  private final List<RexNode> outputs;

  private final PartialMeasures measures;
  private final List<Measure> partials;
  private double rows;
  private double saving;

  private PartialAggregate(
      Aggregate aggregate,
      PartialMeasures measures,
      List<RexNode> outputs,
      JoinGraph graph,
      JoinSizes sizes,
      long group) {
    this.outputs = outputs;
    this.measures = measures;
    this.partials = measures.partials();
    this.aggregate = aggregate;
    this.graph = graph;
    this.group = group;
    List<RexNode> groupKeys =
        aggregate.getGroupSet().asList().stream().map(graph.outputs()::get).toList();
    this.keys = sizes.joinColumns(group).union(graph.columnsOf(group, groupKeys)).asList();
  }

  /**
   * The split at a group whose source applies all its conditions, if it is exact and shrinks the
   * fetch by more than it costs.
   *
   * @param share of the group's rows, that its key filters leave
   */
  public static Optional<PartialAggregate> of(
      Aggregate aggregate, JoinGraph graph, JoinSizes sizes, long group, double share) {
    Site site = graph.site(group);
    List<RexNode> outputs = new ArrayList<>(graph.outputs());
    Predicate<RexNode> isOfOthers = condition -> isOfOthers(condition, graph, group);
    List<Measure> whole = new ArrayList<>();
    Measure.of(aggregate).forEach(measure -> whole.add(filtered(measure, outputs, isOfOthers)));
    List<Integer> lateFilters =
        whole.stream()
            .flatMap(measure -> Stream.ofNullable(measure.filter()))
            .filter(filter -> isOfOthers.test(outputs.get(filter)))
            .distinct()
            .toList();
    Optional<PartialMeasures> measures = PartialMeasures.of(aggregate, whole, lateFilters);
    if (site == null || graph.isFilter(group) || measures.isEmpty()) {
      return Optional.empty();
    }
    PartialAggregate partial =
        new PartialAggregate(aggregate, measures.get(), outputs, graph, sizes, group);
    if (partial.keys.isEmpty()
        || !partial.partials.stream().allMatch(measure -> partial.isMovable(measure, site))) {
      return Optional.empty();
    }
    double fetched = sizes.rows(group);
    List<Integer> independent =
        partial.keys.stream().filter(key -> !partial.equalsEarlierKey(key)).toList();
    partial.rows = sizes.size(group).groups(independent);
    partial.saving =
        share
            * (site.transferCost(fetched - partial.rows, sizes.width(group))
                - site.cost(Operation.AGGREGATE, fetched));
    return Optional.of(partial)
        .filter(
            each -> each.saving > 0 && site.allowsOperator(each.start(each.placeholder()).rel()));
  }

  public long group() {
    return group;
  }

  public double rows() {
    return rows;
  }

  public double saving() {
    return saving;
  }

  /** The group's rows, aggregated. The partial values get column numbers after the graph's own. */
  public JoinedVertices start(JoinedVertices joined) {
    List<RexNode> columns =
        new ArrayList<>(
            keys.stream()
                .map(key -> Rex.column(joined.rel(), joined.columns().indexOf(key)))
                .toList());
    List<Integer> arguments =
        partials.stream().flatMap(measure -> measure.columnsUsed().stream()).distinct().toList();
    arguments.forEach(output -> columns.add(joined.localize(outputs.get(output))));
    List<Measure> renumbered =
        partials.stream()
            .map(measure -> measure.renumber(output -> keys.size() + arguments.indexOf(output)))
            .toList();
    return new JoinedVertices(
        Rel.aggregate(Rel.project(joined.rel(), columns), keys.size(), renumbered),
        Stream.concat(
                keys.stream(),
                IntStream.range(0, partials.size()).mapToObj(i -> graph.columnCount() + i))
            .toList());
  }

  /** The whole aggregate, from the joined rows that hold the partial values. */
  public RelNode finish(JoinedVertices joined) {

    List<RexNode> columns =
        new ArrayList<>(
            joined.localize(
                aggregate.getGroupSet().asList().stream().map(graph.outputs()::get).toList()));
    for (int i = 0; i < partials.size(); i++) {
      Measure partial = partials.get(i);
      RexNode value = joined.localize(Rex.column(graph.columnCount() + i, partial.call().result()));
      // A row that a left join pads with NULLs is one row to count(*).
      boolean padded =
          graph.isDependent(group) && partial.name().equals("count") && partial.columns().isEmpty();
      columns.add(padded ? Rex.coalesce(List.of(value, Rex.bigint(1))) : value);
    }

    measures.lateFilters().forEach(filter -> columns.add(joined.localize(outputs.get(filter))));
    return measures.combine(Rel.project(joined.rel(), columns));
  }

  /** Such a condition is the same for all the rows that a partial row stands for. */
  private static boolean isOfOthers(RexNode condition, JoinGraph graph, long group) {
    long vertices = graph.verticesOf(condition);
    return vertices != 0 && (vertices & group) == 0;
  }

  /**
   * {@code sum(CASE WHEN c THEN x END)} as {@code sum(x) FILTER (WHERE c)}, if {@code c} passes the
   * test. Both are then added to the outputs.
   */
  private static Measure filtered(Measure measure, List<RexNode> outputs, Predicate<RexNode> test) {
    if (measure.filter() != null
        || PartialMeasures.parts(measure).isEmpty()
        || measure.columns().size() != 1) {
      return measure;
    }
    RexNode argument = outputs.get(measure.columns().get(0));
    List<RexNode> choice = argument.isA(SqlKind.CASE) ? Rex.operands(argument) : List.of();
    if (choice.size() != 3 || !Rex.isNullConstant(choice.get(2)) || !test.test(choice.get(0))) {
      return measure;
    }
    for (RexNode piece : choice.subList(0, 2)) {
      if (!outputs.contains(piece)) {
        outputs.add(piece);
      }
    }
    return new Measure(
        measure.call(),
        List.of(outputs.indexOf(choice.get(1))),
        false,
        outputs.indexOf(choice.get(0)),
        List.of());
  }

  /** The arguments are now computed for rows that the joins will drop, and not for padded ones. */
  private boolean isMovable(Measure measure, Site site) {
    return (measure.filter() == null || !graph.isDependent(group))
        && measure.columnsUsed().stream()
            .map(outputs::get)
            .allMatch(
                argument ->
                    VertexSets.contains(group, graph.verticesOf(argument))
                        && site.allowsValue(argument)
                        && !ExpressionSafety.canFail(argument)
                        && (argument instanceof RexInputRef || !graph.isDependent(group)));
  }

  private boolean equalsEarlierKey(int key) {
    return graph.equalities().equalTo(graph.column(key)).stream()
        .anyMatch(equal -> equal.getIndex() < key && keys.contains(equal.getIndex()));
  }

  /** A relation with all of the graph's columns, to try {@link #start} on. */
  private JoinedVertices placeholder() {
    List<SqlType> types =
        graph.vertices().stream()
            .flatMap(vertex -> CalciteTypes.of(vertex.placed().rel()).stream())
            .toList();
    return new JoinedVertices(
        new Leaf.Named(aggregate.getCluster(), "t", types),
        ImmutableBitSet.range(types.size()).asList());
  }
}
