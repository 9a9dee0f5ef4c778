package io.accio.core.place;

import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.config.Operation;
import io.accio.core.simplify.Hazards;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Functions;
import io.accio.function.Signature;
import io.accio.types.Coercion;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregate above local joins, split in two. The one group that all its arguments come from is
 * first aggregated in its source, by every column that anything else reads. Each of those rows then
 * joins just as the rows that it stands for would, and the local engine combines them.
 */
final class PartialAggregate {
  private final Aggregate aggregate;
  private final JoinGraph graph;
  private final long group;
  private final List<Integer> keys;
  private final List<Measure> partials = new ArrayList<>();
  private double rows;
  private double saving;

  private PartialAggregate(Aggregate aggregate, JoinCosts costs, long group) {
    this.aggregate = aggregate;
    this.graph = costs.graph;
    this.group = group;
    List<RexNode> groupKeys =
        aggregate.getGroupSet().asList().stream().map(graph.outputs::get).toList();
    this.keys = costs.sizes.joinColumns(group).union(graph.columnsOf(group, groupKeys)).asList();
  }

  /**
   * The split at this stage's group, if it is exact and shrinks the fetch by more than it costs.
   */
  static Optional<PartialAggregate> of(Aggregate aggregate, JoinCosts costs, KeyFlow.Stage stage) {
    long group = stage.group();
    JoinGraph graph = costs.graph;
    Site site = costs.site(group);
    if (site == null || graph.isFilter(group)) {
      return Optional.empty();
    }
    PartialAggregate partial = new PartialAggregate(aggregate, costs, group);
    if (costs.hasLocalCondition(site, group)
        || partial.keys.isEmpty()
        || !Measure.of(aggregate).stream().allMatch(measure -> partial.split(measure, site))) {
      return Optional.empty();
    }
    double fetched = costs.sizes.rows(group);
    List<Integer> independent =
        partial.keys.stream().filter(key -> !partial.equalsEarlierKey(key)).toList();
    partial.rows = costs.sizes.size(group).groups(independent);
    partial.saving =
        stage.share()
            * (site.transferCost(fetched - partial.rows, costs.sizes.width(group))
                - site.cost(Operation.AGGREGATE, fetched));
    return Optional.of(partial)
        .filter(each -> each.saving > 0 && site.allowsOperator(each.start(each.standIn()).rel()));
  }

  long group() {
    return group;
  }

  double rows() {
    return rows;
  }

  double saving() {
    return saving;
  }

  /** The group's rows, aggregated. The partial values get column numbers after the graph's own. */
  Part start(Part joined) {
    List<RexNode> columns =
        new ArrayList<>(
            keys.stream()
                .map(key -> Rex.column(joined.rel(), joined.columns().indexOf(key)))
                .toList());
    List<Integer> arguments =
        partials.stream().flatMap(measure -> measure.columnsUsed().stream()).distinct().toList();
    arguments.forEach(output -> columns.add(joined.localize(graph.outputs.get(output))));
    List<Measure> measures =
        partials.stream()
            .map(measure -> measure.renumber(output -> keys.size() + arguments.indexOf(output)))
            .toList();
    return new Part(
        Rel.aggregate(Rel.project(joined.rel(), columns), keys.size(), measures),
        Stream.concat(
                keys.stream(),
                IntStream.range(0, partials.size()).mapToObj(i -> graph.columnCount() + i))
            .toList());
  }

