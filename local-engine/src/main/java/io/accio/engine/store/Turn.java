package io.accio.engine.store;

import io.accio.transfer.Cancellation;
import java.util.concurrent.locks.ReentrantLock;

/** A fair lock, the wait for which can be cancelled. */
public final class Turn {
  private final ReentrantLock lock = new ReentrantLock(true);

  public void take(Cancellation stop, Runnable work) {
    // Interrupts come only while we wait: one that hit the work could close a file under it.
    stop.interruptibly(
        () -> {
          try {
            lock.lockInterruptibly();
            return lock;
          } catch (InterruptedException e) {
            throw Activity.interrupted();
          }
        });
    try {
      stop.check();
      work.run();
    } finally {
      lock.unlock();
    }
  }
}
