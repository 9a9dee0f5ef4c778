package io.accio.engine.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import io.accio.config.AccioException;
import io.accio.config.ChangesConfig;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.QueryResult;
import io.accio.engine.store.FaultyDisk.Calls;
import io.accio.engine.store.StoreModel.Derived;
import io.accio.engine.store.StoreModel.Step;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The life of one store on a {@link FaultyDisk}. */
final class DiskFaultRun implements AutoCloseable {
  private static final int MEGABYTE = 1 << 20;

  private enum Fault {
    FULL,
    CUT,
    FAILING,
    GONE
  }

  private final FaultyDisk disk;
  private final Database source;
  private final Path storage;
  private final StoreModel model = new StoreModel();
  private final List<String> history = new ArrayList<>();
  private Client client;

  /** A step whose error said that it may have been stored, until the store has been reopened. */
  private Step inDoubt;

  DiskFaultRun(FaultyDisk disk, Database source) throws IOException {
    this.disk = disk;
    this.source = source;
    this.storage = Files.createTempDirectory(disk.root(), "storage");
    StoreModel.resetSource(source);
    this.client = open();
  }

  List<String> history() {
    return history;
  }

  /** The log has room for the commit that is due a checkpoint, and the file has none for that. */
  void failACheckpointAndGoOn() {
    succeed(model.createTable(), Derived.FOLLOWED.create());
    disk.fill(20 * MEGABYTE);
    while (attempt(model.insert(90_000, 1))) {
      model.checkLocal(client);
    }
    model.checkLocal(client);
    assertThat(files().get(1).toFile().length())
        .as("the log, which a checkpoint would have emptied")
        .isGreaterThan(16 * MEGABYTE);
    disk.repair();
    succeed(model.insert(10, 1), model.delete(360_001, 1_000_000), model.delete(5, 5));
    finish();
  }

  void openAndDropOnAFullDisk() {
    succeed(model.createTable(), Derived.TOTAL.create(), Derived.FOLLOWED.create());
    succeed(Derived.FOLLOWED_REPLICA.create(), model.insert(1000, 1));
    disk.fill(0);
    client.fails(model.insert(1000, 1).statements().get(0), ErrorCode.OUT_OF_RESOURCES);
    client.close();
    disk.fill(0);
    client = open();
    assertThat(client.value("SELECT c FROM total")).isEqualTo("1000");
    dropEverything();
  }

  void failToCreateTheStore() {
    for (int bytes : List.of(0, 100, 5000, 9000)) {
      disk.cutAt(bytes);
      assertThat(attempt(model.createTable())).isFalse();
      disk.repair();
    }
    succeed(model.createTable());
    finish();
  }

  /** The commit is whole in the log, where the next opening would find it. */
  void failASyncUnderAnUnreadResult() {
    succeed(model.createTable(), Derived.TOTAL.create(), model.insert(3000, 1));
    try (QueryResult unread = client.result("SELECT a.k, b.k FROM t a, t b")) {
      disk.fail(Calls.SYNCS, 1, files());
      assertThat(attempt(model.delete(1, 10))).isFalse();
      assertThat(attempt(Derived.TOTAL.drop())).isFalse();
      disk.repair();
      succeed(model.delete(20, 30));
      assertThatThrownBy(() -> drain(unread)).hasMessageContaining("store was reopened");
    }
    finish();
  }