  /** The whole aggregate, from the joined rows that hold the partial values. */
  RelNode finish(Part joined) {
    int keyCount = aggregate.getGroupCount();
    List<RexNode> columns =
        new ArrayList<>(
            joined.localize(
                aggregate.getGroupSet().asList().stream().map(graph.outputs::get).toList()));
    for (int i = 0; i < partials.size(); i++) {
      Measure partial = partials.get(i);
      RexNode value = joined.localize(Rex.column(graph.columnCount() + i, partial.call().result()));
      // A row that a left join pads with NULLs is one row to count(*).
      boolean padded =
          graph.isDependent(group) && partial.name().equals("count") && partial.columns().isEmpty();
      columns.add(padded ? Rex.coalesce(List.of(value, Rex.bigint(1))) : value);
    }
    RelNode input = Rel.project(joined.rel(), columns);
    List<Measure> totals =
        IntStream.range(0, partials.size())
            .mapToObj(
                i ->
                    Measure.of(
                        partials.get(i).name().equals("count") ? "sum" : partials.get(i).name(),
                        input,
                        keyCount + i))
            .toList();
    RelNode combined = Rel.aggregate(input, keyCount, totals);
    List<RexNode> results = new ArrayList<>(Rex.columns(combined).subList(0, keyCount));
    Function<Measure, RexNode> total =
        partial ->
            converted(
                Rex.column(combined, keyCount + partials.indexOf(partial)),
                partial.call().result());
    for (Measure measure : Measure.of(aggregate)) {
      results.add(
          switch (measure.name()) {
            case "count" -> Rex.coalesce(List.of(total.apply(measure), Rex.bigint(0)));
            case "avg" ->
                quotient(
                    total.apply(renamed(measure, "sum")), total.apply(renamed(measure, "count")));
            default -> total.apply(measure);
          });
    }
    return Rel.project(combined, results);
  }

  private boolean split(Measure measure, Site site) {
    List<RexNode> arguments = measure.columnsUsed().stream().map(graph.outputs::get).toList();
    // The arguments are now computed for rows that the joins will drop, and not for padded ones.
    boolean movable =
        arguments.stream()
            .allMatch(
                argument ->
                    Sets.contains(group, graph.verticesOf(argument))
                        && site.allowsValue(argument)
                        && !Hazards.canFail(argument)
                        && (argument instanceof RexInputRef || !graph.isDependent(group)));
    if (!movable
        || measure.distinct()
        || (measure.filter() != null && graph.isDependent(group))
        || aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
      return false;
    }
    boolean exact =
        !arguments.isEmpty()
            && Coercion.commonFixed(List.of(Types.of(arguments.get(0)))).isPresent();
    List<Measure> parts =
        switch (measure.name()) {
          case "count", "min", "max", "bool_and", "bool_or" -> List.of(measure);
          case "sum" -> exact ? List.of(measure) : List.of();
          case "avg" ->
              exact ? List.of(renamed(measure, "sum"), renamed(measure, "count")) : List.of();
          default -> List.of();
        };
    parts.stream().filter(part -> !partials.contains(part)).forEach(partials::add);
    return !parts.isEmpty();
  }

  private boolean equalsEarlierKey(int key) {
    return graph.equalities.equalTo(graph.column(key)).stream()
        .anyMatch(equal -> equal.getIndex() < key && keys.contains(equal.getIndex()));
  }

  /** A relation with all of the graph's columns, to try {@link #start} on. */
  private Part standIn() {
    List<SqlType> types =
        graph.vertices.stream()
            .flatMap(vertex -> Types.of(vertex.placed().rel()).stream())
            .toList();
    return new Part(
        new Leaf.Named(aggregate.getCluster(), "t", types),
        ImmutableBitSet.range(types.size()).asList());
  }

  private static Measure renamed(Measure measure, String name) {
    List<Argument> arguments = measure.call().arguments();
    return new Measure(
        new Call(name, arguments, Functions.resolve(name, arguments).orElseThrow().result()),
        measure.columns(),
        false,
        measure.filter(),
        List.of());
  }

  /** Where the count is 0 the sum is NULL, so this never divides by zero. */
  private static RexNode quotient(RexNode sum, RexNode count) {
    RexNode dividend = converted(sum, Coercion.castResult(Types.of(sum), SqlType.NUMERIC));
    Signature divide =
        Functions.resolve("/", List.of(Rex.argument(dividend), Rex.argument(count))).orElseThrow();
    return Rex.call(
        divide,
        List.of(
            converted(dividend, divide.parameters().get(0)),
            converted(count, divide.parameters().get(1))));
  }

  private static RexNode converted(RexNode value, SqlType type) {
    return Types.of(value).equals(type) ? value : Rex.cast(value, type);
  }
}
