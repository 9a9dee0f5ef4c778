package io.accio.core.place;

import io.accio.algebra.Correlations;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.config.Operation;
import io.accio.core.Optimization;
import io.accio.core.place.JoinGraph.Condition;
import io.accio.core.simplify.ColumnPruner;
import io.accio.dialect.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds the plan of one join graph: a fetch for each group, and the local joins between them. */
final class JoinPlacer {
  private final JoinGraph graph;
  private final JoinCosts costs;
  private final JoinSizes sizes;
  private final boolean partialAggregates;
  private final List<Long> groups;
  private final Reasons reasons;
  private final List<Condition> pending;
  private final Equalities applied = new Equalities();

  JoinPlacer(Placer placer, JoinGraph graph) {
    this.graph = graph;
    this.costs = new JoinCosts(graph, placer);
    this.sizes = costs.sizes;
    this.partialAggregates = placer.options.allows(Optimization.PARTIAL_AGGREGATES);
    this.groups =
        placer.whole
            ? new Strategies(costs).whole()
            : new Strategies(costs).groups(placer.options.strategy());
    this.pending = new ArrayList<>(graph.conditions);
    this.reasons = placer.reasons;
    reasons.joins(costs, groups);
  }

  Placed place() {
    Size size = sizes.size(graph.all()).project(graph.outputs);
    Site site = groups.size() == 1 ? costs.site(graph.all()) : null;
    if (site != null
        && pending.stream().allMatch(condition -> isPushable(site, condition))
        && graph.outputs.stream().allMatch(site::allowsValue)) {
      Part part = inSource(site, graph.all(), Map.of());
      return new Placed(
          Rel.project(part.rel(), part.localize(graph.outputs)),
          site,
          size,
          costs.sourceCost(graph.all()));
    }
    Part joined = joinLocally(null);
    RelNode outputs = Rel.project(joined.rel(), joined.localize(graph.outputs));
    if (site != null && !graph.outputs.stream().allMatch(site::allowsValue)) {
      reasons.declined(site, outputs);
    }
    return new Placed(outputs, null, size, localWork());
  }

  /** The graph with an aggregate on top, if part of that can run below the local joins and pays. */
  Optional<Placed> placeWithPartial(Aggregate aggregate) {
    if (groups.size() == 1 || !partialAggregates) {
      return Optional.empty();
    }
    return costs.keys.stages(groups, costs::fetchCost).stream()
        .flatMap(stage -> PartialAggregate.of(aggregate, costs, stage).stream())
        .max(Comparator.comparingDouble(PartialAggregate::saving))
        .map(
            partial -> {
              Size size =
                  sizes
                      .size(graph.all())
                      .project(graph.outputs)
                      .group(
                          aggregate.getGroupSet().asList(),
                          Measure.of(aggregate).stream()
                              .map(measure -> measure.call().result())
                              .toList());
              return new Placed(partial.finish(joinLocally(partial)), null, size, localWork());
            });
  }

  private double localWork() {
    return groups.stream().mapToDouble(costs::fetchCost).sum();
  }

  private Part joinLocally(@Nullable PartialAggregate partial) {
    Map<Long, Part> parts = new HashMap<>();
    for (KeyFlow.Stage stage : costs.keys.stages(groups, costs::fetchCost)) {
      Map<Integer, RelNode> restricted = restrict(stage, parts);
      Site site = costs.site(stage.group());
      Part part =
          site == null
              ? vertex(Sets.first(stage.group()), restricted)
              : fetch(site, stage, inSource(site, stage.group(), restricted), partial);
      parts.put(stage.group(), part);
    }
    parts.replaceAll((group, part) -> part.filter(take(group, condition -> true)));
    return joinAll(parts, groups, condition -> true);
  }

