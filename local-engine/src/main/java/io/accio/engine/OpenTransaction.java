package io.accio.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.access.PendingAccess;
import io.accio.engine.access.SessionUser;
import io.accio.engine.query.TransactionSnapshot;
import io.accio.setting.IsolationLevel;
import io.accio.setting.Settings;
import io.accio.store.Epoch;
import io.accio.store.access.AccessControl;
import io.accio.store.access.AccessStore;
import io.accio.store.access.AccessVersion;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.table.TableTransaction;
import io.accio.store.view.SchemaChanges;
import io.accio.transfer.Cancellation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction holds. Every statement runs in one, and {@link Transactions} decides when it
 * ends.
 */
final class OpenTransaction implements AutoCloseable {
  private static final int MAX_SAVEPOINTS = 100_000;

  /** PostgreSQL, too, looks no further into a name. */
  private static final int NAME_LENGTH = 63;

  /** What has started it. */
  enum Scope {
    /** A statement did. It ends with that, or on the server at the client's next Sync. */
    IMPLICIT,
    /** A message of several statements did, and it ends with the last of them. */
    SCRIPT,
    /** BEGIN did, or a statement while auto-commit is off. */
    EXPLICIT
  }

  /**
   * A moment that the transaction can go back to.
   *
   * @param cursors how many cursors the session had opened
   * @param actions how many actions there were to undo
   * @param rows undoes the later changes to rows; null if there were no earlier ones
   */
  record Mark(
      String name,
      SessionSettings.State settings,
      long cursors,
      int actions,
      @Nullable Runnable rows) {}

  /** Its start, and then its savepoints. */
  private final List<Mark> marks = new ArrayList<>();

  private final List<Runnable> undoActions = new ArrayList<>();
  private final List<Runnable> commitActions = new ArrayList<>();
  private final Instant started = Instant.now();
  private volatile Scope scope = Scope.IMPLICIT;
  private volatile boolean failed;
  private boolean queried;
  private volatile @Nullable TableTransaction tables;
  private volatile @Nullable TransactionSnapshot snapshot;
  private volatile @Nullable AccioException expiry;
  private volatile SchemaChanges schema = SchemaChanges.NONE;
  private @Nullable StoreCatalog store;
  private volatile @Nullable PendingAccess access;

  OpenTransaction(SessionSettings.State settings, long cursors) {
    marks.add(new Mark("", settings, cursors, 0, null));
  }

  Instant started() {
    return started;
  }

  Scope scope() {
    return scope;
  }

  void setScope(Scope scope) {
    this.scope = scope;
  }

  /** Whether it was meant to hold more than one statement. */
  boolean isBlock() {
    return scope != Scope.IMPLICIT;
  }

  boolean hasFailed() {
    return failed;
  }

  void setFailed(boolean failed) {
    this.failed = failed;
  }

  /** Whether a statement has read or changed anything, after which its modes are fixed. */
  boolean hasQueried() {
    return queried;
  }

  void noteQuery() {
    queried = true;
  }

  /** Its changes to rows; null until it first writes. */
  @Nullable TableTransaction tables() {
    return tables;
  }

  /** Likewise, but starts them if it has none. */
  TableTransaction tables(Supplier<TableTransaction> start) {
    if (tables == null) {
      tables = start.get();
    }
    return tables;
  }

  /**
   * Whether its queries must share snapshots. An embedded statement outside a block is alone in its
   * transaction, but a client of the server may send several before its Sync.
   */
  boolean repeatsReads(Settings settings, boolean lastsUntilSync) {
    return settings.get(Settings.TRANSACTION_ISOLATION) == IsolationLevel.REPEATABLE_READ
        && (isBlock() || lastsUntilSync);
  }

  /** What it has seen, if it is REPEATABLE READ. */
  TransactionSnapshot snapshot(Supplier<TransactionSnapshot> start) {
    if (snapshot == null) {
      snapshot = start.get();
    }
    return requireNonNull(snapshot);
  }

  boolean holdsSources() {
    TransactionSnapshot seen = snapshot;
    return seen != null && seen.holdsAny();
  }

  /** Fails it for good, as it was left idle. */
  void expire(AccioException reason) {
    releaseAll();
    scope = Scope.EXPLICIT;
    failed = true;
    expiry = reason;
  }

  void requireNotExpired() {
    AccioException reason = expiry;
    if (reason != null) {
      throw reason;
    }
  }

  /** What it has created, renamed and dropped in the store. */
  SchemaChanges schema() {
    return schema;
  }

