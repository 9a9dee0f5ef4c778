package io.accio.transfer;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The statements that one query has yet to run on one source.
 *
 * <p>The first connection stays until all are done, so it can always finish alone. Helpers take
 * what is ready and leave when nothing is: they never sit idle on locks that someone may be waiting
 * for.
 */
final class PartQueue {
  /** One statement of a fetch. */
  record Part(FetchProgress fetch, ReadTask task) {}

  private static final class Parts {
    final Deque<ReadTask> waiting = new ArrayDeque<>();
    int running;
  }

  private final int maxParallelism;
  private final Map<FetchProgress, Parts> ready = new LinkedHashMap<>();
  private int unreadFetches;
  private int helpersAllowed;
  private int helpersOnTheirWay;
  private int helpersJoining;
  private boolean firstIsIdle = true;
  private boolean stopped;

  PartQueue(int fetches, int maxParallelism) {
    this.unreadFetches = fetches;
    this.maxParallelism = maxParallelism;
  }

  synchronized void allowHelpers(int count) {
    helpersAllowed = count;
  }

  synchronized void add(FetchProgress fetch, List<ReadTask> tasks) {
    if (tasks.isEmpty()) {
      unreadFetches--;
    } else {
      Parts parts = new Parts();
      parts.waiting.addAll(tasks);
      ready.put(fetch, parts);
    }
    notifyAll();
  }

  /** Waits for the first connection's next part; null when its transaction may end. */
  synchronized @Nullable Part take() throws InterruptedException {
    firstIsIdle = true;
    Part part = poll();
    while (part == null && !stopped && (unreadFetches > 0 || helpersJoining > 0)) {
      wait();
      part = poll();
    }
    firstIsIdle = false;
    return part;
  }

  /** A part that may start now, from the fetch that has the fewest running. */
  synchronized @Nullable Part poll() {
    Map.Entry<FetchProgress, Parts> best = null;
    for (Map.Entry<FetchProgress, Parts> entry : ready.entrySet()) {
      if (startable(entry.getValue()) > 0
          && (best == null || entry.getValue().running < best.getValue().running)) {
        best = entry;
      }
    }
    if (best == null) {
      return null;
    }
    best.getValue().running++;
    return new Part(best.getKey(), best.getValue().waiting.remove());
  }

  /** Notes that a part has been read, and tells whether it was the last of its fetch. */
  synchronized boolean complete(Part part) {
    Parts parts = Objects.requireNonNull(ready.get(part.fetch()));
    notifyAll();
    if (--parts.running > 0 || !parts.waiting.isEmpty()) {
      return false;
    }
    ready.remove(part.fetch());
    unreadFetches--;
    return true;
  }

  /** Takes back a part that met a lock. More helpers would meet the same one. */
  synchronized void handBack(Part part) {
    Parts parts = Objects.requireNonNull(ready.get(part.fetch()));
    parts.running--;
    parts.waiting.push(part.task());
    helpersAllowed = 0;
    notifyAll();
  }

  /** How many more helpers would find work now. Each must then call {@link #arrive}. */
  synchronized int recruit() {
    int unclaimed = startable() - helpersOnTheirWay - (firstIsIdle ? 1 : 0);
    int recruits = Math.max(0, Math.min(unclaimed, helpersAllowed - helpersOnTheirWay));
    helpersOnTheirWay += recruits;
    return recruits;
  }

  /** Whether a helper with a connection should join the snapshot, and then call {@link #joined}. */
  synchronized boolean mayJoin() {
    if (startable() == 0) {
      return false;
    }
    helpersJoining++;
    return true;
  }

  synchronized void joined(boolean success) {
    helpersJoining--;
    if (!success) {
      helpersAllowed = 0;
    }
    notifyAll();
  }

  /** Notes that a recruit is about to take a part, or never will. */
  synchronized void arrive() {
    helpersOnTheirWay--;
  }

  synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  private int startable() {
    return ready.values().stream().mapToInt(this::startable).sum();
  }

  private int startable(Parts parts) {
    return stopped ? 0 : Math.min(parts.waiting.size(), maxParallelism - parts.running);
  }
}
