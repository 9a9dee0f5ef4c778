package io.accio.engine.replica;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.engine.delta.Tables;
import io.accio.engine.store.Epoch;
import io.accio.engine.store.Field;
import io.accio.engine.store.Health;
import io.accio.engine.store.StagedRows;
import io.accio.engine.store.StoredTable;
import io.accio.transfer.feed.FollowedTable;
import io.accio.types.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of every row of a source's table. It is sorted by the table's key, so that DuckDB
 * finds a key's rows by the bounds of its row groups, with no index.
 */
public final class Replica extends StoredTable {
  /** Fewer rows than this cost too little to scan to be worth sorting. */
  private static final long FEW_ROWS = 250_000;

  /** How many rows DuckDB keeps one pair of bounds for. */
  private static final int ROW_GROUP = 122_880;

  /** With how many row groups the keys of one may overlap, on average. */
  private static final int FEW_OVERLAPS = 3;

  private static final String RESOLVED = "accio_resolved";

  private final SourceReplicas source;

  /** As the writer sees it, which others must not until the epoch has committed. */
  private ReplicaDefinition definition;

  private volatile ReplicaDefinition committed;
  private volatile @Nullable AccioException problem;
  private final AtomicLong unsorted = new AtomicLong();

  Replica(long id, ReplicaDefinition definition, SourceReplicas source) {
    super("replica", id);
    this.source = source;
    this.definition = definition;
    this.committed = definition;
  }

  public TableName name() {
    return committed.table();
  }

  @Override
  public List<Field> columns() {
    return definition.columns();
  }

  @Override
  public boolean isSound() {
    return definition.sound();
  }

  @Override
  public Health health() {
    return source.health(this);
  }

  public boolean isFollowed() {
    return committed.isFollowed();
  }

  /** For how long changes in the source may have gone unseen. */
  public Duration lag() {
    return isFollowed()
        ? source.lag()
        : Duration.ofMillis(Math.max(0, System.currentTimeMillis() - committed.readAt()));
  }

  /** How it is kept current, in sentences. */
  public String upkeep() {
    ReplicaDefinition now = committed;
    return switch (now.upkeep()) {
      case FOLLOWED -> "followed through the log.";
      case COMPARED, REFUSED -> "refreshed by comparison. " + now.why();
      case DEMOTED -> "compared again and again until it can be followed once more. " + now.why();
    };
  }

  ReplicaDefinition committed() {
    return committed;
  }

  /** Why the last attempt to load it failed, if it did. */
  @Nullable AccioException problem() {
    return problem;
  }

  void setProblem(@Nullable AccioException problem) {
    this.problem = problem;
  }

  void reopen(Epoch epoch) {
    adopt(epoch);
  }

  /** Replaces all its rows. With the same columns as before, only the differences are written. */
  void load(Epoch epoch, ReplicaDefinition next, StagedRows rows) {
    ReplicaDefinition previous = definition;
    define(epoch, next);
    String query = select(rows::column) + " FROM " + rows.table();
    if (next.columns().equals(previous.columns()) && next.key().equals(previous.key())) {
      loadDifferences(epoch, query);
    } else {
      rewrite(epoch, query);
      adopt(epoch);
      epoch.unsettle(this);
    }
    if (!previous.sound()) {
      epoch.touch(this, 0);
    }
    epoch.afterCommit(() -> problem = null);
  }

  /**
   * Applies a batch of {@linkplain io.accio.transfer.feed.FeedListener#change changes}.
   *
   * @param keepsValues whether any of its rows takes values from the row that it replaces
   */
  void apply(Epoch epoch, StagedRows batch, boolean keepsValues) {
    int width = definition.columns().size();
    String from = batch.table();
    if (keepsValues) {
      resolve(epoch, batch);
      from = RESOLVED;
    }
    List<String> names = Field.names(definition.columns());
    delete(epoch, from, sameKey(i -> batch.column(names.indexOf(definition.key().get(i)))));
    String rows =
        "%s FROM %s WHERE NOT %s".formatted(select(batch::column), from, batch.column(width));
    appended(epoch, insert(epoch, rows));
  }

  void truncate(Epoch epoch) {
    delete(epoch, "(SELECT 1)", "true");
  }

  /** Notes that it will miss changes, and needs loading again. */
  void lose(Epoch epoch) {
    if (definition.sound()) {
      define(epoch, definition.unsound());
      epoch.touch(this, 0);
    }
  }

  /** Whether the changes of a followed table in this form apply to it, as the writer sees it. */
  boolean takesChangesOf(FollowedTable form) {
    return definition.follows(form);
  }

  /** How many times its size has been appended since it was sorted; 0 if that does not matter. */
  double disorder() {
    long appended = unsorted.get();
    return appended < FEW_ROWS || committed.key().isEmpty() ? 0 : (double) appended / (rows() + 1);
  }

