package io.accio.engine.admin;

import static java.util.stream.Collectors.toMap;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.ListenAddress;
import io.accio.engine.storage.LazyStore;
import io.accio.executor.PlanRunner;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.store.Health;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.replica.Replica;
import io.accio.store.view.View;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a process that runs the engine as a server needs of it. Safe to share between threads. */
public final class Administration {
  private final Sources sources;
  private final PlanRunner runner;
  private final LazyStore storage;
  private volatile @Nullable Runnable reload;

  public Administration(Sources sources, PlanRunner runner, LazyStore storage) {
    this.sources = sources;
    this.runner = runner;
    this.storage = storage;
  }

  /** Opens or makes the configured store now. Gives its folder, which only its owner can open. */
  public Path openStore() {
    storage.open();
    return storage.folder().path();
  }

  /**
   * Says that a server runs this engine.
   *
   * @param address is given to any other process that finds the store held
   * @param onReload what {@code pg_reload_conf()} does
   */
  public void announce(ListenAddress address, Runnable onReload) {
    storage.folder().noteServer(address);
    reload = onReload;
  }

  public EngineStatus status() {
    Optional<StoreCatalog> store = storage.ifOpen();
    List<Replica> replicas = store.map(open -> open.replicas().all()).orElse(List.of());
    List<Source> all =
        sources.names().stream().map(sources::find).flatMap(Optional::stream).toList();
    return new EngineStatus(
        store.stream().allMatch(open -> open.store().health().isCurrent()),
        all.stream().collect(toMap(Source::name, Source::connectionsInUse)),
        all.stream().collect(toMap(Source::name, source -> source.isUnreachable() ? 1 : 0)),
        byState(store.stream().flatMap(open -> open.views().stream()).map(View::health)),
        byState(replicas.stream().map(Replica::health)),
        replicas.stream().map(Replica::lag).max(Duration::compareTo).orElse(Duration.ZERO),
        runner.arrowBytes());
  }

  public void reload() {
    Runnable action = reload;
    if (action == null) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "pg_reload_conf works only in accio serve.")
          .withHint("In Java, call Accio.reload.");
    }
    action.run();
  }

  private static Map<String, Integer> byState(Stream<Health> all) {
    List<Health.State> states = all.map(Health::state).toList();
    return Stream.of(Health.State.values())
        .collect(toMap(Health.State::toString, state -> Collections.frequency(states, state)));
  }
}
