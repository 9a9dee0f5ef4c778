package io.accio.core.match;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.SortKey;
import io.accio.core.bind.BoundQuery;
import io.accio.core.simplify.ColumnPruner;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

/** Puts views in the place of the largest parts of a query that they can answer. */
public final class ViewMatcher {
  private final List<StoredView> views;

  private ViewMatcher(List<StoredView> views) {
    this.views = views;
  }

  /** Of two views that can answer one part, the smaller does. */
  public static BoundQuery overViews(BoundQuery query, List<StoredView> views) {
    List<StoredView> likely =
        views.stream()
            .filter(view -> view.mayServe(query))
            .sorted(Comparator.comparingLong(view -> view.table().estimatedRows()))
            .toList();
    return likely.isEmpty()
        ? query
        : query.map(new ViewMatcher(likely)::replace).map(ColumnPruner::prune).withoutUnread();
  }

  private RelNode replace(RelNode relation) {
    // The order of a query's answer is that of the sort beneath its last choice of columns.
    boolean ordered = relation instanceof Project project && project.getInput() instanceof Sort;
    Optional<RelNode> answer =
        ordered || !readsSource(relation)
            ? Optional.empty()
            : views.stream().flatMap(view -> view.answer(relation).stream()).findFirst();
    if (answer.isEmpty()) {
      return Rel.mapInputs(relation, this::replace);
    }
    RelNode rows = replaceBeneath(answer.get());
    return relation instanceof Sort sort
        ? Rel.sort(rows, SortKey.of(sort.getCollation()), 0, null)
        : rows;
  }

  /** The query's other tables may have views of their own. */
  private RelNode replaceBeneath(RelNode answer) {
    if (answer instanceof Join join) {
      return Rel.withInputs(
          join, List.of(replaceBeneath(join.getLeft()), replace(join.getRight())));
    }
    return Rel.mapInputs(answer, this::replaceBeneath);
  }

  private static boolean readsSource(RelNode relation) {
    return Rel.descendants(relation).stream()
        .anyMatch(each -> each instanceof Leaf.Scan || each instanceof Leaf.Named);
  }
}
