package io.accio.engine.segment;

import static java.util.stream.Collectors.joining;

import io.accio.engine.store.Epoch;
import io.accio.engine.store.StoreConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a replica's rows as segments. A segment is a sorted run of the replica's one table, whose
 * rows carry its number, and a row of bounds in another table. It can lose rows but never gains
 * any, and no number is used twice, so a filter that once could skip it always can. Only the
 * store's writer uses this.
 */
public final class Segments {
  /** The column that holds a row's segment. */
  public static final String COLUMN = "segment";

  /**
   * Holds, unsorted and with no bounds, the single rows that have come since the last compaction.
   */
  public static final long RECENT = 0;

  public static final long MOST_ROWS = 2_000_000;

  /** More partitions than this are too many, unless they are large. */
  public static final long MANY = 1000;

  public static final long LARGE_PARTITION = 100_000;

  private static final String SORTED = "accio_sorted";

  final String table;
  final String bounds;
  private long last = RECENT;

  public Segments(String table) {
    this.table = table;
    this.bounds = table + "_segments";
  }

  /** Takes up those that the store holds. */
  public void reopen(Epoch epoch) {
    last = epoch.sql().number("SELECT max(segment) FROM %s", bounds);
  }

  /** How many rows are recent, or have gone from a segment. */
  public long churn(Epoch epoch) {
    return epoch
        .sql()
        .number(
            "SELECT count(*) FILTER (segment = %d) * 2 - count(*) + (SELECT coalesce(sum(built), 0) FROM %s) FROM %s",
            RECENT, bounds, table);
  }

  /**
   * Makes the rows of a query the table's only ones.
   *
   * @return how many levels of partitions divide them; any finer ones only sort them
   */
  public int replace(Epoch epoch, Dimensions dimensions, String query) {
    long rows = sort(epoch, dimensions, query);
    int levels = dimensions.levels();
    while (levels > 0 && areTooMany(countPartitions(epoch, dimensions, levels), rows)) {
      levels--;
    }
    write(epoch, dimensions, levels, "CREATE OR REPLACE TABLE %s AS"::formatted);
    return levels;
  }

  /** Adds the rows of a query as new segments, and tells how many they are. */
  public long append(Epoch epoch, Dimensions dimensions, int levels, String query) {
    long rows = sort(epoch, dimensions, query);
    appendSorted(epoch, dimensions, levels);
    return rows;
  }

  /** Forgets those of which no row is left. */
  public void forgetEmpty(Epoch epoch) {
    epoch.sql().run("DELETE FROM %s WHERE segment NOT IN (SELECT segment FROM %s)", bounds, table);
  }

  public void drop(Epoch epoch) {
    epoch.sql().run("DROP TABLE IF EXISTS %s", bounds);
  }

  static boolean areTooMany(long partitions, long rows) {
    return partitions > Math.max(MANY, rows / LARGE_PARTITION);
  }

  /** Sorts rows into a table of their own, from which {@link #appendSorted} takes them. */
  long sort(Epoch epoch, Dimensions dimensions, String query) {
    return epoch
        .sql()
        .run(
            "CREATE TEMPORARY TABLE %s AS FROM (%s) %s",
            SORTED, dimensions.withPartitions("(" + query + ")"), dimensions.orderClause());
  }

  /** A new partition key may turn out too fine only now; the next compaction then starts over. */
  void appendSorted(Epoch epoch, Dimensions dimensions, int levels) {
    boolean tooFine =
        levels > 0 && areTooMany(countPartitions(epoch, dimensions, levels), sortedRows(epoch));
    write(epoch, dimensions, tooFine ? 0 : levels, "INSERT INTO %s"::formatted);
  }

  private static long sortedRows(Epoch epoch) {
    return epoch.sql().number("SELECT count(*) FROM %s", SORTED);
  }

  private static long countPartitions(Epoch epoch, Dimensions dimensions, int levels) {
    return epoch
        .sql()
        .number(
            "SELECT count(*) FROM (SELECT DISTINCT %s FROM %s)",
            dimensions.firstLevels(levels), SORTED);
  }

  private void write(Epoch epoch, Dimensions dimensions, int levels, UnaryOperator<String> into) {
    List<Long> starts = starts(epoch, dimensions, levels);
    String segment = "(%s)::BIGINT AS %s".formatted(number(starts, 0, starts.size()), COLUMN);
    last += starts.size();
    String boundsOfEach =
        IntStream.range(0, dimensions.bounded().size())
            .mapToObj(place -> Bounds.select(place, dimensions.name(place)))
            .collect(joining());
    StoreConnection sql = epoch.sql();
    sql.run(
        "%s SELECT %s, %s FROM %s", into.apply(table), dimensions.storedColumns(), segment, SORTED);
    sql.run(
        "%s SELECT %s, count(*) AS built%s FROM %s GROUP BY 1",
        into.apply(bounds), segment, boundsOfEach, SORTED);
    sql.run("DROP TABLE %s", SORTED);
  }

  /** The sorted row with which each segment begins: a partition is cut into equal parts. */
  private static List<Long> starts(Epoch epoch, Dimensions dimensions, int levels) {
    List<Long> starts = new ArrayList<>();
    for (List<@Nullable String> partition :
        epoch
            .sql()
            .rows(
                "SELECT min(rowid), count(*) FROM %s GROUP BY %s HAVING count(*) > 0 ORDER BY 1",
                SORTED, dimensions.firstLevels(levels))) {
      long first = Long.parseLong(Objects.requireNonNull(partition.get(0)));
      long rows = Long.parseLong(Objects.requireNonNull(partition.get(1)));
      long parts = (rows + MOST_ROWS - 1) / MOST_ROWS;
      LongStream.range(0, parts).forEach(part -> starts.add(first + part * rows / parts));
    }
    return starts;
  }

  /** A binary search for a sorted row's segment. A join or a window would not keep the order. */
  private String number(List<Long> starts, int from, int to) {
    int middle = (from + to) >>> 1;
    return to - from <= 1
        ? Long.toString(last + 1 + from)
        : "CASE WHEN rowid < %s THEN %s ELSE %s END"
            .formatted(
                starts.get(middle), number(starts, from, middle), number(starts, middle, to));
  }
}
