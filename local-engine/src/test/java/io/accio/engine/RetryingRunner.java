package io.accio.engine;

import io.accio.config.Configuration;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.core.RewritePlan;
import io.accio.engine.query.LocalRelations;
import io.accio.engine.query.QueryAttempts;
import io.accio.engine.query.QueryOptions;
import io.accio.engine.store.Client;
import io.accio.executor.PlanRunner;
import io.accio.source.Sources;
import io.accio.store.Namespace;
import io.accio.store.view.SchemaChanges;
import io.accio.transfer.Cancellation;
import io.accio.types.Zone;
import java.util.List;

/** The executor under the engine's retry loop, with no planner and no store. */
final class RetryingRunner implements AutoCloseable {
  final Sources sources;
  final PlanRunner runner;
  private final Accio empty = Accio.open(new Configuration(List.of(), LocalConfig.DEFAULT));

  RetryingRunner(LocalConfig local, SourceConfig... configs) {
    sources = Sources.open(new Configuration(List.of(configs), local));
    runner = new PlanRunner(sources, local);
  }

  QueryResult start(RewritePlan plan) {
    return start(plan, new Cancellation());
  }

  QueryResult start(RewritePlan plan, Cancellation cancellation) {
    return new StreamedResult(
        new QueryAttempts(runner, runner::readers, this::lookup, QueryOptions.DEFAULT, cancellation)
            .run(plan),
        Zone.UTC);
  }

  List<String> run(RewritePlan plan) {
    try (QueryResult result = start(plan)) {
      return Client.lines(result);
    }
  }

  /** A look at a store that is never opened. */
  LocalRelations lookup(QueryOptions settings) {
    return new LocalRelations(
        empty.shared(),
        new Namespace(),
        SchemaChanges.NONE,
        null,
        null,
        settings,
        new Cancellation());
  }

  @Override
  public void close() {
    try (sources;
        empty) {
      runner.close();
    }
  }
}
