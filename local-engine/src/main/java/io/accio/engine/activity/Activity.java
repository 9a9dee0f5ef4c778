package io.accio.engine.activity;

import com.google.common.collect.EvictingQueue;
import io.accio.executor.ResultStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sessions of one engine, and their statements. Safe to share between threads. */
public final class Activity {
  private static final int RECENT_QUERIES = 1000;

  private final AtomicInteger lastSessionId = new AtomicInteger();
  private final AtomicLong lastQueryId = new AtomicLong();
  private final Map<Integer, SessionActivity> served = new ConcurrentHashMap<>();
  private final Set<QueryActivity> running = ConcurrentHashMap.newKeySet();
  private final Queue<QueryRecord> recent = EvictingQueue.create(RECENT_QUERIES);

  /** A statement opens its results on its own thread, by many paths, and so is found from there. */
  @SuppressWarnings("ThreadLocalUsage") // One engine's statement may use another engine.
  private final ThreadLocal<@Nullable QueryActivity> current = new ThreadLocal<>();

  private volatile Consumer<QueryRecord> listener = query -> {};

  public SessionActivity newSession(SessionActivity.Subject subject) {
    int id;
    do {
      id = lastSessionId.incrementAndGet() & Integer.MAX_VALUE;
    } while (id == 0 || served.containsKey(id));
    return new SessionActivity(this, id, subject);
  }

  /** Those that are listed, in the order of their ids. */
  public List<SessionActivity> sessions() {
    return Stream.concat(served.values().stream(), embeddedSessions().distinct())
        .sorted(Comparator.comparingInt(SessionActivity::id))
        .toList();
  }

  public Optional<SessionActivity> session(int id) {
    return Optional.ofNullable(served.get(id))
        .or(() -> embeddedSessions().filter(session -> session.id() == id).findAny());
  }

  public int runningCount() {
    return running.size();
  }

  /**
   * The statements that are running and the latest that have ended, in the order of their start.
   */
  public List<QueryRecord> queries() {
    // One that ends meanwhile is found twice, and its last record wins.
    Map<Long, QueryRecord> byId = new TreeMap<>();
    running.stream().map(QueryActivity::record).forEach(query -> byId.put(query.id(), query));
    synchronized (recent) {
      recent.forEach(query -> byId.put(query.id(), query));
    }
    return List.copyOf(byId.values());
  }

  /** The listener is called on each statement's own thread, and so must not wait. */
  public void onQueryEnd(Consumer<QueryRecord> onlyListener) {
    listener = onlyListener;
  }

  /** Counts a result for the statement that this thread is running, if any. */
  public void opened(ResultStream result) {
    QueryActivity query = current.get();
    if (query != null) {
      query.watch(result);
    }
  }

  <T> T run(QueryActivity query, Supplier<T> work) {
    QueryActivity outer = current.get();
    running.add(query);
    current.set(query);
    try {
      return work.get();
    } finally {
      current.set(outer);
    }
  }

  void end(QueryActivity query, QueryRecord last) {
    synchronized (recent) {
      recent.add(last);
    }
    running.remove(query);
    listener.accept(last);
  }

  long nextQueryId() {
    return lastQueryId.incrementAndGet();
  }

  Stream<QueryActivity> runningIn(SessionActivity session) {
    return running.stream().filter(query -> query.session().equals(session));
  }

  void add(SessionActivity session) {
    served.put(session.id(), session);
  }

  void remove(SessionActivity session) {
    served.remove(session.id(), session);
  }

  private Stream<SessionActivity> embeddedSessions() {
    return running.stream().map(QueryActivity::session).filter(SessionActivity::isEmbedded);
  }
}
