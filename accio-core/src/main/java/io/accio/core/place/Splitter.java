package io.accio.core.place;

import com.google.common.collect.Lists;
import io.accio.algebra.Leaf;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.config.PartitionConfig;
import io.accio.core.simplify.Hazards;
import io.accio.cost.TableStatistics;
import io.accio.source.Plugin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Divides a source's query into parts by dividing one of its tables or lists of keys. */
public final class Splitter {
  /** About how many rows a source scans in the time that it takes to send one. */
  private static final double SEND_TO_SCAN = 5;

  /** About how many rows a source sends in the time that it takes to look one key up. */
  private static final double LOOK_UP_TO_SEND = 10;

  private Splitter() {}

  /**
   * An operator whose rows each make their own share of the result, and the inputs that lead to it.
   */
  private record Driver(RelNode operator, List<Integer> path) {}

  /** The parts of a query of about so many rows; none if it is small or cannot be divided. */
  public static List<RelNode> parts(Site site, RelNode query, double rows) {
    if (Fetch.isNative(query)) {
      return List.of();
    }
    List<Driver> drivers = new ArrayList<>();
    collect(query, List.of(), drivers);
    List<RelNode> byKeys = byKeys(site, query, drivers);
    return byKeys.isEmpty() ? byTable(site, query, rows, drivers) : byKeys;
  }

  /** A source looks a list of keys up in an index on one core, so a long list is dealt out. */
  private static List<RelNode> byKeys(Site site, RelNode query, List<Driver> drivers) {
    PartitionConfig limits = site.source().config().partition();
    int parts = Math.min(limits.maxParallelism(), limits.maxPartitions());
    for (Driver driver : drivers) {
      List<RexNode> conditions =
          driver.operator instanceof Filter filter
              ? Rex.conjuncts(filter.getCondition())
              : List.of();
      for (RexNode condition : conditions) {
        List<RexNode> keys = keys(condition);
        if (parts > 1
            && !keys.isEmpty()
            && keys.size() * LOOK_UP_TO_SEND >= limits.maxRowsPerPartition()
            && Rex.operands(condition).get(0) instanceof RexInputRef column
            && Types.of(column).kind().isInteger()
            && keys.stream().allMatch(key -> Types.of(key).kind().isInteger())
            && Origins.leadsPrimaryKey(driver.operator, column.getIndex())
            && !site.partitioner().name().equals(Plugin.DEFAULT)) {
          List<RexNode> distinct =
              List.copyOf(
                  keys.stream()
                      .collect(
                          Collectors.toMap(
                              Rex::text, key -> key, (one, other) -> one, LinkedHashMap::new))
                      .values());
          return Lists.partition(distinct, (distinct.size() + parts - 1) / parts).stream()
              .map(
                  share ->
                      conditions.stream()
                          .map(each -> each.equals(condition) ? Rex.inList(column, share) : each)
                          .toList())
              .map(
                  narrowed ->
                      replace(
                          query, driver.path, Rel.filter(driver.operator.getInput(0), narrowed)))
              .toList();
        }
      }
    }
    return List.of();
  }

  private static List<RelNode> byTable(
      Site site, RelNode query, double rows, List<Driver> drivers) {
    PartitionConfig limits = site.source().config().partition();
    Optional<Driver> largest =
        drivers.stream()
            .filter(driver -> driver.operator instanceof Leaf.Scan)
            .max(
                Comparator.comparingDouble(
                    driver ->
                        site.estimates().statistics(((Leaf.Scan) driver.operator).table()).rows()));
    // The source's own workers share a scan better than we can, unless its output is the
    // bottleneck.
    if (largest.isEmpty() || rows < limits.maxRowsPerPartition()) {
      return List.of();
    }
    Leaf.Scan scan = (Leaf.Scan) largest.get().operator;
    TableStatistics statistics = site.estimates().statistics(scan.table());
    // Each part repeats the other sides of a join, and is sent all of the keys.
    boolean repeatsWork =
        Rel.descendants(query).stream().anyMatch(Join.class::isInstance)
            || Rel.anyExpression(query, part -> keys(part).size() > 1000);
    boolean mostlyOutput =
        rows >= statistics.rows() / SEND_TO_SCAN
            || rows >= SEND_TO_SCAN * limits.maxRowsPerPartition();
    if (repeatsWork && !mostlyOutput) {
      return List.of();
    }
    double rounds =
        repeatsWork ? 1 : Math.ceil(rows / limits.maxRowsPerPartition() / limits.maxParallelism());
    double parts = Math.max(2, rounds * limits.maxParallelism());
    TableStatistics sized =
        new TableStatistics(
            parts * limits.maxRowsPerPartition(), statistics.pages(), statistics.columns());
    return site.partitioner().split(site.source(), scan.table(), sized).stream()
        .flatMap(split -> split.predicates().stream())
        .map(predicate -> replace(query, largest.get().path, scan.restrictedTo(predicate)))
        .toList();
  }

  private static List<RexNode> keys(RexNode condition) {
    return Operator.of(condition, Operator.InList.class)
        .map(Operator.InList::constants)
        .orElse(List.of());
  }

  private static void collect(RelNode relation, List<Integer> path, List<Driver> drivers) {
    drivers.add(new Driver(relation, path));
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
