package io.accio.engine.access;

import io.accio.store.Epoch;
import io.accio.store.access.AccessControl;
import io.accio.store.access.AccessStore;
import io.accio.store.access.AccessVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's changes to roles, grants and owners. Each is a function that checks its user's
 * right to it, and is applied again whenever others have changed something, and at the commit.
 */
public final class PendingAccess {
  private final AccessStore store;
  private final List<Function<AccessVersion, AccessControl>> changes = new ArrayList<>();
  private @Nullable AccessVersion base;
  private AccessVersion result;

  public PendingAccess(AccessStore store) {
    this.store = store;
    this.result = store.version();
  }

  /** What the transaction sees. It fails if another's change has made one of these impossible. */
  public synchronized AccessVersion version() {
    AccessVersion committed = store.version();
    if (!committed.equals(base)) {
      result = applyTo(committed, changes);
      base = committed;
    }
    return result;
  }

  /** Gives what undoes it. */
  public synchronized Runnable add(Function<AccessVersion, AccessControl> change) {
    result = applyTo(version(), List.of(change));
    changes.add(change);
    return () -> remove(change);
  }

  /** For a transaction that has changed nothing in the store. */
  public void commit() {
    Function<AccessVersion, AccessControl> all = combined();
    clear();
    store.change(all);
  }

  /** Has them committed with an epoch, or fail it. Call {@link #announce} after that. */
  public void commitTo(Epoch epoch) {
    epoch.afterCommit(this::clear);
    store.changeWith(epoch, combined());
  }

  public void announce() {
    store.announce();
  }

  private synchronized void remove(Function<AccessVersion, AccessControl> change) {
    changes.remove(change);
    base = null;
  }

  private synchronized Function<AccessVersion, AccessControl> combined() {
    List<Function<AccessVersion, AccessControl>> all = List.copyOf(changes);
    return committed -> applyTo(committed, all).control();
  }

  /** A cursor that outlasts the transaction still asks this for its user's rights. */
  private synchronized void clear() {
    changes.clear();
    base = null;
  }

  private static AccessVersion applyTo(
      AccessVersion first, List<Function<AccessVersion, AccessControl>> steps) {
    AccessVersion version = first;
    for (Function<AccessVersion, AccessControl> step : steps) {
      version = version.with(step.apply(version));
    }
    return version;
  }
}
