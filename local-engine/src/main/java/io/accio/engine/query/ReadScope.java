package io.accio.engine.query;

import io.accio.transfer.Cancellation;
import io.accio.transfer.Readers;
import java.util.function.Supplier;

/** Which state of the data one statement reads. By default, each query takes its own snapshots. */
@FunctionalInterface
public interface ReadScope {
  Readers readers();

  /** Does the work of planning, which may ask the sources about their tables. */
  default <T> T planning(Cancellation cancellation, Supplier<T> work) {
    return work.get();
  }

  /** Called before each attempt to run a query that was planned with this look at the store. */
  default void beforeRun(LocalRelations lookup) {}

  /** Called once its first rows are ready. It throws if they may be of the wrong state. */
  default void afterStart(LocalRelations lookup) {}
}
