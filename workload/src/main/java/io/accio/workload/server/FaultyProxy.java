package io.accio.workload.server;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A loopback port that leads to a throwaway server's, over a network that fails on demand. */
public final class FaultyProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddresses.forString(Daemon.LOOPBACK);
  private static final int CHUNK_BYTES = 32 << 10;
  private static final int NOWHERE = 0;

  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("proxy-%d").build());
  private volatile int serverPort;
  private boolean stalled;
  private long bytesToTrigger;
  private @Nullable Runnable trigger;

  public FaultyProxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      listener = new ServerSocket(0, 0, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Hangs up on new connections, until {@link #leadTo}. */
  public void refuse() {
    serverPort = NOWHERE;
  }

  public void leadTo(int port) {
    serverPort = port;
  }

  /** Ends every connection: with a reset, or else as if the other side had finished. */
  public void cut(boolean reset) {
    for (Socket socket : List.copyOf(sockets)) {
      try {
        socket.setSoLinger(reset, 0);
      } catch (IOException ignored) {
        // It has ended by itself.
      }
      hangUp(socket);
    }
  }

  /** Passes nothing on, not even the end of a connection, until {@link #resume}. */
  public synchronized void stall() {
    stalled = true;
  }

  public synchronized void resume() {
    stalled = false;
    notifyAll();
  }

  /** Runs the action once the server has sent just so many more bytes; null runs none. */
  public synchronized void afterBytes(long bytes, @Nullable Runnable action) {
    bytesToTrigger = bytes;
    trigger = action;
  }

  @Override
  public void close() {
    hangUp(listener);
    cut(true);
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        sockets.add(client);
        threads.execute(() -> relay(client));
      }
    } catch (IOException closed) {
      hangUp(listener);
    }
  }

  private void relay(Socket client) {
    int port = serverPort;
    if (port == NOWHERE) {
      hangUp(client);
      return;
    }
    try {
      Socket server = new Socket(LOOPBACK, port);
      sockets.add(server);
      threads.execute(() -> carry(client, server, false));
      carry(server, client, true);
    } catch (IOException refused) {
      hangUp(client);
    }
  }

  private void carry(Socket from, Socket to, boolean counted) {
    byte[] buffer = new byte[CHUNK_BYTES];
    try {
      to.setTcpNoDelay(true);
      int length;
      do {
        length = from.getInputStream().read(buffer, 0, counted ? allowance() : CHUNK_BYTES);
        awaitResumption();
        if (length > 0) {
          to.getOutputStream().write(buffer, 0, length);
          count(counted ? length : 0).run();
        }
      } while (length > 0);
    } catch (IOException | InterruptedException ignored) {
      // Either way, both sides are hung up on.
    } finally {
      hangUp(from);
      hangUp(to);
    }
  }

  private synchronized int allowance() {
    return trigger == null ? CHUNK_BYTES : (int) Math.max(1, Math.min(CHUNK_BYTES, bytesToTrigger));
  }

  /** Gives what is to be run now that so many more bytes have passed. */
  private synchronized Runnable count(int bytes) {
    Runnable action = trigger;
    bytesToTrigger -= bytes;
    if (action == null || bytes == 0 || bytesToTrigger > 0) {
      return () -> {};
    }
    trigger = null;
    return action;
  }

  private synchronized void awaitResumption() throws InterruptedException {
    while (stalled) {
      wait();
    }
  }

  private void hangUp(Closeable socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
