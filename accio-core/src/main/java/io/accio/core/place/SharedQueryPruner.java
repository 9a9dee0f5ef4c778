package io.accio.core.place;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Correlations;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.site.ColumnLineage;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.core.simplify.FilterPusher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Narrows each WITH query that is read more than once to the rows and columns that some reader
 * wants. Every reader keeps its own filter.
 */
public final class SharedQueryPruner {
  /**
   * One place that reads a shared query.
   *
   * @param conditions over the shared query's columns
   */
  private record Reader(ImmutableBitSet columns, List<RexNode> conditions) {}

  private SharedQueryPruner() {}

  /** Takes a query whose filters have been pushed down, and whose columns pruned. */
  public static BoundQuery prune(BoundQuery query) {
    BoundQuery pruned = query;
    // What a later one no longer reads, an earlier one need not give.
    for (String name : Lists.reverse(List.copyOf(query.shared().keySet()))) {
      pruned = prune(pruned, name);
    }
    return pruned;
  }

  private static BoundQuery prune(BoundQuery query, String name) {
    List<Reader> readers = new ArrayList<>();
    query.shared().values().forEach(each -> findReaders(each, name, List.of(), readers));
    findReaders(query.root(), name, List.of(), readers);
    RelNode definition = requireNonNull(query.shared().get(name));
    ImmutableBitSet used = ImmutableBitSet.union(readers.stream().map(Reader::columns).toList());
    // A stored result needs a column.
    ImmutableBitSet kept =
        used.isEmpty() ? ImmutableBitSet.range(Math.min(1, Rel.width(definition))) : used;
    List<RexNode> filters =
        used.asList().stream()
            .filter(column -> !ColumnLineage.canFail(definition, column))
            .flatMap(column -> wantedOf(column, readers).stream())
            .toList();
    if (filters.isEmpty() && kept.cardinality() == Rel.width(definition)) {
      return query;
    }
    RelNode narrow = ColumnPruner.keep(FilterPusher.push(Rel.filter(definition, filters)), kept);
    Map<String, RelNode> shared = new LinkedHashMap<>(query.shared());
    shared.put(name, narrow);
    return new BoundQuery(
            query.root(), shared, query.columnNames(), query.parameterTypes(), query.readsClock())
        .map(relation -> ColumnPruner.prune(reading(relation, name, narrow, kept)));
  }

  private static void findReaders(
      RelNode relation, String name, List<RexNode> conditions, List<Reader> found) {
    if (isNamed(relation, name)) {
      found.add(new Reader(ImmutableBitSet.range(Rel.width(relation)), conditions));
    } else if (relation instanceof Project project && isNamed(project.getInput(), name)) {
      found.add(
          new Reader(
              Rex.columnsUsed(project.getProjects()),
              conditions.stream()
                  .map(condition -> Rex.substitute(condition, project.getProjects()::get))
                  .toList()));
    } else {
      List<RexNode> above =
          relation instanceof Filter filter ? Rex.conjuncts(filter.getCondition()) : List.of();
      relation.getInputs().forEach(input -> findReaders(input, name, above, found));
    }
  }

  /** Column by column, as a test of a grouping key can go below an aggregate where others stay. */
  private static Optional<RexNode> wantedOf(int column, List<Reader> readers) {
    List<RexNode> alternatives =
        readers.stream()
            .map(reader -> reader.conditions.stream().filter(each -> tests(each, column)).toList())
            .map(Rex::and)
            .distinct()
            .toList();
    return alternatives.contains(Rex.TRUE) ? Optional.empty() : Optional.of(Rex.or(alternatives));
  }

  private static boolean tests(RexNode condition, int column) {
    return Rex.columnsUsed(condition).equals(ImmutableBitSet.of(column))
        && RexUtil.isDeterministic(condition)
        && !ExpressionSafety.canFail(condition)
        && !Correlations.isCorrelated(condition);
  }

  /**
   * With the narrower query in the place of each reading, and NULL for the columns that it lacks.
   */
  private static RelNode reading(
      RelNode relation, String name, RelNode narrow, ImmutableBitSet kept) {
    if (!isNamed(relation, name)) {
      return Rel.mapInputs(relation, input -> reading(input, name, narrow, kept));
    }
    return Rel.project(
        new Leaf.Named(narrow.getCluster(), name, CalciteTypes.of(narrow)),
        IntStream.range(0, Rel.width(relation))
            .mapToObj(
                column ->
                    kept.get(column)
                        ? Rex.column(narrow, kept.indexOf(column))
                        : Rex.constant(CalciteTypes.of(relation, column), null))
            .toList());
  }

  private static boolean isNamed(RelNode relation, String name) {
    return relation instanceof Leaf.Named named && named.name().equals(name);
  }
}
