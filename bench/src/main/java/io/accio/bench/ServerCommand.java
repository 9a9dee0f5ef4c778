package io.accio.bench;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.CountingOutputStream;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import io.accio.bench.DriverReport.Pair;
import io.accio.workload.server.AccioServer;
import io.accio.workload.server.Database;
import io.accio.workload.tpch.Tpch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    description = {
      "Times a lookup through the server beside the embedded driver, and a large table and psql's"
          + " \\d beside PostgreSQL."
    })
final class ServerCommand implements Callable<Integer> {
  private static final int CUSTOMERS = 100_000;
  private static final int FETCH_SIZE = 10_000;
  private static final int LATER_DESCRIPTIONS = 5;

  @Option(names = "--scale", description = "TPC-H's scale factor; 1 has 6 million rows.")
  private double scale = 1;

  @Option(names = "--tables", paramLabel = "N", description = "The tables of the large source.")
  private int tables = 10_000;

  @Option(
      names = "--lookups",
      paramLabel = "N",
      description = "Timed lookups, after as many untimed.")
  private int lookups = 20_000;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed reads of the large table in each way, after as many untimed.")
  private int runs = 3;

  @Mixin private final CommonOptions common = new CommonOptions();

  private interface Measure<T> {
    T on(Database server) throws SQLException, IOException;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    checkArgument(
        runs > 0 && lookups > 0 && tables >= DriverSources.FEW_TABLES,
        "--runs and --lookups must be 1 or more, and --tables %s or more.",
        DriverSources.FEW_TABLES);
    PrintWriter progress = common.progress();
    Pair lookup;
    Map<String, Pair> descriptions;
    Map<String, Pair> transfers;
    try (DriverSources sources =
        DriverSources.start(
            DriverSources.Product.POSTGRES, CUSTOMERS, tables, common.cache(), progress)) {
      progress.println("Timing lookups and \\d");
      lookup = serving(sources.few(), server -> lookup(sources.few(), server));
      descriptions = serving(sources.many(), server -> descriptions(sources.many(), server));
    }
    try (BenchmarkSources sources =
        BenchmarkSources.start(Tpch.atScale(scale), common.cache(), progress)) {
      progress.println("Building a replica of lineitem, and timing its rows");
      transfers = serving(sources.whole(), server -> transfers(sources.whole(), server));
    }
    ServerReport report = new ServerReport(Machine.current(), lookup, transfers, descriptions);
    common.publish("server", report, report.table(), null);
    return 0;
  }

  /** Each measure has a new server, whose one source is {@code db}. */
  private static <T> T serving(Database source, Measure<T> measure)
      throws IOException, SQLException {
    Path folder = Files.createTempDirectory("accio-bench-server");
    String password = UUID.randomUUID().toString();
    new ObjectMapper().writeValue(folder.resolve("db.json").toFile(), Map.of("url", source.url()));
    try (AccioServer server =
        new AccioServer(
            folder.resolve("server.log"),
            Map.of("ACCIO_PASSWORD", password),
            "serve",
            "-c",
            folder.toString(),
            "--listen",
            "0")) {
      return measure.on(server.as("accio", password));
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Pair lookup(Database source, Database server) throws SQLException {
    String sql = DriverCommand.CUSTOMER.formatted("db.");
    try (Connection embedded = DriverCommand.accio(Map.of("db", source));
        Connection remote = server.connect();
        PreparedStatement near = embedded.prepareStatement(sql);
        PreparedStatement far = remote.prepareStatement(sql)) {
      return DriverCommand.compare(
          lookups,
          CUSTOMERS,
          key -> DriverCommand.row(near, key),
          key -> DriverCommand.row(far, key));
    }
  }

  private Map<String, Pair> descriptions(Database source, Database server) throws IOException {
    double[] own = new double[1 + LATER_DESCRIPTIONS];
    double[] served = new double[own.length];
    for (int run = 0; run < own.length; run++) {
      String table = "other_" + (tables - 1 - run);
      own[run] = describe(source, "public." + table);
      served[run] = describe(server, "db." + table);
    }
    String label = String.format(Locale.ROOT, "\\d of one of %,d tables, ", tables);
    Map<String, Pair> pairs = new LinkedHashMap<>();
    pairs.put(label + "first", new Pair(own[0], served[0]));
    pairs.put(label + "later", new Pair(medianOfRest(own), medianOfRest(served)));
    return pairs;
  }

  /** The seconds of a whole run of psql, with its login. */
  private static double describe(Database database, String table) throws IOException {
    long start = System.nanoTime();
    Process psql =
        new ProcessBuilder(
                "psql", "-X", "-c", "\\d " + table, database.url().substring("jdbc:".length()))
            .redirectErrorStream(true)
            .start();
    String output = new String(psql.getInputStream().readAllBytes(), UTF_8);
    double seconds = RunOutcome.secondsSince(start);
    checkState(
        psql.onExit().join().exitValue() == 0 && output.contains("character varying(40)"),
        "psql did not describe %s: %s",
        table,
        output);
    return seconds;
  }

  private static double medianOfRest(double[] seconds) {
    return Quantiles.median().compute(Arrays.copyOfRange(seconds, 1, seconds.length));
  }

  private Map<String, Pair> transfers(Database source, Database server) throws SQLException {
    server.execute("CREATE REPLICA OF db.lineitem");
    try (Connection postgres = source.connect();
        Connection accio = server.connect();
        Statement statement = accio.createStatement()) {
      statement.execute("SET max_staleness = '1 day'");
      String plan = Database.rowsOf(statement.executeQuery("EXPLAIN TABLE db.lineitem")).toString();
      checkState(plan.contains("of its rows read"), "The replica is not used: %s", plan);
      postgres.setAutoCommit(false);
      accio.setAutoCommit(false);
      Map<String, Pair> pairs = new LinkedHashMap<>();
      pairs.put(
          "lineitem by a query",
          DriverCommand.compare(
              runs, 1, key -> query(postgres, "lineitem"), key -> query(accio, "db.lineitem")));
      for (String format : List.of("text", "binary")) {
        pairs.put(
            "lineitem by COPY, " + format,
            DriverCommand.compare(
                runs,
                1,
                key -> copy(postgres, "lineitem", format),
                key -> copy(accio, "db.lineitem", format)));
      }
      return pairs;
    }
  }

  /** Gives the count of rows and the sum of their first column. */
  private static List<@Nullable String> query(Connection connection, String table)
      throws SQLException {
    long rows = 0;
    long sum = 0;
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_SIZE);
      for (ResultSet results = statement.executeQuery("TABLE " + table); results.next(); rows++) {
        sum += results.getLong(1);
      }
    }
    connection.commit();
    return List.of(rows + " rows", "sum " + sum);
  }

  /** Gives the counts of rows and bytes. */
  private static List<@Nullable String> copy(Connection connection, String table, String format)
      throws SQLException {
    CountingOutputStream bytes = new CountingOutputStream(OutputStream.nullOutputStream());
    String sql = "COPY %s TO STDOUT (FORMAT %s)".formatted(table, format);
    try {
      long rows = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql, bytes);
      connection.commit();
      return List.of(rows + " rows", bytes.getCount() + " bytes");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
