package io.accio.engine.activity;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The sessions of one engine. Safe to share between threads. */
public final class Activity {
  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, SessionActivity> listed = new ConcurrentHashMap<>();

  public SessionActivity newSession() {
    int id;
    do {
      id = lastId.incrementAndGet() & Integer.MAX_VALUE;
    } while (id == 0 || listed.containsKey(id));
    return new SessionActivity(this, id);
  }

  public List<SessionActivity> sessions() {
    return List.copyOf(listed.values());
  }

  public Optional<SessionActivity> session(int id) {
    return Optional.ofNullable(listed.get(id));
  }

  void add(SessionActivity session) {
    listed.put(session.id(), session);
  }

  void remove(SessionActivity session) {
    listed.remove(session.id(), session);
  }
}
