package io.accio.engine.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.LocalConfig;
import io.accio.engine.local.LocalDatabase;
import io.accio.engine.store.Activity;
import io.accio.engine.store.Epoch;
import io.accio.engine.store.StagedRows;
import io.accio.engine.store.Store;
import io.accio.engine.store.StoreConnection;
import io.accio.engine.store.StoreFolder;
import io.accio.transfer.ArrowMemory;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.FollowedTable;
import io.accio.types.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
  private static final TableName NAME = new TableName("shop", "public", "t");
  private static final FollowedTable FORM =
      new FollowedTable(
          "public", "t", List.of(new FollowedTable.Field("k", SqlType.BIGINT)), List.of("k"));

  @Test
  void scatteredKeysAreSortedAgainAndRunsOfThemAreLeftAlone(@TempDir Path folder) {
    try (BufferAllocator memory = ArrowMemory.newAllocator();
        LocalDatabase database = new LocalDatabase(LocalConfig.DEFAULT.withStorage(folder));
        StoreFolder claimed = StoreFolder.claim(folder);
        Store store = new Store(database, memory, claimed.database(), true);
        Activity activity = store.activity()) {
      SourceReplicas source = new SourceReplicas(store, null, "shop", null, null);
      Replica replica = source.get(NAME);
      write(
          store,
          "SELECT 0::BIGINT AS c1",
          (epoch, rows) -> replica.load(epoch, ReplicaDefinition.followed(NAME, FORM), rows));

      upsert(store, replica, "range(300000, 600000)");
      upsert(store, replica, "range(300000)");
      store.write(new Cancellation(), replica::sort);
      assertThat(descents(store, replica)).isOne();

      for (int start = 0; start < 5; start++) {
        upsert(store, replica, "range(%s, 600000, 5)".formatted(start));
      }
      assertThat(replica.disorder()).isGreaterThan(0.9);
      store.write(new Cancellation(), replica::sort);

      assertThat(descents(store, replica)).isZero();
      assertThat(replica.rows()).isEqualTo(600_000);
      assertThat(replica.disorder()).isZero();
      activity.stop();
    }
  }

  private static void upsert(Store store, Replica replica, String keys) {
    write(
        store,
        "SELECT range AS c1, false AS c2 FROM " + keys,
        (epoch, rows) -> replica.apply(epoch, rows, false));
  }

  private static void write(Store store, String query, BiConsumer<Epoch, StagedRows> work) {
    try (StagedRows rows = store.stage(FORM.changeTypes());
        StoreConnection sql = store.connect()) {
      sql.run("CREATE TABLE %s AS %s", rows.table(), query);
      store.write(new Cancellation(), epoch -> work.accept(epoch, rows));
    }
  }

  /** How often a key is below the one before it. */
  private static long descents(Store store, Replica replica) {
    try (StoreConnection sql = store.connect()) {
      return sql.number(
          "SELECT count(*) FROM (FROM %s.replica_%d QUALIFY c_k < lag(c_k) OVER ())",
          Store.NAME, replica.id());
    }
  }
}
