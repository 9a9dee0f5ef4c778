package io.accio.engine.activity;

import io.accio.config.AccioException;
import java.net.InetSocketAddress;

/** The connection that a session serves. Any thread may call it, and no call may wait long. */
public interface RemoteClient {
  InetSocketAddress address();

  /** Whether the client has asked for something that has not been answered yet. */
  boolean isBusy();

  /** Cancels what the client is waiting for, if anything, as its own cancel request would. */
  void cancel();

  /** Tells the client why, and ends its connection and its session. */
  void disconnect(AccioException reason);
}
