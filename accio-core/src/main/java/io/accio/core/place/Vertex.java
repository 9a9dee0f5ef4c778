package io.accio.core.place;

import io.accio.algebra.Rel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * One input of a join graph.
 *
 * @param offset the graph's number for its first column
 * @param type INNER if it can join in any order. Otherwise it is the right side of a left, semi- or
 *     anti-join, and joins alone, by {@code on}, onto a set that holds {@code needs}.
 * @param signature the same whenever the same rows are asked for
 */
record Vertex(
    Placed placed, int offset, JoinRelType type, List<RexNode> on, long needs, long signature) {
  private static final double MANY_GROUPS = 100_000;

  /**
   * Whether it keeps those of very many groups that pass a test. No database can tell how many
   * will, so the joins that it is in are better planned once they have been counted.
   */
  boolean isLargeThreshold() {
    RelNode below = placed.rel() instanceof Project project ? project.getInput() : placed.rel();
    return below instanceof Filter filter
        && filter.getInput() instanceof Aggregate
        && size().unfiltered() >= MANY_GROUPS;
  }

  boolean isInner() {
    return type == JoinRelType.INNER;
  }

  Size size() {
    return placed.size();
  }

  int width() {
    return Rel.width(placed.rel());
  }
}
