package io.accio.transfer;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A fair, reentrant lock, the wait for which can be cancelled. */
public final class CancellableLock {
  private final ReentrantLock lock = new ReentrantLock(true);

  public void take(Cancellation stop, Runnable work) {
    get(
        stop,
        () -> {
          work.run();
          return work;
        });
  }

  public <T> T get(Cancellation stop, Supplier<T> work) {
    // Interrupts come only while we wait: one that hit the work could close a file under it.
    if (lock.hasQueuedThreads() || !lock.tryLock()) {
      stop.interruptibly(this::await);
    }
    try {
      stop.check();
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** Does work only if nobody has the lock, and tells whether it did. */
  public boolean takeIfFree(Runnable work) {
    return takeWithin(Duration.ZERO, work);
  }

  /** Likewise, but waits so long for the lock. */
  public boolean takeWithin(Duration wait, Runnable work) {
    if (!Uninterruptibles.tryLockUninterruptibly(lock, wait)) {
      return false;
    }
    try {
      work.run();
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** For work that must be done even on a thread that has been interrupted. */
  public void takeUninterruptibly(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller unlocks.
  private boolean await() {
    try {
      lock.lockInterruptibly();
      return true;
    } catch (InterruptedException e) {
      throw Cancellation.interrupted();
    }
  }
}
