package io.accio.core.simplify;

import io.accio.algebra.Correlations;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.algebra.Window;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Drops every column that nothing uses, and with it the work of computing it. */
public final class ColumnPruner {
  private ColumnPruner() {}

  public static RelNode prune(RelNode relation) {
    return keep(relation, ImmutableBitSet.range(Rel.width(relation)));
  }

  /** The relation with exactly these of its columns, in their order. */
  public static RelNode keep(RelNode relation, ImmutableBitSet wanted) {
    if (relation instanceof Project project) {
      List<RexNode> columns = wanted.asList().stream().map(project.getProjects()::get).toList();
      ImmutableBitSet used = Rex.columnsUsed(columns);
      return Rel.project(
          keep(project.getInput(), used),
          columns.stream().map(column -> Rex.renumber(column, used::indexOf)).toList());
    } else if (relation instanceof Filter filter) {
      ImmutableBitSet used = wanted.union(Rex.columnsUsed(filter.getCondition()));
      return pick(
          Rel.filter(
              keep(filter.getInput(), used),
              List.of(Rex.renumber(filter.getCondition(), used::indexOf))),
          used,
          wanted);
    } else if (relation instanceof Join join) {
      return join(join, wanted);
    } else if (relation instanceof Correlate correlate) {
      return correlate(correlate, wanted);
    } else if (relation instanceof Aggregate aggregate) {
      return aggregate(aggregate, wanted);
    } else if (relation instanceof Window window) {
      return window(window, wanted);
    } else if (relation instanceof Sort sort) {
      List<SortKey> keys = SortKey.of(sort.getCollation());
      ImmutableBitSet used =
          wanted.union(ImmutableBitSet.of(keys.stream().map(SortKey::column).toList()));
      return pick(
          Rel.sort(
              keep(sort.getInput(), used),
              SortKey.renumber(keys, used::indexOf),
              Rel.offset(sort),
              Rel.limit(sort)),
          used,
          wanted);
    } else if (relation instanceof Union union) {
      return Rel.unionAll(union.getInputs().stream().map(branch -> keep(branch, wanted)).toList());
    }
    return Rel.pick(Rel.mapInputs(relation, ColumnPruner::prune), wanted.asList());
  }

  private static RelNode join(Join join, ImmutableBitSet wanted) {
    int width = Rel.width(join.getLeft());
    ImmutableBitSet used = wanted.union(Rex.columnsUsed(join.getCondition()));
    List<RexNode> conditions = Rex.conjuncts(Rex.renumber(join.getCondition(), used::indexOf));
    return pick(
        Rel.join(
            keep(join.getLeft(), below(used, width)),
            keep(join.getRight(), from(used, width)),
            join.getJoinType(),
            conditions),
        used,
        wanted);
  }

  private static RelNode correlate(Correlate correlate, ImmutableBitSet wanted) {
    int width = Rel.width(correlate.getLeft());
    CorrelationId correlation = correlate.getCorrelationId();
    RelNode right = keep(correlate.getRight(), from(wanted, width));
    ImmutableBitSet used = wanted.union(Correlations.columnsUsed(right, correlation));
    RelNode left = keep(correlate.getLeft(), below(used, width));
    return pick(
        Rel.lateral(
            left,
            Correlations.renumber(right, correlation, used::indexOf),
            correlation,
            correlate.getJoinType()),
        used,
        wanted);
  }

  private static RelNode aggregate(Aggregate aggregate, ImmutableBitSet wanted) {
    int keys = aggregate.getGroupCount();
    List<Measure> measures =
        from(wanted, keys).asList().stream().map(Measure.of(aggregate)::get).toList();
    ImmutableBitSet.Builder read = aggregate.getGroupSet().rebuild();
    measures.forEach(measure -> read.addAll(measure.columnsUsed()));
    ImmutableBitSet used = read.build();
    UnaryOperator<ImmutableBitSet> moved =
        set -> ImmutableBitSet.of(set.asList().stream().map(used::indexOf).toList());
    RelNode pruned =
        Rel.aggregate(
            keep(aggregate.getInput(), used),
            moved.apply(aggregate.getGroupSet()),
            aggregate.getGroupSets().stream().map(moved).toList(),
            measures.stream().map(measure -> measure.renumber(used::indexOf)).toList());
    return pick(pruned, wanted.union(ImmutableBitSet.range(keys)), wanted);
  }

  private static RelNode window(Window window, ImmutableBitSet wanted) {
    int width = Rel.width(window.getInput());
    List<Window.Over> functions =
        from(wanted, width).asList().stream().map(window.functions()::get).toList();
    if (functions.isEmpty()) {
      return keep(window.getInput(), wanted);
    }
    ImmutableBitSet.Builder read = wanted.rebuild();
    functions.forEach(function -> read.addAll(function.columnsUsed()));
    ImmutableBitSet used = read.build();
    return pick(
        new Window(
            keep(window.getInput(), below(used, width)),
            functions.stream().map(over -> over.renumber(used::indexOf)).toList()),
        used,
        wanted);
  }

  /** Of a relation that has the columns in {@code present}, those in {@code wanted}. */
  private static RelNode pick(RelNode relation, ImmutableBitSet present, ImmutableBitSet wanted) {
    return Rel.pick(relation, wanted.asList().stream().map(present::indexOf).toList());
  }

  private static ImmutableBitSet below(ImmutableBitSet columns, int end) {
    return columns.intersect(ImmutableBitSet.range(end));
  }

  private static ImmutableBitSet from(ImmutableBitSet columns, int start) {
    return columns.except(ImmutableBitSet.range(start)).shift(-start);
  }
}
