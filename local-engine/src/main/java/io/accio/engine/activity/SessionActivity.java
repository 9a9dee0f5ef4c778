package io.accio.engine.activity;

import io.accio.config.AccioException;
import org.jspecify.annotations.Nullable;

/** One session, as other sessions see it. */
public final class SessionActivity {
  private final Activity all;
  private final int id;
  private volatile @Nullable RemoteClient client;

  SessionActivity(Activity all, int id) {
    this.all = all;
    this.id = id;
  }

  /** What PostgreSQL calls the backend's process ID. It is positive. */
  public int id() {
    return id;
  }

  /** Lists the session until it is closed. */
  public void serve(RemoteClient connected) {
    client = connected;
    all.add(this);
  }

  public void cancel() {
    RemoteClient connected = client;
    if (connected != null) {
      connected.cancel();
    }
  }

  public void terminate(AccioException reason) {
    RemoteClient connected = client;
    if (connected != null) {
      connected.disconnect(reason);
    }
  }

  /** The session has been closed. */
  public void end() {
    all.remove(this);
  }
}
