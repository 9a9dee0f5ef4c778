package io.accio.core.place;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.sql.Unwritable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A fetch that reads the same rows of one large table several times, and nothing else, as when it
 * compares rows with an aggregate of their group. A WITH query lets its source find them once.
 *
 * @param rows the WITH query, which waits for keys
 * @param query the fetch's query over it
 * @param mostShare of the table, above which the rows are too many for the source to keep
 */
public record RepeatedScan(RelNode rows, RelNode query, double mostShare) {
  private static final String NAME = "accio_rows";

  /** A filter right over some columns of a table. */
  private record Reading(Leaf.Scan scan, List<RexNode> columns, RexNode condition) {
    static Optional<Reading> of(RelNode operator) {
      if (!(operator instanceof Filter filter)) {
        return Optional.empty();
      }
      RelNode input = filter.getInput();
      List<RexNode> columns =
          input instanceof Project pick ? pick.getProjects() : Rex.columns(input);
      RelNode table = input instanceof Project pick ? pick.getInput() : input;
      return table instanceof Leaf.Scan scan
              && columns.stream().allMatch(RexInputRef.class::isInstance)
          ? Optional.of(
              new Reading(scan, columns, Rex.substitute(filter.getCondition(), columns::get)))
          : Optional.empty();
    }

    boolean repeats(Reading other) {
      return scan.table().equals(other.scan.table()) && condition.equals(other.condition);
    }
  }

  public static Optional<RepeatedScan> in(Fetch fetch) {
    List<RelNode> operators = Rel.descendants(fetch.query());
    List<Reading> readings = operators.stream().flatMap(each -> Reading.of(each).stream()).toList();
    if (readings.size() < 2
        || readings.size() < operators.stream().filter(Leaf.class::isInstance).count()
        || !readings.stream().allMatch(readings.get(0)::repeats)
        || operators.stream().anyMatch(Correlate.class::isInstance)
        || !fetch.shared().isEmpty()
        || !fetch.isRepeatable()) {
      return Optional.empty();
    }
    Reading first = readings.get(0);
    ImmutableBitSet used =
        Rex.columnsUsed(readings.stream().flatMap(each -> each.columns.stream()).toList());
    RelNode rows = Rel.pick(Rel.filter(first.scan, List.of(first.condition)), used.asList());
    double mostShare =
        fetch.source().config().partition().maxRowsPerPartition()
            / fetch.site().estimates().statistics(first.scan.table()).rows();
    RelNode query = over(fetch.query(), rows, used);
    return mostShare < 1 && StoredKeys.in(query).isEmpty()
        ? Optional.of(new RepeatedScan(rows, query, mostShare))
        : Optional.empty();
  }

  /** The statement, given the WITH query with its keys in it; empty if the source cannot run it. */
  public Optional<String> write(Site site, RelNode restricted) {
    try {
      return Optional.of(site.writer().write(query, Map.of(NAME, restricted)).sql());
    } catch (Unwritable e) {
      return Optional.empty();
    }
  }

  private static RelNode over(RelNode operator, RelNode rows, ImmutableBitSet used) {
    return Reading.of(operator)
        .map(
            reading ->
                Rel.project(
                    new Leaf.Named(rows.getCluster(), NAME, Types.of(rows)),
                    reading.columns.stream()
                        .map(column -> Rex.renumber(column, used::indexOf))
                        .toList()))
        .orElseGet(() -> Rel.mapInputs(operator, input -> over(input, rows, used)));
  }
}
