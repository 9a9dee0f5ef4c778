package io.accio.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.LocalConfig;
import io.accio.executor.LocalDatabase;
import io.accio.executor.MemoryLimitException;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockedNameTest {
  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "TEMPORARY TABLE"})
  void aTableCanBeMadeAfterItsCreationHasRunOutOfMemory(String kind) {
    try (LocalDatabase database = new LocalDatabase(LocalConfig.DEFAULT, 4_000_000);
        BufferAllocator memory = new RootAllocator();
        Store store = new Store(database, memory, database.temporaryFile("store.duckdb"), false)) {
      List<String> failed = new ArrayList<>();
      store.write(
          new Cancellation(),
          epoch -> {
            if (failed.isEmpty()) {
              failed.add(createUntilMemoryEnds(kind, epoch.sql(), store));
              throw new Epoch.Redo();
            }
            epoch.sql().run("CREATE %s %s (n INTEGER)", kind, failed.get(0));
          });

      store.write(
          new Cancellation(),
          epoch -> assertThat(epoch.sql().run("INSERT INTO %s VALUES (1)", failed.get(0))).isOne());
      store.threads().close();
    }
  }

  /**
   * Gives the name of the table for which the writer's undo log could not grow. Other sessions hold
   * the memory in undo logs of their own, which take it in the smallest pieces.
   */
  private static String createUntilMemoryEnds(String kind, StoreConnection writer, Store store) {
    List<StoreConnection> others = new ArrayList<>();
    try {
      while (true) {
        others.add(store.connect());
        others.get(others.size() - 1).run("BEGIN; CREATE TEMPORARY TABLE t (n INTEGER)");
      }
    } catch (MemoryLimitException full) {
      // Enough to parse a statement.
      others.subList(0, 8).forEach(StoreConnection::close);
      others.subList(0, 8).clear();
    }
    for (int i = 0; ; i++) {
      try {
        writer.run("CREATE %s t%d (n INTEGER)", kind, i);
      } catch (MemoryLimitException full) {
        others.forEach(StoreConnection::close);
        return "t" + i;
      }
    }
  }
}
