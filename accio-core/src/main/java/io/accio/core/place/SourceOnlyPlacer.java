package io.accio.core.place;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.algebra.Window;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.QueryPlacer.Placement;
import io.accio.core.place.join.JoinGrouping;
import io.accio.core.place.site.Sites;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.FilterPusher;
import io.accio.core.simplify.SourceOnlyWork;
import io.accio.types.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;

/** Places a query that has {@link SourceOnlyWork} so that none of it is local, or refuses it. */
public final class SourceOnlyPlacer {
  private SourceOnlyPlacer() {}

  /** If the strategy leaves such work local, the sources are given every join that they can run. */
  public static Placement place(BoundQuery query, Sites sites, PlacementOptions options) {
    BoundQuery inlined =
        query
            .withRoot(withRanks(query.root()))
            .map(SourceOnlyPlacer::withoutConstantRows)
            .map(FilterPusher::push)
            .map(ColumnPruner::prune);
    BoundQuery pushed = SourceCallPusher.push(inlined, sites::running);
    Placement placed = new QueryPlacer(sites, options).place(pushed, pushed);
    if (leftOver(placed).isPresent()) {
      PlacementOptions most =
          new PlacementOptions(JoinGrouping::connected, true, false, false, false, false, true);
      placed = new QueryPlacer(sites, most).place(pushed, pushed);
    }
    Optional<String> work = leftOver(placed);
    if (work.isPresent()) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Only its source knows %s, and this query needs it where that source cannot compute it."
                  .formatted(work.get()))
          .withHint(
              "Use it in a sub-query that reads only that source, or cast the values to text.");
    }
    return placed;
  }

  private static Optional<String> leftOver(Placement placed) {
    return SourceOnlyWork.in(placed.query().operators());
  }

  /** The final ORDER BY is always local, so the source numbers the rows in its order. */
  private static RelNode withRanks(RelNode root) {
    if (root instanceof Project) {
      return Rel.mapInputs(root, SourceOnlyPlacer::withRanks);
    }
    if (!(root instanceof Sort sort)) {
      return root;
    }
    List<SortKey> keys = SortKey.of(sort.getCollation());
    RelNode rows = sort.fetch == null && sort.offset == null ? sort.getInput() : sort;
    List<Window.Over> ranks = new ArrayList<>();
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : keys) {
      if (CalciteTypes.of(rows, key.column()).kind() == Kind.OPAQUE) {
        order.add(new SortKey(Rel.width(rows) + ranks.size(), false, false));
        ranks.add(new Window.Over(Measure.of("dense_rank", rows), List.of(), List.of(key), null));
      } else {
        order.add(key);
      }
    }
    return ranks.isEmpty()
        ? root
        : Rel.prefix(Rel.sort(new Window(rows, ranks), order, 0, null), Rel.width(root));
  }

  /** In {@code FROM t, to_tsquery('a') q}, each use of {@code q} becomes the call itself. */
  private static RelNode withoutConstantRows(RelNode relation) {
    RelNode node = Rel.mapInputs(relation, SourceOnlyPlacer::withoutConstantRows);
    if (!(node instanceof Join join) || join.getJoinType() != JoinRelType.INNER) {
      return node;
    }
    for (int side = 0; side < 2; side++) {
      if (join.getInput(side) instanceof Project row
          && row.getInput() instanceof Leaf.Rows single
          && Rel.width(single) == 0
          && row.getProjects().stream().allMatch(Rex::callsSource)) {
        RelNode other = join.getInput(1 - side);
        List<RexNode> columns = Rex.columns(other);
        columns.addAll(side == 0 ? 0 : columns.size(), row.getProjects());
        return Rel.filter(Rel.project(other, columns), Rex.conjuncts(join.getCondition()));
      }
    }
    return node;
  }
}
