package io.accio.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.NamedColumn;
import io.accio.store.StoreThreads;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.view.Subscription;
import io.accio.store.view.View;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view as a Java collection that keeps itself current, on a thread of its own. Safe
 * to share between threads.
 *
 * @param <S> the kind of its snapshots
 */
public final class LiveView<S> implements AutoCloseable {
  /**
   * What one transaction did to the view.
   *
   * @param snapshot the view after it
   */
  public record Change<S>(long epoch, List<Row> removed, List<Row> added, S snapshot) {}

  private static final long NOT_LOADED = -1;

  private final Accio accio;
  private final View view;
  private final StoreThreads activity;
  private final Cancellation stop = new Cancellation();
  private final List<Consumer<Change<S>>> listeners = new CopyOnWriteArrayList<>();
  private final Thread thread = new Thread(this::follow, "accio-live-view");
  private volatile PersistentRows<S> rows;
  private volatile long epoch = NOT_LOADED;

  private LiveView(Accio accio, StoreCatalog holdings, Name name, PersistentRows<S> empty) {
    this.accio = accio;
    this.view = (View) holdings.namespace().get(name, Statement.Kind.MATERIALIZED_VIEW);
    this.activity = holdings.store().threads();
    this.rows = empty;
  }

  /** The view of exactly this name as a list. Rows that tie are in a fixed order too. */
  public static LiveView<List<Row>> sorted(Accio accio, String view, Comparator<Row> order) {
    return open(accio, view, PersistentRows.sorted(order));
  }

  /** The view of exactly this name as a map. It fails for good if two rows share a key. */
  public static <K> LiveView<Map<K, Row>> keyed(Accio accio, String view, Function<Row, K> key) {
    return open(accio, view, PersistentRows.keyed(key));
  }

  /**
   * The rows as of the last commit, in a collection that never changes and costs no copy. It waits
   * for changes that are on their way here, and so for a listener that is slow. In a listener it
   * gives the rows after that listener's change.
   *
   * @throws AccioException while the view is not current, as reading it would
   */
  public S snapshot() {
    if (!Thread.currentThread().equals(thread)) {
      view.awaitPresent(stop);
      long wanted = view.unchangedSince();
      activity.await(stop, () -> epoch >= wanted);
    }
    return rows.snapshot();
  }

  /**
   * Has each later change told to a listener, in their order and on this collection's thread.
   *
   * @return the rows before the first change that it will hear of
   */
  public synchronized S listen(Consumer<Change<S>> listener) {
    listeners.add(listener);
    return rows.snapshot();
  }

  public void unlisten(Consumer<Change<S>> listener) {
    listeners.remove(listener);
  }

  /** Stops following. Snapshots stay as they are. */
  @Override
  public void close() {
    stop.cancel(new AccioException(ErrorCode.CANCELLED, "The live view has been closed."));
  }

  private static <S> LiveView<S> open(Accio accio, String view, PersistentRows<S> empty) {
    Name name = new Name(view, true, 0);
    LiveView<S> live = new LiveView<>(accio, accio.storage().holding(name), name, empty);
    live.thread.setDaemon(true);
    live.thread.start();
    try {
      live.snapshot();
      return live;
    } catch (RuntimeException e) {
      live.close();
      throw e;
    }
  }

  /** Outlasts a view that fails for a while, and a listener too slow for the view's log. */
  private void follow() {
    Long after = null;
    try {
      while (true) {
        try (QueryResult changes =
            new StreamedResult(
                accio.subscribe(new Subscription.Request(view, after, true), stop),
                accio.rewriter().defaults().get(Settings.TIME_ZONE))) {
          read(changes.rows(), after == null);
        } catch (AccioException e) {
          if (e.code() != ErrorCode.NOT_CURRENT && e.code() != ErrorCode.NOT_RETAINED) {
            throw e;
          }
          after = e.code() == ErrorCode.NOT_RETAINED || epoch == NOT_LOADED ? null : epoch;
          activity.await(stop, () -> view.health().isCurrent() || view.isDropped());
        }
      }
    } catch (RuntimeException | Error e) {
      stop.fail(e);
    }
  }

  private void read(Rows cursor, boolean startsWithAllRows) {
    List<String> names = NamedColumn.names(view.columns());
    boolean all = startsWithAllRows;
    List<Row> removed = new ArrayList<>();
    List<Row> added = new ArrayList<>();
    @Nullable Long reading = null;
    while (cursor.next()) {
      long number = (Long) requireNonNull(cursor.value(0));
      int diff = Math.toIntExact((Long) requireNonNull(cursor.value(1)));
      if (diff == 0 || (reading != null && reading != number)) {
        long whole = reading == null ? number : reading;
        if (all) {
          replace(whole, ImmutableMultiset.copyOf(added));
        } else {
          publish(whole, List.copyOf(removed), List.copyOf(added));
        }
        all = false;
        removed.clear();
        added.clear();
      }
      reading = diff == 0 ? null : number;
      if (diff != 0) {
        (diff < 0 ? removed : added)
            .addAll(Collections.nCopies(Math.abs(diff), new Row(names, cursor, 2)));
      }
    }
  }

  private void replace(long number, Multiset<Row> now) {
    Multiset<Row> before = ImmutableMultiset.copyOf(rows.rows());
    publish(
        number,
        List.copyOf(Multisets.difference(before, now)),
        List.copyOf(Multisets.difference(now, before)));
  }

  private void publish(long number, List<Row> removed, List<Row> added) {
    PersistentRows<S> next = rows;
    for (Row row : removed) {
      next = next.minus(row);
    }
    for (Row row : added) {
      next = next.plus(row);
    }
    List<Consumer<Change<S>>> told;
    synchronized (this) {
      rows = next;
      epoch = number;
      told = removed.isEmpty() && added.isEmpty() ? List.of() : List.copyOf(listeners);
    }
    activity.signal();
    Change<S> change = new Change<>(number, removed, added, next.snapshot());
    for (Consumer<Change<S>> listener : told) {
      try {
        listener.accept(change);
      } catch (RuntimeException e) {
        // One listener's fault must not keep the change from the others.
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
  }
}