  private Part fetch(
      Site site, KeyFlow.Stage stage, Part joined, @Nullable PartialAggregate partial) {
    long group = stage.group();
    ImmutableBitSet.Builder needed = sizes.exports(group).rebuild();
    pending.stream()
        .filter(condition -> Sets.contains(group, condition.vertices()))
        .forEach(condition -> needed.addAll(Rex.columnsUsed(condition.rex())));
    List<Integer> wanted = needed.build().asList();
    List<Integer> standIns = wanted.stream().map(column -> firstEqual(column, wanted)).toList();
    Part part = joined.keep(standIns.stream().distinct().toList());
    double rows = sizes.rows(group);
    if (partial != null && partial.group() == group) {
      Part aggregated = partial.start(joined);
      return aggregated.with(new Fetch(site, aggregated.rel(), partial.rows()));
    }
    if (partialAggregates
        && graph.isDependent(group)
        && !graph.vertices.get(Sets.first(group)).type().projectsRight()
        && !part.columns().isEmpty()) {
      // A semi- or anti-join asks only whether a row exists, so one of each will do.
      double distinct = sizes.size(group).group(part.columns(), List.of()).rows();
      RelNode once = Rel.distinct(part.rel());
      if (site.transferCost(rows - distinct, sizes.width(group))
              > site.cost(Operation.AGGREGATE, rows)
          && site.allowsOperator(once)) {
        part = part.with(once);
        rows = distinct;
      }
    }
    return new Part(part.with(new Fetch(site, part.rel(), rows)).keep(standIns).rel(), wanted);
  }

  /** Columns that the source has joined on hold the same values, so one of them is fetched. */
  private int firstEqual(int column, List<Integer> among) {
    RexInputRef own = graph.column(column);
    return applied.equalTo(own).stream()
        .filter(
            other ->
                among.contains(other.getIndex())
                    && Types.of(other).equals(Types.of(own))
                    && KeyRouter.isKeyType(Types.of(own)))
        .mapToInt(RexInputRef::getIndex)
        .min()
        .orElse(column);
  }

  /** The vertices of a group that take keys from the groups before it, with their key filters. */
  private Map<Integer, RelNode> restrict(KeyFlow.Stage stage, Map<Long, Part> earlier) {
    Map<Integer, RelNode> restricted = new HashMap<>();
    for (KeyFlow.Keys keys : stage.keys()) {
      Part provider = Objects.requireNonNull(earlier.get(keys.provider()));
      List<RexNode> filters =
          pending.stream()
              .filter(
                  condition ->
                      condition.vertices() == keys.provider()
                          && !graph.isDependent(keys.provider()))
              .map(Condition::rex)
              .filter(condition -> !Correlations.isCorrelated(condition))
              .toList();
      RelNode values = provider.filter(filters).keep(List.of(keys.link().from().getIndex())).rel();
      List<RexInputRef> targets =
          costs.keys.parallel(keys.link(), stage.group()).stream().map(KeyFlow.Link::to).toList();
      // The source carries the filter to its other tables by its joins, but not into a sub-query.
      RexInputRef largest =
          Collections.max(
              targets,
              Comparator.comparingDouble(
                  target -> graph.vertexOf(target.getIndex()).size().rows()));
      KeyRouter router =
          new KeyRouter(
              new StoredKeys(
                  values, describe(largest), keys.domain(), keys.expected(), keys.worthUpTo()));
      boolean anyTable =
          targets.stream()
              .anyMatch(target -> graph.vertexOf(target.getIndex()).placed().work() == 0);
      RexInputRef table =
          !anyTable
              ? largest
              : Collections.max(
                  targets.stream()
                      .filter(target -> graph.vertexOf(target.getIndex()).placed().work() == 0)
                      .toList(),
                  Comparator.comparingDouble(
                      target -> graph.vertexOf(target.getIndex()).size().rows()));
      targets.stream()
          .filter(
              target ->
                  target.equals(table) || graph.vertexOf(target.getIndex()).placed().work() > 0)
          .distinct()
          .forEach(target -> route(router, target, restricted));
    }
    return restricted;
  }

