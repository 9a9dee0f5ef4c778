package io.accio.store.replica;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.EventLog;
import io.accio.executor.MemoryEstimates;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.InvalidationCounter;
import io.accio.store.NamedColumn;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.store.StoredTable;
import io.accio.store.delta.DeltaTables;
import io.accio.store.replica.ReplicaDefinition.Upkeep;
import io.accio.store.segment.BoundLayout;
import io.accio.store.segment.RowSelection;
import io.accio.store.segment.SegmentLayout;
import io.accio.store.segment.SegmentWriter;
import io.accio.store.segment.Segmentation;
import io.accio.store.segment.SegmentedTable;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.FollowedTable;
import io.accio.types.SqlType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of every row of a source's table, in {@linkplain SegmentWriter segments}. Unless a
 * user has chosen another layout it is sorted by the table's key, so that DuckDB finds a key's rows
 * by the bounds of its row groups, with no index.
 */
public final class Replica extends StoredTable {
  private static final String RESOLVED = "accio_resolved";

  private final Store store;
  private final SourceReplicas source;
  private final SegmentedTable segments;

  /** As the writer sees it, which others must not until the epoch has committed. */
  private ReplicaDefinition definition;

  private volatile ReplicaDefinition committed;
  private volatile @Nullable DescribedTable origin;
  private volatile @Nullable AccioException problem;
  private volatile @Nullable StagedRows loading;
  private final InvalidationCounter invalidations = new InvalidationCounter();

  Replica(Store store, long id, ReplicaDefinition definition, SourceReplicas source) {
    super("replica", id);
    this.store = store;
    this.source = source;
    this.segments = new SegmentedTable(store, table);
    this.definition = definition;
    this.committed = definition;
    this.origin = definition.origin();
  }

  public TableName name() {
    return committed.table();
  }