  /**
   * Sorts it again, unless its rows have come in runs of keys, which prune as well as sorted ones.
   */
  void sort(Epoch epoch) {
    long overlaps =
        epoch
            .sql()
            .number(
                """
                WITH bounds AS (
                  SELECT min(%1$s) AS low, max(%1$s) AS high FROM %2$s GROUP BY rowid // %3$d)
                SELECT count(*) // (SELECT count(*) FROM bounds)
                FROM bounds a JOIN bounds b ON a.low < b.high AND b.low < a.high
                """,
                stored(definition.key().get(0)), table, ROW_GROUP);
    if (overlaps > FEW_OVERLAPS) {
      rewrite(epoch, "FROM " + table);
    }
    epoch.afterCommit(() -> unsorted.set(0));
  }

  private void define(Epoch epoch, ReplicaDefinition next) {
    ReplicaDefinition previous = definition;
    epoch.onRollback(() -> definition = previous);
    definition = next;
    epoch.ledger().define(id(), next);
    epoch.afterCommit(() -> committed = next);
  }

  private void rewrite(Epoch epoch, String query) {
    List<String> key = stored(definition.key());
    String order = key.isEmpty() ? "" : " ORDER BY " + String.join(", ", key);
    epoch.sql().run("CREATE OR REPLACE TABLE %s AS %s%s", table, query, order);
    epoch.afterCommit(() -> unsorted.set(0));
  }

  /** Rows may repeat, so every copy of a row that differs goes, and the new copies come. */
  private void loadDifferences(Epoch epoch, String query) {
    List<String> columns = stored(Field.names(definition.columns()));
    long differences =
        epoch
            .sql()
            .run(
                """
                CREATE TEMPORARY TABLE accio_differences AS
                SELECT %s, sum(weight)::BIGINT AS %s
                FROM (SELECT *, -1 AS weight FROM %s UNION ALL SELECT *, 1 FROM (%s)) AS t
                GROUP BY %s HAVING sum(weight) <> 0
                """,
                each(i -> "any_value(%1$s) AS %1$s".formatted(columns.get(i)), ", "),
                Tables.WEIGHT,
                table,
                query,
                each(i -> exactly("t", i), ", "));
    if (differences > 0) {
      epoch.sql().run("INSERT INTO %s FROM accio_differences", changes);
      long growth = epoch.sql().number("SELECT sum(%s) FROM accio_differences", Tables.WEIGHT);
      changed(epoch, differences, growth);
      if (differences > rows() / 4) {
        rewrite(epoch, query);
      } else {
        String same =
            each(i -> exactly("t", i) + " IS NOT DISTINCT FROM " + exactly("s", i), " AND ");
        epoch.sql().run("DELETE FROM %s AS t USING accio_differences AS s WHERE %s", table, same);
        long copies =
            epoch
                .sql()
                .run(
                    "INSERT INTO %s FROM (%s) AS t SEMI JOIN accio_differences AS s ON %s",
                    table, query, same);
        appended(epoch, copies);
      }
    }
    epoch.sql().run("DROP TABLE accio_differences");
  }

  /** Fills in the values that the log left out, before the rows that hold them are deleted. */
  private void resolve(Epoch epoch, StagedRows batch) {
    int width = definition.columns().size();
    String kept = batch.column(width + 1);
    epoch
        .sql()
        .run(
            "CREATE OR REPLACE TEMPORARY TABLE %s AS SELECT %s, s.%s FROM %s AS s LEFT JOIN %s AS t ON %s",
            RESOLVED,
            each(
                i ->
                    "CASE WHEN s.%s[%s] = '1' THEN t.%s ELSE s.%4$s END AS %4$s"
                        .formatted(kept, i + 1, column(i), batch.column(i)),
                ", "),
            batch.column(width),
            batch.table(),
            table,
            sameKey(i -> batch.column(width + 2 + i)));
  }

  private void appended(Epoch epoch, long count) {
    epoch.afterCommit(() -> unsorted.addAndGet(count));
  }

  private String sameKey(IntFunction<String> other) {
    List<String> key = stored(definition.key());
    return IntStream.range(0, key.size())
        .mapToObj(i -> "t.%s = s.%s".formatted(key.get(i), other.apply(i)))
        .collect(joining(" AND "));
  }

  /** DuckDB takes -0 for 0 and a day for 24 hours, but they are not shown alike. */
  private String exactly(String alias, int position) {
    Kind kind = definition.columns().get(position).type().kind();
    return alias
        + "."
        + column(position)
        + (kind.isFloat() || kind == Kind.INTERVAL ? "::VARCHAR" : "");
  }

  private String select(IntFunction<String> value) {
    return "SELECT " + each(i -> value.apply(i) + " AS " + column(i), ", ");
  }

  private String column(int position) {
    return stored(definition.columns().get(position).name());
  }

  private String each(IntFunction<String> text, String separator) {
    return IntStream.range(0, definition.columns().size())
        .mapToObj(text)
        .collect(joining(separator));
  }
}
