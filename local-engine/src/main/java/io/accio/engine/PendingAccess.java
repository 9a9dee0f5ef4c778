package io.accio.engine;

import com.google.common.collect.Maps;
import io.accio.store.access.AccessControl;
import io.accio.store.access.AccessStore;
import io.accio.store.access.AccessVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's changes to roles, grants and owners. Each is a function that checks its user's
 * right to it, and is applied again whenever others have changed something, and at the commit.
 */
final class PendingAccess {
  private final AccessStore store;
  private final List<Function<AccessVersion, AccessControl>> changes = new ArrayList<>();
  private @Nullable AccessVersion base;
  private AccessVersion result;

  PendingAccess(AccessStore store) {
    this.store = store;
    this.result = store.version();
  }

  /** What the transaction sees. It fails if another's change has made one of these impossible. */
  synchronized AccessVersion version() {
    AccessVersion committed = store.version();
    if (!committed.equals(base)) {
      result = applyTo(committed, changes);
      base = committed;
    }
    return result;
  }

  /** Gives what undoes it. */
  synchronized Runnable add(Function<AccessVersion, AccessControl> change) {
    result = applyTo(version(), List.of(change));
    changes.add(change);
    return () -> remove(change);
  }

  /**
   * Checks the changes, and gives the step that commits them, which comes after the rest of the
   * transaction has been committed.
   *
   * @param dropped what that drops. The store then forgets their owners, whom the changes ask for.
   */
  Runnable prepareCommit(Set<Long> dropped) {
    var unused = version();
    Map<Long, Integer> owners = Maps.toMap(dropped, store.control()::owner);
    return () -> {
      List<Function<AccessVersion, AccessControl>> all = takeAll();
      store.change(
          committed -> {
            AccessControl before = committed.control();
            for (Map.Entry<Long, Integer> owner : owners.entrySet()) {
              before = before.withOwner(owner.getKey(), owner.getValue());
            }
            return applyTo(committed.with(before), all).control().withoutObjects(dropped);
          });
    };
  }

  private synchronized void remove(Function<AccessVersion, AccessControl> change) {
    changes.remove(change);
    base = null;
  }

  private synchronized List<Function<AccessVersion, AccessControl>> takeAll() {
    List<Function<AccessVersion, AccessControl>> all = List.copyOf(changes);
    changes.clear();
    base = null;
    return all;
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