  void changeSchema(StoreCatalog catalog, SchemaChanges next) {
    SchemaChanges before = schema;
    onRollback(() -> schema = before);
    schema = next;
    store = catalog;
  }

  /** Its changes to roles, grants and owners; null until it makes one. */
  @Nullable PendingAccess access() {
    return access;
  }

  /** Gives the roles, grants and owners as the change leaves them. */
  AccessVersion changeAccess(AccessStore held, Function<AccessVersion, AccessControl> change) {
    PendingAccess pending = access == null ? new PendingAccess(held) : access;
    onRollback(pending.add(change));
    access = pending;
    return pending.version();
  }

  /** The action runs after the commit, unless the transaction goes back to before this moment. */
  void onCommit(Runnable action) {
    commitActions.add(action);
    onRollback(() -> commitActions.remove(action));
  }

  /** The action runs if the transaction is rolled back to a moment before this one. */
  void onRollback(Runnable undo) {
    undoActions.add(undo);
  }

  boolean hasChanges() {
    return tables != null || !undoActions.isEmpty();
  }

  boolean hasSavepoints() {
    return marks.size() > 1;
  }

  void savepoint(String name, SessionSettings.State settings, long cursors) {
    if (marks.size() > MAX_SAVEPOINTS) {
      throw new AccioException(
              ErrorCode.TOO_LARGE,
              "A transaction may have at most " + MAX_SAVEPOINTS + " savepoints.")
          .withHint("RELEASE those that are no longer needed.");
    }
    marks.add(
        new Mark(
            shortened(name),
            settings,
            cursors,
            undoActions.size(),
            tables == null ? null : tables.savepoint()));
  }

  /** Forgets a savepoint and all after it. */
  void release(String name) {
    marks.subList(position(name), marks.size()).clear();
  }

  /** Forgets the savepoints after this one. */
  void releaseAfter(String name) {
    marks.subList(position(name) + 1, marks.size()).clear();
  }

  void releaseAll() {
    marks.subList(1, marks.size()).clear();
  }

  /** Its last savepoint, or else its start. */
  Mark mark() {
    return marks.get(marks.size() - 1);
  }

  /** Undoes the changes since that moment. */
  void undo() {
    Mark mark = mark();
    try {
      if (!hasSavepoints()) {
        releaseSnapshot();
      }
      if (mark.rows() == null) {
        releaseTables();
      } else {
        mark.rows().run();
      }
    } finally {
      while (undoActions.size() > mark.actions()) {
        undoActions.remove(undoActions.size() - 1).run();
      }
    }
  }

  /** Temporary tables go last, as only the store's disk is likely to fail. */
  void commit(SessionUser user, Cancellation cancellation) {
    if (hasChanges()) {
      user.requireLogin();
      commitStored(user, cancellation);
    }
    if (tables != null) {
      tables.commitTemporary();
    }
    undoActions.clear();
    commitActions.forEach(Runnable::run);
  }

  @Override
  public void close() {
    releaseSnapshot();
    releaseTables();
  }

  /** Definitions, rows and rights are committed together, or not at all. */
  private void commitStored(SessionUser user, Cancellation cancellation) {
    PendingAccess rights = access;
    TableTransaction rows = tables;
    Consumer<Epoch> work =
        epoch -> {
          if (rights != null) {
            rights.commitTo(epoch);
          }
          if (rows != null) {
            rows.commitTo(epoch, schema.dropped());
          }
        };
    if (!schema.isEmpty()) {
      requireNonNull(store).commit(schema, work, user.rights(), cancellation);
    } else if (rows != null && rows.changesStore()) {
      rows.store().write(cancellation, work);
    } else if (rights != null) {
      rights.commit();
      return;
    }
    if (rights != null) {
      rights.announce();
    }
  }

  private void releaseSnapshot() {
    try (TransactionSnapshot unused = snapshot) {
      snapshot = null;
    }
  }

  private void releaseTables() {
    try (TableTransaction unused = tables) {
      tables = null;
    }
  }

  private int position(String name) {
    String wanted = shortened(name);
    for (int i = marks.size() - 1; i > 0; i--) {
      if (marks.get(i).name().equals(wanted)) {
        return i;
      }
    }
    throw new AccioException(ErrorCode.UNKNOWN_SAVEPOINT, "There is no savepoint " + wanted + ".");
  }

  private static String shortened(String name) {
    return Ascii.truncate(name, NAME_LENGTH, "");
  }
}