  @Override
  public List<NamedColumn> columns() {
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

  /** For how long changes in the source may have gone unseen. A feed that is in touch sees all. */
  public Duration lag() {
    return isFollowed() ? source.lag() : age();
  }

  /** How long ago it is known to have held all that its source had committed. */
  public Duration age() {
    long currentAt = Math.max(committed.readAt(), isFollowed() ? source.currentAt() : 0);
    return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - currentAt));
  }

  /** How it is kept current, in sentences. */
  public String upkeep() {
    ReplicaDefinition now = committed;
    if (now.upkeep() == Upkeep.FOLLOWED) {
      return "followed through the log.";
    }
    return (isComparedUnasked() ? "compared again and again. " : "refreshed by comparison. ")
        + now.why();
  }

  /** Empty unless it holds some state of its table, and is not about to cease to. */
  public Optional<ReplicaVersion> copy() {
    return invalidations
        .watch()
        .flatMap(
            unchanged ->
                segments
                    .index()
                    .map(known -> new ReplicaVersion(this, committed, known, unchanged))
                    .filter(copy -> committed.sound()));
  }

  /** Whether its table was last seen in this schema, or with null in the default one. */
  public boolean isIn(@Nullable String schema) {
    DescribedTable seen = committed.origin();
    return seen != null && seen.isIn(schema);
  }

  /** Its table as it was when it was loaded, if it still holds some state of that table. */
  public Optional<Table> describedTable() {
    ReplicaDefinition held = committed;
    return Optional.ofNullable(held.origin())
        .filter(seen -> held.sound())
        .map(DescribedTable::table);
  }

  /** The rows that are on their way into it from a snapshot. */
  public Optional<StagedRows> loading() {
    return Optional.ofNullable(loading).filter(StagedRows::isOpen);
  }

  @Override
  public void drop(Epoch epoch) {
    invalidations.note(epoch);
    segments.drop(epoch);
    super.drop(epoch);
  }

  @Override
  protected boolean isWatched() {
    return source.required().isViewed(name());
  }

  boolean isDeclared() {
    return source.required().isDeclared(name());
  }

  boolean isComparedUnasked() {
    return source.isComparedUnasked(this);
  }

  String qualifiedTable() {
    return Store.NAME + "." + table;
  }

  ReplicaDefinition committed() {
    return committed;
  }

  /** Why the last attempt to load it failed, if it did. */
  @Nullable AccioException problem() {
    return problem;
  }

  void setProblem(@Nullable AccioException problem) {
    if (this.problem == null && problem != null) {
      EventLog.warn("The replica of " + name() + " cannot be loaded", problem);
    } else if (this.problem != null && problem == null) {
      EventLog.info("The replica of " + name() + " has been loaded again.");
    }
    this.problem = problem;
  }

  /** Says what its table looks like now, for the next load to store. */
  void setOrigin(DescribedTable origin) {
    this.origin = origin;
  }

  /** A place for the rows of a snapshot, whose progress users can see. */
  StagedRows stage(List<SqlType> types, Cancellation stop) {
    StagedRows rows = store.stage(types, stop);
    loading = rows;
    return rows;
  }

  void reopen(Epoch epoch) {
    adopt(epoch);
    if (definition.isOutdated()) {
      segments.reopenToReplace(epoch);
    } else {
      segments.reopen(epoch, definition.segmentation(), this::boundLayout);
    }
  }

  /**
   * Replaces all its rows. Views hear only of the differences, if it has the columns that it had.
   */
  void load(Epoch epoch, ReplicaDefinition loaded, StagedRows rows) {
    epoch.reserve(rows.bytes());
    ReplicaDefinition previous = definition;
    define(epoch, loaded.from(origin).arranged(previous.segmentation()));
    String query = select(rows::column) + " FROM " + rows.table();
    boolean alike =
        !previous.isOutdated()
            && loaded.columns().equals(previous.columns())
            && loaded.key().equals(previous.key());
    // One that is compared every few seconds must not be written anew each time.
    if (alike && (isWatched() || loaded.isUnfollowable())) {
      loadDifferences(epoch, query);
    } else {
      if (!alike) {
        invalidations.note(epoch);
      }
      // Views look rows up by their keys, and a user's order is a promise.
      boolean inAnyOrder = !isWatched() && wantedLayout().equals(SegmentLayout.BY_KEY);
      rewrite(epoch, select(rows::column) + ", rowid FROM " + rows.table(), inAnyOrder);
      adopt(epoch);
      epoch.unsettle(this);
    }
    if (!previous.sound()) {
      epoch.touch(this, 0);
    }
    epoch.afterCommit(() -> setProblem(null));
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
    List<String> names = NamedColumn.names(definition.columns());
    long gone =
        delete(
            epoch, from, sameKey("=", i -> batch.column(names.indexOf(definition.key().get(i)))));
    String rows =
        "%s, %s FROM %s WHERE NOT %s"
            .formatted(select(batch::column), SegmentWriter.RECENT, from, batch.column(width));
    churned(epoch, gone + insert(epoch, rows));
  }

  /** Likewise if it has no key. It gives false if it lacks a row that the batch deletes. */
  boolean applyKeyless(Epoch epoch, StagedRows batch) {
    RowDifferences differences = new RowDifferences(definition.columns());
    differences.sum(
        epoch,
        "%s, if(%s, -1, 1) AS weight FROM %s"
            .formatted(
                select(batch::column), batch.column(definition.columns().size()), batch.table()));
    long lost = differences.lost(epoch);
    long gone =
        lost == 0
            ? 0
            : delete(epoch, "(" + differences.placesLost(table) + ")", "t.rowid = s.place");
    long added =
        insert(
            epoch, "SELECT *, %s FROM (%s)".formatted(SegmentWriter.RECENT, differences.gained()));
    epoch.sql().run("DROP TABLE %s", RowDifferences.TABLE);
    churned(epoch, gone + added);
    return gone == lost;
  }

  /** Replaces the rows that meet a condition by those of the staged ones that do. */
  void reload(Epoch epoch, RexNode condition, StagedRows rows) {
    epoch.reserve(rows.bytes());
    RowSelection selection = segments.selection(condition);
    String fresh = selection.of("(%s FROM %s)".formatted(select(rows::column), rows.table()));
    long gone = 0;
    if (!definition.key().isEmpty()) {
      // A row that has moved here from another partition must not be in both.
      String key = String.join(", ", stored(definition.key()));
      String newKeys =
          "(SELECT %1$s FROM (%2$s) EXCEPT SELECT %1$s FROM (%3$s))"
              .formatted(key, fresh, selection.held());
      // A zero date in a key is NULL.
      gone +=
          delete(
              epoch,
              newKeys,
              sameKey("IS NOT DISTINCT FROM", i -> stored(definition.key().get(i))));
    }
    gone += delete(epoch, "(" + selection.places() + ")", "t.rowid = s.place");
    long added = segments.reloaded(epoch, selection, fresh);
    noteInserted(epoch, "SELECT *, %s FROM (%s)".formatted(SegmentWriter.RECENT, fresh), added);
    churned(epoch, gone + added);
  }

  void truncate(Epoch epoch) {
    churned(epoch, delete(epoch, "(SELECT 1)", "true"));
  }

  /** Notes that it will miss changes, and needs loading again. */
  void lose(Epoch epoch) {
    if (definition.sound()) {
      invalidations.note(epoch);
      define(epoch, definition.unsound());
      epoch.touch(this, 0);
    }
  }

  /** Notes that its rows, and what it knows of its table, are those of another database. */
  void disown(Epoch epoch) {
    lose(epoch);
    if (definition.origin() != null) {
      define(epoch, definition.from(null));
    }
  }

  /** Notes that its rows mean under this release what they did under an earlier one. */
  void confirm(Epoch epoch) {
    if (definition.sound()) {
      define(epoch, definition.confirmed());
    }
  }

  /** Whether the changes of a followed table in this form apply to it, as the writer sees it. */
  boolean takesChangesOf(FollowedTable form) {
    return definition.follows(form);
  }

  boolean needsCompacting(boolean lull) {
    return committed.sound()
        && source.required().has(name())
        && !source.required().isBeingBuilt(name())
        && (segments.changeCounter().isDue(rows(), isDeclared(), lull) || !hasLayout(committed));
  }

  /** Gives it the layout that is wanted, or else tidies its segments as far as that pays. */
  void compact(Epoch epoch) {
    if (!definition.sound() || !source.holds(this)) {
      return;
    }
    if (!hasLayout(definition) || !segments.compact(epoch, rows())) {
      epoch.reserve(MemoryEstimates.of((double) rows(), definition.columns().size()));
      rewrite(epoch, "FROM " + table, false);
    }
  }

  private boolean hasLayout(ReplicaDefinition held) {
    return held.segmentation().layout().equals(wantedLayout());
  }

  private SegmentLayout wantedLayout() {
    return source.required().layout(name());
  }

  private void define(Epoch epoch, ReplicaDefinition next) {
    ReplicaDefinition previous = definition;
    epoch.onRollback(() -> definition = previous);
    definition = next;
    epoch.metadata().define(id(), next);
    epoch.afterCommit(() -> committed = next);
  }

  private void rewrite(Epoch epoch, String query, boolean inAnyOrder) {
    Segmentation next =
        segments.replace(epoch, wantedLayout(), this::boundLayout, query, inAnyOrder);
    if (!next.applied().equals(definition.segmentation().applied())) {
      invalidations.note(epoch);
    }
    define(epoch, definition.arranged(next));
  }

  private BoundLayout boundLayout(SegmentLayout layout) {
    return source.boundLayout(definition, layout);
  }

  /** Rows may repeat, so every copy of a row that differs goes, and the new copies come. */
  private void loadDifferences(Epoch epoch, String query) {
    StoreConnection sql = epoch.sql();
    RowDifferences differences = new RowDifferences(definition.columns());
    long count = differences.find(epoch, table, query);
    if (count > 0) {
      sql.run("INSERT INTO %s BY NAME FROM %s", changes, RowDifferences.TABLE);
      changed(
          epoch,
          count,
          sql.number("SELECT sum(%s) FROM %s", DeltaTables.WEIGHT, RowDifferences.TABLE));
      if (count > rows() / 4) {
        rewrite(epoch, query, false);
      } else {
        String same = differences.same();
        sql.run("DELETE FROM %s AS t USING %s AS s WHERE %s", table, RowDifferences.TABLE, same);
        sql.run(
            "INSERT INTO %s SELECT t.*, %d FROM (%s) AS t SEMI JOIN %s AS s ON %s",
            table, SegmentWriter.RECENT, query, RowDifferences.TABLE, same);
        churned(epoch, count);
      }
    }
    sql.run("DROP TABLE %s", RowDifferences.TABLE);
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
                        .formatted(kept, i + 1, column(i), batch.column(i))),
            batch.column(width),
            batch.table(),
            table,
            sameKey("=", i -> batch.column(width + 2 + i)));
  }

  private void churned(Epoch epoch, long count) {
    epoch.afterCommit(() -> segments.changeCounter().add(count));
  }

  private String sameKey(String operator, IntFunction<String> other) {
    List<String> key = stored(definition.key());
    return IntStream.range(0, key.size())
        .mapToObj(i -> "t.%s %s s.%s".formatted(key.get(i), operator, other.apply(i)))
        .collect(joining(" AND "));
  }

  private String select(IntFunction<String> value) {
    return "SELECT " + each(i -> value.apply(i) + " AS " + column(i));
  }

  private String column(int position) {
    return stored(definition.columns().get(position).name());
  }

  private String each(IntFunction<String> text) {
    return IntStream.range(0, definition.columns().size()).mapToObj(text).collect(joining(", "));
  }
}
