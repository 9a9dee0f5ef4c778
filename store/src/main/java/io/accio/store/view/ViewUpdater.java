package io.accio.store.view;

import io.accio.config.AccioException;
import io.accio.core.match.StoredView;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.InvalidationCounter;
import io.accio.store.Store;
import io.accio.store.StoreThreads;
import io.accio.store.StoredRelation;
import io.accio.store.view.ViewCompiler.Compiled;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one view's rows in step with its inputs. In every epoch the view either follows them or
 * falls behind. One that is behind keeps its rows but may not be read, until it has been computed
 * again: which logs only the differences.
 */
final class ViewUpdater {
  /** Its size only guides plans, so it is not counted again for so few changes. */
  private static final int UNCOUNTED = 100;

  private final Store store;
  private final View view;
  private final ViewClock clock;
  private final ViewTime time;
  private final BackgroundTask repair;
  private final InvalidationCounter invalidations = new InvalidationCounter();
  private final AtomicLong compilationRequests = new AtomicLong();
  private volatile List<StoredRelation> inputs;
  private volatile @Nullable ViewMaintenance maintenance;
  private volatile long requestsMet;

  /** What readers go by: unlike the definition's mark, it is cleared only after a commit. */
  private volatile boolean stale;

  private volatile boolean mayRetry;
  private volatile long rows;
  private long changesSinceCount;

  ViewUpdater(
      Store store,
      View view,
      List<StoredRelation> inputs,
      ViewClock clock,
      ViewTime time,
      BackgroundTask repair) {
    this.store = store;
    this.view = view;
    this.inputs = inputs;
    this.clock = clock;
    this.time = time;
    this.repair = repair;
    this.stale = view.definition().behind();
  }

  List<StoredRelation> inputs() {
    return inputs;
  }

  long rows() {
    return rows;
  }

  /** Empty unless the view agrees with its inputs, however old those are. */
  Optional<View.Candidate> asCandidate() {
    return invalidations
        .watch()
        .flatMap(
            unchanged ->
                maintenance()
                    .filter(compiled -> !stale && !view.isDropped() && !clock.isRead())
                    .map(
                        compiled ->
                            new View.Candidate(
                                new StoredView(compiled.query(), view.asTable()), unchanged)));
  }

  void drop(Epoch epoch) {
    invalidations.note(epoch);
    ViewMaintenance.drop(epoch, view.table());
    view.log().drop(epoch);
    clock.drop(epoch);
    epoch.afterCommit(repair::end);
  }

  BackgroundTask repair() {
    return repair;
  }

  /** Empty until it has been compiled in this run. */
  Optional<ViewMaintenance> maintenance() {
    return Optional.ofNullable(maintenance);
  }

  boolean isCompiled() {
    return maintenance != null && !view.definition().shape().isOutdated() && !awaitsCompilation();
  }

  /** Until it has been compiled again, it follows no change: its names may mean other tables. */
  void requestCompilation() {
    compilationRequests.incrementAndGet();
  }

  long compilationRequests() {
    return compilationRequests.get();
  }

  boolean fits() {
    return maintenance().filter(ViewMaintenance::fits).isPresent();
  }

  boolean isStale() {
    return stale;
  }

  void reopen(Epoch epoch) {
    view.log().reopen(epoch);
    clock.reopen(epoch);
    rows = count(epoch);
  }

  void create(Epoch epoch, Compiled compiled, ViewCompiler compiler) {
    ViewMaintenance first = attach(epoch, compiled, compiler);
    rows = first.create(epoch);
    view.log().create(epoch, first.tables());
    view.define(epoch, view.definition());
    epoch.touch(view, 0);
  }

  /** Takes up a new compilation of its query, which was begun after so many requests. */
  void reattach(Epoch epoch, Compiled compiled, ViewCompiler compiler, long requests) {
    if (view.isDropped()) {
      return;
    }
    ViewMaintenance next = attach(epoch, compiled, compiler);
    inputs = compiler.inputs(compiled.shape());
    if (!view.definition().shape().isHeldLike(compiled.shape())) {
      // Values of two types have no differences to log, so its subscribers must start again.
      next.clear();
      view.define(epoch, view.definition().withLogStart(view.log().restart(epoch, next.tables())));
      epoch.touch(view, 0);
      epoch.afterCommit(() -> rows = 0);
    }
    if (!compiled.shape().equals(view.definition().shape())) {
      // Its state may be laid out differently, and the views over it may need compiling too.
      ViewDefinition before = view.definition();
      view.define(
          epoch,
          before.withShape(compiled.shape()).withQuery(compiled.sql(), compiled.textColumns()));
      if (before.shape().isOfFirstRelease()) {
        epoch.afterCommit(() -> ViewUpgrade.log(before, view));
      }
      fallBehind(epoch);
    }
    epoch.afterCommit(() -> requestsMet = requests);
    epoch.afterCommit(() -> view.setError(stale ? view.error() : null));
  }

