package io.accio.engine.meaning.random;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.Operation;
import io.accio.config.SourceConfig;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.engine.meaning.Answer;
import io.accio.engine.meaning.ExportedPlans;
import io.accio.engine.meaning.random.Reproducer.SourceSettings;
import io.accio.engine.meaning.random.Reproducer.SourceSetup;
import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Random tables in every kind of source, an Accio with random settings, and a judge with the same
 * rows.
 */
final class World implements AutoCloseable {
  private static final int TABLES_IN_A_SOURCE = 3;
  private static final List<Operation> OPTIONAL =
      List.of(
          Operation.FILTER,
          Operation.PROJECT,
          Operation.JOIN,
          Operation.AGGREGATE,
          Operation.SORT,
          Operation.LIMIT,
          Operation.WINDOW,
          Operation.UNION);

  /** In the units of PostgreSQL's planner: about a tenth of a second. */
  private static final double MOST_COST = 20_000;

  private static final Pattern COST = Pattern.compile("\\.\\.([\\d.]+) rows=");

  /** A hundred times what the judge should take. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** With changes of an hour, of half an hour and at midnight, and with an odd offset. */
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "America/New_York",
          "Australia/Lord_Howe",
          "UTC",
          "Atlantic/Azores",
          "-3.5",
          "UTC");

  private final int mostRows;
  private final String zone;
  private final List<RandomTable> tables = new ArrayList<>();
  private final Map<String, SourceSettings> settings = new HashMap<>();
  private final Path folder = Files.createTempDirectory("accio-random-");
  private final Connection judge;
  private final Accio accio;

  /** With {@code accio.target} set, that engine finishes each query in place of Accio's own. */
  private final ExportedPlans exported;

  /** A third of the worlds, or with {@code fuzz.replicas} all, have copies of some tables. */
  private final RandomCopies copies;

  /** Null unless the queries go through a server. */
  private ServedAnswers served;

  /** With {@code mostRows} above 0 the tables have indexes, and up to that many rows. */
  World(long seed, int mostRows, Servers servers) throws IOException, SQLException {
    this.mostRows = mostRows;
    Dice dice = new Dice(~seed);
    Map<String, String> urls = new HashMap<>();
    for (Store store : Store.values()) {
      for (int i = 0; i < TABLES_IN_A_SOURCE; i++) {
        tables.add(table(dice, store, i));
      }
      List<String> statements =
          tables(store).stream()
              .flatMap(table -> replacing(table, store, table.name()).stream())
              .toList();
      urls.put(store.source(), servers.load(store, folder, statements));
    }
    judge = servers.judge().connect();
    Servers.execute(judge, List.of("SET jit = off", "SET statement_timeout = '2s'"));
    for (RandomTable table : tables) {
      Servers.execute(judge, replacing(table, Store.POSTGRES, table.qualifiedName()));
    }
    String target = System.getProperty("accio.target");
    zone = target == null ? ZONES.get(Math.floorMod(seed, ZONES.size())) : "UTC";
    Servers.execute(judge, List.of(setZone()));
    Configuration sources =
        Configuration.ofUrls(urls).withEachSource(source -> tuned(source, dice));
    accio =
        Accio.open(
            new Configuration(
                sources.sources(), LocalConfig.DEFAULT.withSettings(Map.of("TimeZone", zone))));
    exported = target == null ? null : new ExportedPlans(target);
    boolean replicated = target == null && (seed % 3 == 1 || Boolean.getBoolean("fuzz.replicas"));
    copies = replicated ? new RandomCopies(accio, tables, dice) : null;
  }

  /** Has the queries go through a server from now on. */
  void serve(Servers servers, BiFunction<Accio, Closer, Database> start) throws SQLException {
    served = new ServedAnswers(accio, servers.judge(), setZone(), start);
  }

  List<RandomTable> tables(Store store) {
    return tables.stream().filter(table -> table.store() == store).toList();
  }

  Answer expected(String sql) {
    return served == null ? Answer.of(judge, sql) : served.expected(sql);
  }

  /** Whether the judge expects to be quick. Many random joins of large tables would take hours. */
  boolean isAffordable(String sql) {
    if (mostRows == 0) {
      return true;
    }
    Answer plan = Answer.of(judge, "EXPLAIN " + sql);
    Matcher cost = COST.matcher(plan.error() == null ? plan.rows().get(0).get(0) : "");
    return !cost.find() || Double.parseDouble(cost.group(1)) <= MOST_COST;
  }

  Answer actual(String sql, RewriteOptions options) {
    if (exported != null) {
      return exported.answer(accio.rewriter(), sql, options);
    } else if (served != null) {
      return served.actual(sql, options);
    }
    Cancellation cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> cancellation.cancel(new AccioException(ErrorCode.CANCELLED, "Too slow.")));
    return copies == null
        ? Answer.evenIfBroken(() -> accio.query(sql, List.of(), options, cancellation))
        : copies.answer(sql, options, cancellation);
  }

  /** The arguments of {@code scripts/fuzz} after the query's number that lead to this world. */
  String arguments() {
    return (mostRows == 0 ? "" : " -Dfuzz.rows=" + mostRows)
        + (served == null ? "" : " -Dfuzz.server");
  }

  /** The query with the tables that it reads, their sources' settings and their replicas. */
  Reproducer reproducer(String sql, RewriteOptions options, boolean ordered) {
    List<RandomTable> read =
        tables.stream().filter(table -> sql.contains(table.qualifiedName())).toList();
    List<SourceSetup> sources = new ArrayList<>();
    for (Store store : read.stream().map(RandomTable::store).distinct().toList()) {
      List<String> statements =
          read.stream()
              .filter(table -> table.store() == store)
              .flatMap(table -> creating(table, store, table.name()).stream())
              .toList();
      sources.add(new SourceSetup(store, settings.get(store.source()), statements));
    }
    List<String> inJudge =
        read.stream()
            .flatMap(table -> creating(table, Store.POSTGRES, table.qualifiedName()).stream())
            .toList();
    List<String> inAccio = new ArrayList<>(List.of(setZone()));
    if (copies != null) {
      inAccio.addAll(copies.statements(read, sql));
    }
    return new Reproducer(sources, inJudge, inAccio, options, ordered, sql);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (judge;
        exported) {
      if (served != null) {
        served.close();
      }
      accio.close();
    }
    MoreFiles.deleteRecursively(folder);
  }

  private String setZone() {
    return "SET TIME ZONE '" + zone + "'";
  }

  /** Beside large tables there are smaller ones, whose keys are sent to them. */
  private RandomTable table(Dice dice, Store store, int number) {
    String name = "t" + number;
    if (mostRows == 0 || (number == 0 && dice.percent(50))) {
      return RandomTable.of(dice, store, name);
    }
    int most = List.of(mostRows / 400, mostRows / 10, mostRows).get(number);
    return RandomTable.indexed(
        dice, store, name, dice.percent(25) ? most : dice.between(most / 10, most));
  }

  private SourceConfig tuned(SourceConfig source, Dice dice) {
    boolean restricted = dice.percent(25);
    Set<Operation> disabled =
        Set.copyOf(OPTIONAL.stream().filter(operation -> restricted && dice.percent(40)).toList());
    settings.put(source.name(), new SourceSettings(disabled, dice.percent(60), dice.percent(30)));
    return settings.get(source.name()).applyTo(source);
  }

  private static List<String> replacing(RandomTable table, Store where, String name) {
    List<String> statements = new ArrayList<>(List.of("DROP TABLE IF EXISTS " + name));
    statements.addAll(creating(table, where, name));
    return statements;
  }

  private static List<String> creating(RandomTable table, Store where, String name) {
    List<String> statements = new ArrayList<>(table.statements(where, name));
    if (where.isPostgres() || where == Store.MARIADB) {
      statements.add((where.isPostgres() ? "ANALYZE " : "ANALYZE TABLE ") + name);
    }
    return statements;
  }
}
