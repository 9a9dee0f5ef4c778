package io.accio.core.place;

import io.accio.algebra.Leaf;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.catalog.Table;
import io.accio.config.PartitionConfig;
import io.accio.core.simplify.Hazards;
import io.accio.cost.TableStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;

/** Divides a source's query into parts by dividing one of its tables. */
public final class Splitter {
  /** About how many rows a source scans in the time that it takes to send one. */
  private static final double OUTPUT_TO_SCAN = 5;

  private Splitter() {}

  /** A table whose rows each make their own share of the result, and the inputs that lead to it. */
  private record Driver(Leaf.Scan scan, List<Integer> path) {}

  /** The parts of a query of about so many rows; none if it is small or cannot be divided. */
  public static List<RelNode> parts(Site site, RelNode query, double rows) {
    PartitionConfig limits = site.source().config().partition();
    if (rows < limits.maxRowsPerPartition()) {
      // The source's own workers share a scan better than we can, unless its output is the bottleneck.
      return List.of();
    }
    List<Driver> drivers = new ArrayList<>();
    collect(query, List.of(), drivers);
    Optional<Driver> largest = drivers.stream().max(Comparator.comparingDouble(driver -> site.estimates().statistics(driver.scan.table()).rows()));
    if (largest.isEmpty()) {
      return List.of();
    }
    Table table = largest.get().scan.table();
    TableStatistics statistics = site.estimates().statistics(table);
    // Each part repeats the other sides of a join, and is sent all of the keys.
    boolean repeatsWork = Rel.descendants(query).stream().anyMatch(node -> node instanceof Join)
        || Rel.anyExpression(query, part -> Operator.of(part, Operator.InList.class).filter(list -> list.constants().size() > 1000).isPresent());
    boolean mostlyOutput = rows >= statistics.rows() / OUTPUT_TO_SCAN || rows >= OUTPUT_TO_SCAN * limits.maxRowsPerPartition();
    if (repeatsWork && !mostlyOutput) {
      return List.of();
    }
    double parts = repeatsWork ? Math.max(2, limits.maxParallelism()) : Math.ceil(rows / limits.maxRowsPerPartition() / limits.maxParallelism()) * limits.maxParallelism();
    TableStatistics sized = new TableStatistics(Math.max(2, parts) * limits.maxRowsPerPartition(), statistics.pages(), statistics.columns());
    return site.partitioner().split(site.source(), table, sized).stream()
        .flatMap(split -> split.predicates().stream())
        .map(predicate -> replace(query, largest.get().path, largest.get().scan.restrictedTo(predicate)))
        .toList();
  }

  private static void collect(RelNode relation, List<Integer> path, List<Driver> drivers) {
    if (relation instanceof Leaf.Scan scan && !Fetch.isNative(scan)) {
      drivers.add(new Driver(scan, path));
    }
    int inputs = relation instanceof Project || relation instanceof Filter ? 1 : 0;
    if (relation instanceof Join join && !join.getJoinType().generatesNullsOnLeft()) {
      // Every part must find the same rows on the other side.
      boolean inner = join.getJoinType() == JoinRelType.INNER;
      if (inner && Hazards.isRepeatable(join.getLeft())) {
        collect(join.getRight(), append(path, 1), drivers);
      }
      inputs = Hazards.isRepeatable(join.getRight()) ? 1 : 0;
    }
    if (inputs == 1) {
      collect(relation.getInput(0), append(path, 0), drivers);
    }
  }

  private static RelNode replace(RelNode relation, List<Integer> path, RelNode part) {
    if (path.isEmpty()) {
      return part;
    }
    List<RelNode> inputs = new ArrayList<>(relation.getInputs());
    inputs.set(path.get(0), replace(inputs.get(path.get(0)), path.subList(1, path.size()), part));
    return Rel.withInputs(relation, inputs);
  }

  private static List<Integer> append(List<Integer> path, int input) {
    return Stream.concat(path.stream(), Stream.of(input)).toList();
  }
}