  /** Has the next epoch compute it again, and throws what keeps that from working. */
  void retry(Cancellation stop) {
    mayRetry = true;
    store.write(stop, epoch -> {});
    AccioException failure = view.error();
    if (failure != null) {
      throw failure;
    }
  }

  /** Brings it up to date with its inputs, which have been. */
  void follow(Epoch epoch) {
    if (view.isDropped()
        || (!mayRetry && !epoch.touches(clock) && inputs.stream().noneMatch(epoch::touches))) {
      return;
    }
    ViewMaintenance current = maintenance;
    // One that has failed is tried again at its own pace, or it would slow every epoch.
    if (current == null
        || awaitsCompilation()
        || (view.error() != null && !mayRetry)
        || !current.fits()
        || !inputs.stream().allMatch(StoredRelation::isSound)) {
      mayRetry = false;
      fallBehind(epoch);
      epoch.afterCommit(repair::soon);
      return;
    }
    boolean whole = stale || epoch.unsettles(clock) || inputs.stream().anyMatch(epoch::unsettles);
    try {
      update(epoch, current, whole);
    } catch (Epoch.Redo e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      epoch.checkCancelled();
      // One that has failed for good must not keep asking to run alone.
      if (view.error() == null && epoch.retries(e)) {
        throw e;
      }
      // A delta can fail where the query does not, by pairing a new row with a deleted one.
      view.setError(whole ? StoreThreads.explain(e) : null);
      stale = true;
      mayRetry = !whole;
      epoch.onRollback(() -> repair.after(Duration.ofSeconds(1)));
      throw new Epoch.Redo();
    }
  }

  /** Takes it to the present in this epoch, if the time can change its rows. */
  void moveClock(Epoch epoch, Instant now) {
    ViewMaintenance current = maintenance;
    if (!view.isDropped()
        && current != null
        && clock.isOutside(now, now)
        && clock.move(epoch, now)) {
      epoch.onRollback(() -> maintenance = current);
      maintenance = current.retimed(epoch, view.table());
    }
  }

  private boolean awaitsCompilation() {
    return requestsMet < compilationRequests.get();
  }

  private void update(Epoch epoch, ViewMaintenance current, boolean whole) {
    long changed = current.update(epoch, whole);
    if (changed > 0) {
      view.log().append(epoch, current.tables());
      epoch.touch(view, changed);
      changesSinceCount += changed;
      if (changesSinceCount > rows / 8 + UNCOUNTED) {
        changesSinceCount = 0;
        rows = count(epoch);
      }
    }
    if (view.definition().behind()) {
      view.define(epoch, view.definition().withBehind(false));
      epoch.touch(view, 0);
    }
    epoch.afterCommit(
        () -> {
          view.setError(null);
          stale = false;
          mayRetry = false;
        });
  }

  private void fallBehind(Epoch epoch) {
    invalidations.note(epoch);
    stale = true;
    epoch.onRollback(repair::soon);
    if (!view.definition().behind()) {
      view.define(epoch, view.definition().withBehind(true));
      epoch.touch(view, 0);
    }
  }

  private ViewMaintenance attach(Epoch epoch, Compiled compiled, ViewCompiler compiler) {
    invalidations.note(epoch);
    clock.attach(epoch, compiled.query().clock(), time.now());
    ViewMaintenance previous = maintenance;
    ViewMaintenance next =
        new ViewMaintenance(epoch, view.table(), compiled.query(), clock, compiler::relation);
    maintenance = next;
    epoch.onRollback(() -> maintenance = previous);
    return next;
  }

  private long count(Epoch epoch) {
    return epoch.sql().number("SELECT count(*) FROM %s", view.table());
  }
}
