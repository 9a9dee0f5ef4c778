package io.accio.jdbc.internal;

import org.jspecify.annotations.Nullable;

/**
 * Makes the driver's class loader the thread's for the length of a call. Libraries find their
 * plug-ins through it, and would otherwise find the host application's or none.
 */
final class ContextLoader {
  private ContextLoader() {}

  /** Returns the loader to restore. */
  static @Nullable ClassLoader enter() {
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    restore(ContextLoader.class.getClassLoader());
    return callers;
  }

  static void restore(@Nullable ClassLoader loader) {
    Thread thread = Thread.currentThread();
    if (thread.getContextClassLoader() != loader) {
      thread.setContextClassLoader(loader);
    }
  }
}