  private void route(KeyRouter router, RexInputRef target, Map<Integer, RelNode> restricted) {
    Vertex vertex = graph.vertexOf(target.getIndex());
    int number = graph.owner(target.getIndex());
    restricted.put(
        number,
        router.restrict(
            restricted.getOrDefault(number, vertex.placed().rel()),
            target.getIndex() - vertex.offset(),
            vertex.placed().site()));
  }

  private Part inSource(Site site, long group, Map<Integer, RelNode> fromOutside) {
    Map<Integer, RelNode> restricted = new HashMap<>(fromOutside);
    for (int vertex : Sets.members(group)) {
      if (!restricted.containsKey(vertex)
          && site.source().syntax().supports(Syntax.Feature.EXISTS)) {
        costs
            .keys
            .within(group, vertex)
            .ifPresent(
                keys -> {
                  int column = keys.link().from().getIndex();
                  RelNode values =
                      ColumnPruner.prune(
                          vertex(graph.owner(column), Map.of()).keep(List.of(column)).rel());
                  route(new KeyRouter(values), keys.link().to(), restricted);
                });
      }
    }
    List<Long> singles = JoinCosts.singles(group);
    Map<Long, Part> parts = new HashMap<>();
    Predicate<Condition> pushable = condition -> isPushable(site, condition);
    singles.forEach(
        single ->
            parts.put(
                single, vertex(Sets.first(single), restricted).filter(take(single, pushable))));
    return joinAll(parts, singles, pushable);
  }

  private Part joinAll(Map<Long, Part> parts, List<Long> sets, Predicate<Condition> possible) {
    Part joined = Objects.requireNonNull(parts.get(sets.get(0)));
    for (JoinOrder.Step step : JoinOrder.of(graph, sizes, sets)) {
      Part left = Objects.requireNonNull(parts.get(step.left()));
      Part right = Objects.requireNonNull(parts.get(step.right()));
      List<RexNode> conditions = take(step.left() | step.right(), possible);
      Vertex dependent =
          graph.isDependent(step.right()) ? graph.vertices.get(Sets.first(step.right())) : null;
      joined =
          dependent == null
              ? left.join(right, JoinRelType.INNER, conditions)
              : left.join(right, dependent.type(), dependent.on()).filter(conditions);
      parts.put(step.left() | step.right(), joined);
    }
    return joined;
  }

  /**
   * Takes the conditions that a joined set can now apply, less equalities that follow from others.
   */
  private List<RexNode> take(long set, Predicate<Condition> possible) {
    List<RexNode> taken = new ArrayList<>();
    for (Iterator<Condition> conditions = pending.iterator();
        conditions.hasNext() && !graph.isDependent(set); ) {
      Condition condition = conditions.next();
      if (Sets.contains(set, condition.vertices()) && possible.test(condition)) {
        conditions.remove();
        Optional<List<RexInputRef>> sides =
            Equalities.sides(condition.rex())
                .filter(
                    pair ->
                        graph.equalities.equalTo(pair.get(0)).contains(pair.get(1))
                            && !pair.get(0).equals(pair.get(1)));
        if (sides.isEmpty() || applied.add(sides.get().get(0), sides.get().get(1))) {
          taken.add(condition.rex());
        }
      }
    }
    return taken;
  }

  /** A filter on one table that is still pending is one that its source has already declined. */
  private boolean isPushable(Site site, Condition condition) {
    boolean declined =
        Sets.isSingle(condition.vertices())
            && !graph.isDependent(condition.vertices())
            && Equalities.sides(condition.rex()).isEmpty();
    return !declined && costs.allows(site, condition.rex());
  }

  private Part vertex(int number, Map<Integer, RelNode> restricted) {
    Vertex vertex = graph.vertices.get(number);
    return Part.of(vertex, restricted.getOrDefault(number, vertex.placed().rel()));
  }

  private String describe(RexInputRef column) {
    Vertex vertex = graph.vertexOf(column.getIndex());
    return Origins.of(vertex.placed().rel(), column.getIndex() - vertex.offset())
        .orElse("a computed column");
  }
}
