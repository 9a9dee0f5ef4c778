package io.accio.executor;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.catalog.Table;
import io.accio.config.Configuration;
import io.accio.config.LocalConfig;
import io.accio.config.PartitionConfig;
import io.accio.config.SourceConfig;
import io.accio.core.Feedback;
import io.accio.core.LocalQuery;
import io.accio.core.PlanColumn;
import io.accio.core.Pushdown;
import io.accio.core.RewritePlan;
import io.accio.core.fetch.KeyFilters;
import io.accio.dialect.duckdb.DuckDbTarget;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import io.accio.workload.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Runs plans that a test writes by hand, so that it decides exactly what each source is sent. */
final class HandPlans implements AutoCloseable {
  final Sources sources;
  final PlanRunner runner;

  HandPlans(SourceConfig... configs) {
    this(LocalConfig.DEFAULT, configs);
  }

  HandPlans(LocalConfig local, SourceConfig... configs) {
    sources = Sources.open(new Configuration(List.of(configs), local));
    runner = new PlanRunner(sources, local);
  }

  static SourceConfig source(String name, Database database) {
    return SourceConfig.of(name, database.url()).withPartition(new PartitionConfig(16, 1, 4));
  }

  /** Columns named c0, c1 and so on. */
  static List<PlanColumn> columns(SqlType... types) {
    return IntStream.range(0, types.length)
        .mapToObj(index -> new PlanColumn("c" + index, types[index], "", "shop.t.c" + index))
        .toList();
  }

  static Pushdown pushdown(String name, String source, String sql, SqlType... types) {
    return expecting(0, name, source, sql, types);
  }

  static Pushdown expecting(long rows, String name, String source, String sql, SqlType... types) {
    return new Pushdown(
        name,
        source,
        List.of(),
        sql,
        List.of(),
        columns(types),
        List.of(),
        rows,
        List.of(),
        KeyFilters.NONE,
        Feedback.NONE,
        Optional.empty(),
        true,
        Optional.empty(),
        List.of());
  }

  /** The pushdown split by the remainders of an integer expression; its SQL must have no WHERE. */
  static Pushdown split(Pushdown whole, String key, int parts) {
    List<String> partitions =
        IntStream.range(0, parts)
            .mapToObj(part -> whole.sql() + " WHERE " + key + " % " + parts + " = " + part)
            .toList();
    return copy(whole, partitions, whole.dependsOn(), whole.tables());
  }

  static Pushdown after(String dependency, Pushdown pushdown) {
    return copy(pushdown, pushdown.partitions(), List.of(dependency), pushdown.tables());
  }

  static Pushdown over(Table table, Pushdown pushdown) {
    return copy(pushdown, pushdown.partitions(), pushdown.dependsOn(), List.of(table));
  }

  Pushdown over(String table, Pushdown pushdown) {
    Source source = sources.get(pushdown.source());
    return over(source.table(source.defaultSchema(), table).orElseThrow(), pushdown);
  }

  static RewritePlan passThrough(Pushdown only) {
    return new RewritePlan(
        new DuckDbTarget(),
        List.of(only),
        new LocalQuery(List.of(), "", List.of(), true, List.of()),
        only.columns(),
        List.of());
  }

  static RewritePlan throughDuckDb(Pushdown only) {
    return local("SELECT * FROM " + only.name(), only.columns(), only);
  }

  static RewritePlan local(String sql, List<PlanColumn> columns, Pushdown... pushdowns) {
    List<String> names = Arrays.stream(pushdowns).map(Pushdown::name).toList();
    return new RewritePlan(
        new DuckDbTarget(),
        List.of(pushdowns),
        new LocalQuery(List.of(), sql, names, false, List.of()),
        columns,
        List.of());
  }

  ResultStream start(RewritePlan plan) {
    return start(plan, new Cancellation());
  }

  ResultStream start(RewritePlan plan, Cancellation cancellation) {
    return runner.run(
        plan,
        runner.readers(),
        runner.database().admission().newTicket(),
        Duration.ZERO,
        cancellation);
  }

  List<String> run(RewritePlan plan) {
    try (ResultStream result = start(plan)) {
      return lines(result);
    }
  }

  /** The remaining rows, with "|" between their values. */
  static List<String> lines(ResultStream result) {
    List<String> lines = new ArrayList<>();
    ResultStream.Cursor rows = result.cursor();
    while (rows.next()) {
      lines.add(
          String.join(
              "|", IntStream.range(0, result.columns().size()).mapToObj(rows::text).toList()));
    }
    return lines;
  }

  /** Checks that no query holds Arrow memory or a connection. */
  void assertReleased() throws SQLException {
    assertThat(runner.arrowBytes()).isZero();
    for (String name : sources.names()) {
      Source source = sources.get(name);
      int kept = source.dialect().cancelTakesASession() ? 1 : 0;
      // A connection that is thrown away keeps its place until the server has been told.
      while (freeConnections(name) < Math.max(1, source.config().pooledConnections() - kept)) {
        pause();
      }
    }
  }

  int freeConnections(String name) throws SQLException {
    Connection spare = sources.get(name).spareConnection().orElse(null);
    try (spare) {
      return spare == null ? 0 : 1 + freeConnections(name);
    }
  }

  /** Waits for something that another thread or process does. The test's timeout bounds it. */
  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      pause();
    }
  }

  private static void pause() {
    LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
  }

  @Override
  public void close() {
    try (sources) {
      runner.close();
    }
  }

  private static Pushdown copy(
      Pushdown pushdown, List<String> partitions, List<String> dependsOn, List<Table> tables) {
    return new Pushdown(
        pushdown.name(),
        pushdown.source(),
        pushdown.setup(),
        pushdown.sql(),
        partitions,
        pushdown.columns(),
        dependsOn,
        pushdown.estimatedRows(),
        tables,
        KeyFilters.NONE,
        Feedback.NONE,
        Optional.empty(),
        true,
        Optional.empty(),
        List.of());
  }
}
