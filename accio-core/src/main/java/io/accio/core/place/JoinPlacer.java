package io.accio.core.place;

import io.accio.algebra.Correlations;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.config.Operation;
import io.accio.core.Optimization;
import io.accio.core.place.JoinGraph.Condition;
import io.accio.dialect.Syntax;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Builds the plan of one join graph: a fetch for each group, and the local joins between them. */
final class JoinPlacer {
  private final Placer placer;
  private final JoinGraph graph;
  private final JoinCosts costs;
  private final JoinSizes sizes;
  private final List<Long> groups;
  private final PendingConditions pending;
  private final KeyedVertices vertices;

  JoinPlacer(Placer placer, JoinGraph graph) {
    this.placer = placer;
    this.graph = graph;
    this.costs = new JoinCosts(graph, placer);
    this.sizes = costs.sizes;
    Strategies strategies = new Strategies(costs);
    this.groups =
        placer.whole && graph.vertices.stream().noneMatch(Vertex::isLargeThreshold)
            ? strategies.whole()
            : strategies.groups(placer.options.strategy());
    this.pending = new PendingConditions(graph);
    this.vertices = new KeyedVertices(graph, costs.keys);
    placer.reasons.joins(costs, groups);
  }

  Placed place() {
    long all = graph.all();
    Site site = groups.size() == 1 ? costs.site(all) : null;
    boolean computesOutputs = site != null && graph.outputs.stream().allMatch(site::allowsValue);
    if (site != null
        && computesOutputs
        && pending.within(all).stream().allMatch(condition -> costs.isPushable(site, condition))) {
      return new Placed(outputs(inSource(site, all)), site, size(), costs.sourceCost(all));
    }
    RelNode outputs = outputs(joinLocally(null));
    if (site != null && !computesOutputs) {
      placer.reasons.declined(site, outputs);
    }
    return local(outputs, size());
  }

  /** The graph with an aggregate on top, if part of that can run below the local joins and pays. */
  Optional<Placed> placeWithPartial(Aggregate aggregate) {
    if (groups.size() == 1 || !placer.options.allows(Optimization.PARTIAL_AGGREGATES)) {
      return Optional.empty();
    }
    return costs.stages(groups).stream()
        .flatMap(stage -> PartialAggregate.of(aggregate, costs, stage).stream())
        .max(Comparator.comparingDouble(PartialAggregate::saving))
        .map(partial -> local(partial.finish(joinLocally(partial)), size().group(aggregate)));
  }

  private Size size() {
    return sizes.size(graph.all()).project(graph.outputs);
  }

  private RelNode outputs(Part joined) {
    return Rel.project(joined.rel(), joined.localize(graph.outputs));
  }

  private Placed local(RelNode relation, Size size) {
    return new Placed(relation, null, size, groups.stream().mapToDouble(costs::fetchCost).sum());
  }

  private Part joinLocally(@Nullable PartialAggregate partial) {
    Map<Long, Part> parts = new HashMap<>();
    for (KeyFlow.Stage stage : costs.stages(groups)) {
      long group = stage.group();
      stage.keys().forEach(keys -> vertices.send(keys, parts, group));
      Site site = costs.site(group);
      Part part;
      if (site == null) {
        vertices.shareLocally(group, parts);
        part = vertices.part(Sets.first(group));
      } else if (partial != null && partial.group() == group) {
        part = partial.start(inSource(site, group)).fetchedFrom(site, partial.rows());
      } else {
        part = fetch(site, stage);
      }
      // What is applied here also thins out the keys for later groups, which have no outer row.
      parts.put(
          group,
          part.filter(
              pending.take(group, condition -> !Correlations.isCorrelated(condition.rex()))));
    }
    parts.replaceAll((group, part) -> part.filter(pending.take(group, condition -> true)));
    return joinAll(parts, groups, condition -> true);
  }

  private Part fetch(Site site, KeyFlow.Stage stage) {
    long group = stage.group();
    Part joined = inSource(site, group);
    List<RexNode> localConditions = pending.within(group).stream().map(Condition::rex).toList();
    List<Integer> wanted = sizes.exports(group).union(Rex.columnsUsed(localConditions)).asList();
    List<Integer> standIns =
        wanted.stream().map(column -> pending.firstIdentical(column, wanted)).toList();
    Part part = joined.keep(standIns.stream().distinct().toList());
    Part fetched =
        onceEach(site, group, part)
            .orElseGet(
                () ->
                    part.with(
                        new Fetch(site, part.rel(), sizes.rows(group))
                            .knownAs(sizes.signature(group), stage)));
    return new Part(fetched.keep(standIns).rel(), wanted);
  }

  /** A semi- or anti-join asks only whether a row exists, so one of each will do. */
  private Optional<Part> onceEach(Site site, long group, Part part) {
    if (!graph.isFilter(group)
        || part.columns().isEmpty()
        || !placer.options.allows(Optimization.PARTIAL_AGGREGATES)) {
      return Optional.empty();
    }
    double rows = sizes.rows(group);
    double distinct = sizes.size(group).groups(part.columns());
    RelNode once = Rel.distinct(part.rel());
    boolean pays =
        site.transferCost(rows - distinct, sizes.width(group))
            > site.cost(Operation.AGGREGATE, rows);
    return pays && site.allowsOperator(once)
        ? Optional.of(part.with(once).fetchedFrom(site, distinct))
        : Optional.empty();
  }

  private Part inSource(Site site, long group) {
    if (site.source().syntax().supports(Syntax.Feature.EXISTS)) {
      vertices.shareWithin(group);
    }
    Predicate<Condition> pushable = condition -> costs.isPushable(site, condition);
    List<Long> singles = JoinCosts.singles(group);
    Map<Long, Part> parts = new HashMap<>();
    singles.forEach(
        single ->
            parts.put(
                single, vertices.part(Sets.first(single)).filter(pending.take(single, pushable))));
    return joinAll(parts, singles, pushable);
  }

  private Part joinAll(Map<Long, Part> parts, List<Long> sets, Predicate<Condition> possible) {
    Part joined = Objects.requireNonNull(parts.get(sets.get(0)));
    for (JoinOrder.Step step : JoinOrder.of(graph, sizes, sets)) {
      Part left = Objects.requireNonNull(parts.get(step.left()));
      Part right = Objects.requireNonNull(parts.get(step.right()));
      List<RexNode> conditions = pending.take(step.left() | step.right(), possible);
      if (graph.isDependent(step.right())) {
        Vertex dependent = graph.vertices.get(Sets.first(step.right()));
        joined = left.join(right, dependent.type(), dependent.on()).filter(conditions);
      } else {
        joined = left.join(right, JoinRelType.INNER, conditions);
      }
      parts.put(step.left() | step.right(), joined);
    }
    return joined;
  }
}
