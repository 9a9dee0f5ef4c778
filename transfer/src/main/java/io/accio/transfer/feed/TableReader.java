package io.accio.transfer.feed;

import static java.util.Objects.requireNonNull;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.cost.Estimates;
import io.accio.partition.Partitioners;
import io.accio.partition.Split;
import io.accio.source.Source;
import io.accio.sql.SqlWriter;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Fetch;
import io.accio.transfer.ReadColumn;
import io.accio.transfer.Readers;
import io.accio.transfer.Transfer;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * Reads whole tables as queries do: in parallel, and in one snapshot of each source.
 *
 * @param threads must start every task without waiting for another to end
 */
public record TableReader(
    Readers readers, Estimates estimates, BufferAllocator allocator, Executor threads) {

  /** The fetch of some columns of every row, split if the table is large. */
  public Fetch fetch(
      Source source, Table table, List<String> columns, Fetch.Destination destination) {
    return fetch(source, table, columns, List.of(), destination);
  }

  /** Likewise, of the rows that meet some conditions which the source can test. */
  public Fetch fetch(
      Source source,
      Table table,
      List<String> columns,
      List<RexNode> conditions,
      Fetch.Destination destination) {
    return fetch(source, table, table, columns, conditions, destination);
  }

  /**
   * Likewise, where some of the columns may be invisible.
   *
   * @param visible the table as queries see it, which it must still be in the snapshot
   */
  public Fetch fetch(
      Source source,
      Table visible,
      Table table,
      List<String> columns,
      List<RexNode> conditions,
      Fetch.Destination destination) {
    Table wide = table.withParts();
    List<Integer> positions = columns.stream().map(name -> position(wide, name)).toList();
    Leaf.Scan scan = new Leaf.Scan(Rel.newCluster(), wide);
    List<String> whole = List.of(select(source, Rel.filter(scan, conditions), positions));
    boolean few =
        !conditions.isEmpty()
            && estimates
                .explain(source, whole.get(0))
                .filter(kept -> kept.rows() <= source.config().partition().maxRowsPerPartition())
                .isPresent();
    Optional<Split> split =
        few
            ? Optional.empty()
            : Partitioners.of(source)
                .split(source, table.declared(), estimates.statistics(table.declared()));
    List<String> parts =
        split.stream()
            .map(Split::predicates)
            .flatMap(List::stream)
            .map(part -> select(source, Rel.filter(scan.restrictedTo(part), conditions), positions))
            .toList();
    return new Fetch(
        table.toString(),
        source.name(),
        List.of(visible),
        readColumns(wide, positions),
        !parts.isEmpty(),
        List.of(),
        shared -> shared && !parts.isEmpty() ? parts : whole,
        destination,
        null,
        table.computed().stream()
            .flatMap(column -> requireNonNull(column.computation()).routines().stream())
            .toList());
  }

  /**
   * Waits until every destination has all its rows, or throws the first failure.
   *
   * @param stop a cancellation that serves this read alone
   */
  public void read(List<Fetch> fetches, Cancellation stop) {
    // A transfer tells its fetches apart by name, and a table may have several copies.
    List<Fetch> numbered =
        IntStream.range(0, fetches.size())
            .mapToObj(i -> fetches.get(i).named(fetches.get(i).name() + " #" + i))
            .toList();
    try (Transfer transfer = new Transfer(numbered, readers, allocator, stop, threads)) {
      transfer.await();
    }
  }

  static int position(Table table, String column) {
    int position = table.columns().stream().map(Column::name).toList().indexOf(column);
    if (position < 0) {
      throw new AccioException(
          ErrorCode.UNKNOWN_COLUMN, "%s no longer has the column %s.".formatted(table, column));
    }
    return position;
  }

  private static List<ReadColumn> readColumns(Table table, List<Integer> positions) {
    if (positions.isEmpty()) {
      // The statement then selects a 1 for each row.
      return List.of(new ReadColumn(SqlType.BIGINT, "a row of " + table));
    }
    return positions.stream()
        .map(table.columns()::get)
        .map(column -> new ReadColumn(column.type(), table + "." + column.name()))
        .toList();
  }

  private static String select(Source source, RelNode rows, List<Integer> positions) {
    return new SqlWriter(source.syntax()).write(Rel.pick(rows, positions), Map.of()).sql();
  }
}