  /** Tells what the fault was, and whether any statement failed of it. */
  String random(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    for (int steps = random.nextInt(12); steps > 0; steps--) {
      succeed(next(random));
    }
    Fault fault = Fault.values()[(int) (seed % Fault.values().length)];
    start(fault, random);
    int failures = 0;
    for (int step = 0; step < 25 && failures < 3 && inDoubt == null; step++) {
      if (!attempt(next(random))) {
        failures++;
        checkIfReadable(fault);
      }
    }
    if (random.nextBoolean()) {
      // Going on in the same instance settles a doubt: the write is absent.
      inDoubt = null;
      note("repair");
      disk.repair();
      Client.eventually(() -> fault != Fault.GONE || isReadable());
    } else if (fault == Fault.FULL) {
      restart();
      checkIfReadable(fault);
      disk.repair();
    } else {
      note("close, and repair");
      client.close();
      disk.repair();
      client = open();
    }
    if (inDoubt != null && !model.matches(client)) {
      inDoubt.effect().accept(model);
    }
    succeed(model.hasTable() ? model.insert(5, 1) : model.createTable());
    model.checkAll(client, source);
    for (int steps = 0; steps < 3; steps++) {
      succeed(next(random));
    }
    finish();
    return fault + (failures == 0 ? " unnoticed" : "");
  }

  @Override
  public void close() throws IOException {
    disk.repair();
    client.close();
    source.execute(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
            + " WHERE database = current_database() AND NOT active");
    MoreFiles.deleteRecursively(storage);
  }

  private Step next(Random random) {
    if (random.nextInt(3) == 0) {
      StoreModel.changeSource(source, random);
    }
    return model.next(random);
  }

  private void start(Fault fault, Random random) {
    // Only the larger amounts let the log grow until a checkpoint.
    int bytes = random.nextInt(random.nextBoolean() ? 2 * MEGABYTE : 24 * MEGABYTE);
    List<Calls> writing = List.of(Calls.WRITES, Calls.SYNCS, Calls.BLOCK_WRITES);
    Calls calls = fault == Fault.GONE ? Calls.ALL : writing.get(random.nextInt(writing.size()));
    int nth = 1 + random.nextInt(8);
    note("%s: %s bytes, or %s from call %s".formatted(fault, bytes, calls, nth));
    switch (fault) {
      case FULL -> disk.fill(bytes);
      case CUT -> disk.cutAt(bytes);
      case FAILING, GONE -> disk.fail(calls, nth, files());
    }
  }

  /** A store that was never made has nothing to read, and one whose disk is gone may refuse to. */
  private void checkIfReadable(Fault fault) {
    if (model.hasTable() && fault != Fault.GONE && inDoubt == null) {
      model.checkLocal(client);
    } else {
      isReadable();
    }
  }

  private boolean isReadable() {
    try {
      model.checkLocal(client);
      return true;
    } catch (AccioException e) {
      return false;
    }
  }

  private void succeed(Step... steps) {
    for (Step step : steps) {
      note(String.join("; ", step.statements()));
      client.run(step.statements().toArray(String[]::new));
      step.effect().accept(model);
    }
  }

  private boolean attempt(Step step) {
    try {
      succeed(step);
      return true;
    } catch (AccioException e) {
      note("  " + e.code() + ": " + e.getMessage());
      assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL);
      client.session().rollback();
      if (e.getMessage().contains("may have been stored")) {
        inDoubt = step;
      }
      return false;
    }
  }

  private void finish() {
    restart();
    model.checkAll(client, source);
    dropEverything();
  }

  private void dropEverything() {
    model.dropDerived().forEach(this::succeed);
    model.checkLocal(client);
    String slots = "SELECT 1 FROM pg_replication_slots WHERE database = current_database()";
    Client.eventually(() -> source.query(slots).isEmpty());
  }

  private void restart() {
    note("restart");
    client.close();
    client = open();
  }

  private Client open() {
    return Client.open(
        storage,
        SourceConfig.of("plain", source.url()),
        SourceConfig.of("logged", source.url()).withChanges(ChangesConfig.LOG));
  }

  private List<Path> files() {
    Path folder = LocalConfig.storeFolder(storage);
    return List.of(folder.resolve("data.duckdb"), folder.resolve("data.duckdb.wal"));
  }

  private void note(String event) {
    history.add(event);
  }

  private static void drain(QueryResult result) {
    while (result.rows().next()) {
      assertThat(result.rows().text(0)).isNotNull();
    }
  }
}
