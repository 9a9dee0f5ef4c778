package io.accio.bench;

import static com.google.common.base.Preconditions.checkArgument;

import io.accio.core.Optimization;
import io.accio.core.Strategy;
import io.accio.workload.BenchmarkQuery;
import io.accio.workload.Layout;
import io.accio.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a workload's queries on each system. A new suite is a subclass that names its workload. */
abstract class SuiteCommand implements Callable<Integer> {
  enum Peer {
    TRINO,
    POSTGRES,
    DUCKDB,
    SPARK
  }

  enum Engine {
    DUCKDB,
    SPARK
  }

  enum Data {
    LIVE,
    REPLICAS
  }

  enum Split {
    ON,
    OFF
  }

  @Option(
      names = "--layout",
      split = ",",
      paramLabel = "NAME",
      description = "Any of the workload's named layouts, such as a and b, and random:SEED.")
  private List<String> layouts = List.of("b");

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "PEER",
      description =
          "Any of trino, postgres and duckdb (each holding all the data) and spark (over its JDBC source).")
  private List<Peer> peers = List.of();

  @Option(
      names = "--data",
      split = ",",
      paramLabel = "live|replicas",
      description =
          "Whether Accio reads the sources or a replica of each table; live,replicas runs both.")
  private List<Data> data = List.of(Data.LIVE);

  @Option(
      names = "--engine",
      paramLabel = "duckdb|spark",
      description = "What finishes Accio's plans.")
  private Engine engine = Engine.DUCKDB;

  @Option(
      names = "--strategies",
      split = ",",
      paramLabel = "NAME",
      description = "Accio's join strategies: any of ${COMPLETION-CANDIDATES}.")
  private List<Strategy> strategies = List.of(Strategy.BENEFIT);

  @Option(
      names = "--split",
      split = ",",
      paramLabel = "on|off",
      description = "Whether Accio splits large reads; on,off runs both.")
  private List<Split> splits = List.of(Split.ON);

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "NAME",
      description = "Also runs Accio with each of these off: any of ${COMPLETION-CANDIDATES}.")
  private List<Optimization> without = List.of();

  @Option(
      names = "--baseline",
      paramLabel = "CHECKOUT",
      description = "Also runs the Accio of another checkout, to compare two commits.")
  private @Nullable Path baseline;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Untimed passes after the first, which counts bytes.")
  private int warmUps = 1;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed passes; a query's time is their median.")
  private int runs = 3;

  @Option(
      names = "--check",
      description = "Only check the answers: one cold pass of each combination.")
  private boolean check;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "When to give up on a query.")
  private int timeout = 60;

  @Option(names = "--memory-limit", paramLabel = "MB", description = "Accio's memoryLimit.")
  private @Nullable Long memoryMegabytes;

  @Option(
      names = "--bandwidth",
      paramLabel = "RATE",
      converter = Network.Bandwidth.class,
      description = "Caps the link to the sources, such as 1gbit or 100mbit.")
  private @Nullable Double bitsPerSecond;

  @Option(
      names = "--latency",
      paramLabel = "TIME",
      converter = Network.Latency.class,
      description = "Adds to each round trip, such as 20ms.")
  private @Nullable Duration latency;

  @Option(
      names = "--trino-jdk",
      paramLabel = "FOLDER",
      description = "A JDK 24 or later for Trino; by default one in /usr/lib/jvm.")
  private @Nullable Path trinoJdk;

  @Mixin private final CommonOptions common = new CommonOptions();

  abstract Workload workload();

  /** The names of the queries to run; none for all. */
  abstract List<String> only();

  @Override
  public Integer call() throws IOException {
    checkArgument(runs > 0 && timeout > 0, "--runs and --timeout must be 1 or more.");
    checkArgument(warmUps >= 0, "--warm-ups must be 0 or more.");
    PrintWriter progress = common.progress();
    Workload workload = workload();
    List<Layout> placements = layouts.stream().distinct().map(workload::layout).toList();
    List<BenchmarkQuery> queries = chosenQueries(workload);
    List<SystemUnderTest> systems = systems(workload, progress);
    Network network = Network.of(bitsPerSecond, latency);
    Suite.Passes passes = check ? new Suite.Passes(0, 0) : new Suite.Passes(warmUps, runs);

    List<Series> results = new ArrayList<>();
    try (BenchmarkSources sources = BenchmarkSources.start(workload, common.cache(), progress);
        Link link = new Link(network)) {
      Suite suite = new Suite(sources.answers(queries), sources.route(link), passes, progress);
      // One system at a time, so that none has an idle rival's compiler and collector beside it.
      for (SystemUnderTest system : systems) {
        results.addAll(suite.measure(system, placements, Duration.ofSeconds(timeout)));
      }
    }

    Report report = new Report(workload.name(), Machine.current(), network, passes, results);
    common.publish(workload.name(), report, ReportTable.of(report), ReportChart.of(report));
    return results.stream().allMatch(series -> series.peer() || series.allRight()) ? 0 : 1;
  }

  private List<BenchmarkQuery> chosenQueries(Workload workload) {
    List<BenchmarkQuery> all = workload.queries();
    return only().isEmpty()
        ? all
        : only().stream().map(name -> find(name, all)).distinct().toList();
  }

  private static BenchmarkQuery find(String name, List<BenchmarkQuery> queries) {
    return queries.stream()
        .filter(query -> query.name().equalsIgnoreCase(name) || query.name().equals("q" + name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("There is no query " + name + " among " + queries));
  }

  private List<SystemUnderTest> systems(Workload workload, PrintWriter progress)
      throws IOException {
    List<SystemUnderTest> systems = new ArrayList<>();
    if (data.contains(Data.REPLICAS)) {
      systems.add(
          new ReplicasSystem("accio with replicas", memoryLimit(), AccioProcess.THIS_BUILD));
    }
    for (Strategy strategy : data.contains(Data.LIVE) ? strategies : List.<Strategy>of()) {
      for (Split split : splits) {
        String name =
            (engine == Engine.SPARK ? "accio on spark" : "accio")
                + (strategies.equals(List.of(Strategy.BENEFIT)) ? "" : " " + strategy.name())
                + (split == Split.ON ? "" : " unsplit");
        systems.add(accio(name.toLowerCase(Locale.ROOT), strategy, Set.of(), split == Split.ON));
      }
    }
    for (Optimization off : without) {
      String name = "accio without " + off.name().toLowerCase(Locale.ROOT);
      systems.add(accio(name, Strategy.BENEFIT, Set.of(off), true));
    }
    if (baseline != null) {
      Path jars = baseline.resolve("bench/target/harness");
      checkArgument(Files.isDirectory(jars), "First run scripts/bench --help in %s.", baseline);
      String classPath = jars + "/*";
      for (Data each : data) {
        systems.add(
            each == Data.LIVE
                ? new AccioSystem(
                    "baseline", Strategy.BENEFIT, Set.of(), true, memoryLimit(), classPath)
                : new ReplicasSystem("baseline with replicas", memoryLimit(), classPath));
      }
    }
    for (Peer peer : peers) {
      systems.addAll(
          switch (peer) {
            case TRINO ->
                List.of(
                    new TrinoSystem(TrinoInstallation.prepare(common.cache(), trinoJdk, progress)));
            case POSTGRES -> List.of(new PostgresSystem());
            case DUCKDB -> List.of(new DuckDbSystem(workload, common.cache()));
            case SPARK -> SparkSystem.peers();
          });
    }
    return systems;
  }

  private SystemUnderTest accio(
      String name, Strategy strategy, Set<Optimization> off, boolean split) {
    return engine == Engine.SPARK
        ? new SparkSystem(name, SparkSystem.Reader.ACCIO, strategy, off, split)
        : new AccioSystem(name, strategy, off, split, memoryLimit(), AccioProcess.THIS_BUILD);
  }

  private @Nullable Long memoryLimit() {
    return memoryMegabytes == null ? null : memoryMegabytes * 1_000_000;
  }
}
