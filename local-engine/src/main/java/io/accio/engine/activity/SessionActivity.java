package io.accio.engine.activity;

import io.accio.config.AccioException;
import io.accio.transfer.Cancellation;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One session, as other sessions see it. One that serves a client is listed until it is closed. An
 * embedded one need never be closed, so it is listed only while it has a statement running.
 */
public final class SessionActivity {
  /** What only the session itself knows. Any thread may ask. */
  public interface Subject {
    Caller caller();

    /** What it is while it is not active. */
    SessionRecord.State idleState();

    @Nullable Instant transactionStarted();
  }

  private final Activity all;
  private final int id;
  private final Subject subject;
  private final Instant started = Instant.now();
  private volatile @Nullable RemoteClient client;
  private volatile @Nullable QueryActivity latest;

  SessionActivity(Activity all, int id, Subject subject) {
    this.all = all;
    this.id = id;
    this.subject = subject;
  }

  /** What PostgreSQL calls the backend's process ID. It is positive. */
  public int id() {
    return id;
  }

  public Caller caller() {
    return subject.caller();
  }

  /** Lists the session until it is closed. */
  public void serve(RemoteClient connected) {
    client = connected;
    all.add(this);
  }

  public SessionRecord record() {
    RemoteClient connected = client;
    QueryActivity query = latest;
    boolean active = connected == null ? !running().isEmpty() : connected.isBusy();
    return new SessionRecord(
        id,
        caller(),
        clientAddress(),
        started,
        active ? SessionRecord.State.ACTIVE : subject.idleState(),
        subject.transactionStarted(),
        query == null ? null : query.record());
  }

  public void cancel() {
    RemoteClient connected = client;
    if (connected == null) {
      running().forEach(Cancellation::cancel);
    } else {
      connected.cancel();
    }
  }

  /** Ends its client's connection. An embedded session only has its statements fail. */
  public void terminate(AccioException reason) {
    RemoteClient connected = client;
    if (connected == null) {
      running().forEach(statement -> statement.cancel(reason));
    } else {
      connected.disconnect(reason);
    }
  }

  /** Runs a statement, which is listed with every result that this thread opens meanwhile. */
  public <T> T track(
      String sql, Cancellation cancellation, Supplier<T> work, ToLongFunction<T> changedRows) {
    QueryActivity query = new QueryActivity(all, this, sql, cancellation);
    latest = query;
    T outcome;
    try {
      outcome = all.run(query, work);
    } catch (RuntimeException | Error e) {
      query.returned(0, e);
      throw e;
    }
    query.returned(changedRows.applyAsLong(outcome), null);
    return outcome;
  }

  /** Parses or checks a statement, which is listed only if that fails. */
  public <T> T trackFailure(String sql, Supplier<T> work) {
    try {
      return work.get();
    } catch (AccioException e) {
      QueryActivity query = new QueryActivity(all, this, sql, new Cancellation());
      latest = query;
      query.returned(0, e);
      throw e;
    }
  }

  /** The session has been closed. */
  public void end() {
    all.remove(this);
  }

  @Nullable InetSocketAddress clientAddress() {
    RemoteClient connected = client;
    return connected == null ? null : connected.address();
  }

  boolean isEmbedded() {
    return client == null;
  }

  private List<Cancellation> running() {
    return all.runningIn(this).map(QueryActivity::cancellation).toList();
  }
}
