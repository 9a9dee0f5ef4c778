package io.accio.core.place;

import io.accio.core.simplify.ColumnPruner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;

/** The vertices of a join graph, with the key filters that have been put into them. */
final class KeyedVertices {
  private final JoinGraph graph;
  private final KeyFlow flow;
  private final Map<Integer, RelNode> restricted = new HashMap<>();

  KeyedVertices(JoinGraph graph, KeyFlow flow) {
    this.graph = graph;
    this.flow = flow;
  }

  Part part(int number) {
    Vertex vertex = graph.vertices.get(number);
    return Part.of(vertex, restricted.getOrDefault(number, vertex.placed().rel()));
  }

  /** Makes a group wait for the keys in the stored rows of an earlier one. */
  void send(KeyFlow.Keys keys, Part provider, long group) {
    List<RexInputRef> targets = new ArrayList<>(flow.targets(keys.link().from(), group));
    targets.sort(Comparator.comparingDouble(target -> -placed(target).size().rows()));
    // A source carries the filter from one table to the others by its joins, but not into a
    // sub-query.
    targets.removeAll(
        targets.stream().filter(target -> placed(target).isPlainScan()).skip(1).toList());
    RexInputRef first = targets.get(0);
    String name = Origins.of(placed(first).rel(), position(first)).orElse("a computed column");
    KeyRouter router =
        new KeyRouter(
            new StoredKeys(
                values(provider, keys), name, keys.domain(), keys.expected(), keys.worthUpTo()));
    targets.forEach(target -> route(router, target));
  }

  /** Gives each sub-query of a group the keys of a filtered table beside it, as SQL. */
  void shareWithin(long group) {
    for (int vertex : Sets.members(group)) {
      Optional<KeyFlow.Keys> keys =
          restricted.containsKey(vertex) ? Optional.empty() : flow.within(group, vertex);
      if (keys.isPresent()) {
        Vertex provider = graph.vertexOf(keys.get().link().from().getIndex());
        RelNode values = values(Part.of(provider, provider.placed().rel()), keys.get());
        route(new KeyRouter(ColumnPruner.prune(values)), keys.get().link().to());
      }
    }
  }

  private void route(KeyRouter router, RexInputRef target) {
    int number = graph.owner(target.getIndex());
    restricted.put(
        number, router.restrict(part(number).rel(), position(target), placed(target).site()));
  }

  /** Of the columns that a source has made equal, it may send just one. */
  private RelNode values(Part provider, KeyFlow.Keys keys) {
    RexInputRef from = keys.link().from();
    int column =
        Stream.concat(Stream.of(from), graph.equalities.equalTo(from).stream())
            .map(RexInputRef::getIndex)
            .filter(provider.columns()::contains)
            .findFirst()
            .orElseThrow();
    return provider.keep(List.of(column)).rel();
  }

  private Placed placed(RexInputRef column) {
    return graph.vertexOf(column.getIndex()).placed();
  }

  private int position(RexInputRef column) {
    return column.getIndex() - graph.vertexOf(column.getIndex()).offset();
  }
}
