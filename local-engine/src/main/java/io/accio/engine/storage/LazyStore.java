package io.accio.engine.storage;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.LocalConfig;
import io.accio.cost.Estimates;
import io.accio.executor.PlanRunner;
import io.accio.parse.Name;
import io.accio.source.Sources;
import io.accio.store.Namespace;
import io.accio.store.Ownership;
import io.accio.store.Store;
import io.accio.store.StoreFolder;
import io.accio.store.access.AccessStore;
import io.accio.store.access.UserRights;
import io.accio.store.catalog.StoreCatalog;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.TableReader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens the store when it is first needed. One that an earlier run has left is claimed at once, and
 * opened a moment later even if nothing asks for it, so that its views are followed. Queries that
 * read only sources neither wait for it nor fail with it.
 */
public final class LazyStore implements AutoCloseable {
  /** Long enough for a short command to end without loading DuckDB. */
  private static final int RESUME_SECONDS = 1;

  private final Sources sources;
  private final LocalConfig config;
  private final @Nullable Path storage;
  private final PlanRunner runner;
  private @Nullable StoreFolder folder;
  private volatile @Nullable StoreCatalog catalog;
  private volatile @Nullable AccessStore access;
  private final Object claiming = new Object();
  private final Cancellation closing = new Cancellation();
  private boolean closed;

  public LazyStore(Sources sources, LocalConfig config, PlanRunner runner) {
    this.sources = sources;
    this.config = config;
    this.storage = config.storage();
    this.runner = runner;
  }

  /** Resumes what an earlier run has left, if anything. */
  public void resume() {
    if (storage != null && StoreFolder.exists(storage)) {
      quietly(() -> claim(storage));
      CompletableFuture.delayedExecutor(RESUME_SECONDS, SECONDS, Runnable::run)
          .execute(() -> runner.startThread(() -> quietly(this::open)));
    }
  }

  /** Never waits. */
  public Optional<StoreCatalog> ifOpen() {
    return Optional.ofNullable(catalog);
  }

  /** Opens a store that exists, but makes none. */
  public Optional<StoreCatalog> ifPresent() {
    return ifOpen()
        .or(
            () ->
                storage != null && StoreFolder.exists(storage)
                    ? Optional.of(open())
                    : Optional.empty());
  }

  /** Likewise, but passes over one that another process holds. */
  public Optional<StoreCatalog> ifAvailable() {
    try {
      return ifPresent();
    } catch (AccioException e) {
      if (e.code() != ErrorCode.IN_USE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The store, which must exist if it is to hold what a statement names. */
  public StoreCatalog holding(Name name) {
    return ifPresent().orElseThrow(() -> Namespace.unknown(name, List.of()));
  }

  /** The users and their rights. This claims the store's folder, but does not wait for DuckDB. */
  public AccessStore access() {
    AccessStore known = access;
    if (known != null) {
      return known;
    }
    synchronized (claiming) {
      if (access == null) {
        access = new AccessStore(storage == null ? null : claim(storage), sources);
      }
      return requireNonNull(access);
    }
  }

  /** The configured store's folder, which this claims. */
  public StoreFolder folder() {
    return claim(requireNonNull(storage, "No storage is configured."));
  }

  /** Likewise, but only the first user if there is no store, or another process holds it. */
  public AccessStore accessIfAvailable(Consumer<String> warnings) {
    try {
      if (access != null || (storage != null && StoreFolder.hasUsers(storage))) {
        return access();
      }
    } catch (AccioException e) {
      if (e.code() != ErrorCode.IN_USE) {
        throw e;
      }
      warnings.accept("The listing leaves out the users and their grants. " + e.problem());
    }
    return new AccessStore(null, sources);
  }

  /** Makes the store if there is none. */
  public synchronized StoreCatalog open() {
    requireNotClosed();
    if (catalog == null) {
      // Queries may have taken all the memory, and then it is opened again in its turn.
      runner.database().admission().run(0, closing, () -> catalog = load());
    }
    return requireNonNull(catalog);
  }

  /** Adopts other sources. What the store holds of the old ones must not outlast that. */
  public void reload(Sources next, Runnable adopt) {
    if (sources.differences(next).stream().anyMatch(sources.names()::contains)) {
      var unused = ifAvailable();
    }
    StoreCatalog open;
    synchronized (this) {
      requireNotClosed();
      open = catalog;
      if (open == null) {
        // A store that opened meanwhile would start to follow the old sources.
        adopt.run();
        return;
      }
    }
    open.reload(sources.asOfNow(), next, adopt);
  }

  private void requireNotClosed() {
    if (closed) {
      throw new AccioException(ErrorCode.CANCELLED, "Accio has been closed.");
    }
  }

  private StoreCatalog load() {
    Path file =
        storage == null
            ? runner.database().temporaryFile("store.duckdb")
            : claim(storage).database();
    boolean hasUsers = storage != null && StoreFolder.hasUsers(storage);
    Set<Long> known = hasUsers ? access().control().objects() : Set.of();
    Store store = new Store(runner.database(), runner.memory(), file, storage != null);
    TableReader reader =
        new TableReader(
            runner.readers(),
            new Estimates(sources, config),
            store.allocator(),
            store.threads().executor());
    store.setOwnership(new Owners(), known.stream().max(Long::compare).orElse(0L));
    StoreCatalog opened = new StoreCatalog(store, sources, reader);
    Set<Long> gone = new HashSet<>(known);
    opened.namespace().allWithDrafts().forEach(object -> gone.remove(object.id()));
    forget(gone);
    return opened;
  }

  private void forget(Set<Long> objects) {
    AccessStore known = access;
    if (known != null) {
      known.forget(objects);
    }
  }

  /** Also closes the runner, whose DuckDB must let go of the file before we do. */
  @Override
  public void close() {
    closing.cancel();
    release();
  }

  private synchronized void release() {
    StoreCatalog open = closed ? null : catalog;
    closed = true;
    try (StoreFolder unusedFolder = claimed();
        runner;
        StoreCatalog unused = open) {
      runner.endQueries();
    }
  }

  private StoreFolder claim(Path configured) {
    synchronized (claiming) {
      closing.check();
      if (folder == null) {
        folder = StoreFolder.claim(configured);
      }
      return requireNonNull(folder);
    }
  }

  private @Nullable StoreFolder claimed() {
    synchronized (claiming) {
      return folder;
    }
  }

  /** The first statement that needs the store tries again, and gets the error. */
  private static void quietly(Runnable attempt) {
    try {
      attempt.run();
    } catch (AccioException e) {
      EventLog.warn("The store cannot be opened, so its views are not followed for now", e);
    }
  }

  /** What an embedded session creates is the first user's, which needs no note. */
  private final class Owners implements Ownership {
    @Override
    public void assign(long object, Rights creator) {
      if (creator instanceof UserRights user) {
        access().assign(object, user.id());
      }
    }

    @Override
    public void forget(long object) {
      LazyStore.this.forget(Set.of(object));
    }
  }
}
