package io.accio.bench;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "driver",
    description = {
      "Times prepared point queries beside the sources' own drivers, and the first query on a"
          + " source with few tables beside one with many."
    })
final class DriverCommand implements Callable<Integer> {
  static final String CUSTOMER = "SELECT name, balance FROM %scustomer WHERE id = ?";
  private static final String ORDER = "SELECT total, customer_id FROM orders WHERE id = ?";
  private static final String JOIN =
      "SELECT c.name, c.balance, o.total FROM shop.orders o"
          + " JOIN crm.customer c ON c.id = o.customer_id WHERE o.id = ?";

  /** A prime, so that no key comes twice before all have come. */
  private static final int STRIDE = 7_919;

  @Option(names = "--rows", paramLabel = "N", description = "The rows of each queried table.")
  private int rows = 100_000;

  @Option(names = "--tables", paramLabel = "N", description = "The tables of the large source.")
  private int tables = 10_000;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed runs of each point query, after as many untimed.")
  private int runs = 1_000;

  @Option(
      names = "--first-runs",
      paramLabel = "N",
      description = "Timed runs of each first query, after as many untimed.")
  private int firstRuns = 15;

  @Option(names = "--sources", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  private List<DriverSources.Product> products = List.of(DriverSources.Product.values());

  @Mixin private final CommonOptions common = new CommonOptions();

  interface Lookup {
    List<@Nullable String> row(int key) throws SQLException;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    checkArgument(
        rows > 0 && runs > 0 && firstRuns > 0 && tables >= DriverSources.FEW_TABLES,
        "--rows and the runs must be 1 or more, and --tables %s or more.",
        DriverSources.FEW_TABLES);
    PrintWriter progress = common.progress();
    List<DriverReport.Source> measured = new ArrayList<>();
    for (DriverSources.Product product : products) {
      try (DriverSources sources =
          DriverSources.start(product, rows, tables, common.cache(), progress)) {
        progress.println("Timing " + product.title);
        measured.add(measure(product, sources));
      }
    }
    DriverReport report = new DriverReport(Machine.current(), runs, firstRuns, tables, measured);
    common.publish("driver", report, report.table(), null);
    return 0;
  }

  private DriverReport.Source measure(DriverSources.Product product, DriverSources sources)
      throws SQLException {
    try (Connection crm = sources.few().connect();
        Connection shop = sources.many().connect();
        Connection accio = accio(Map.of("crm", sources.few(), "shop", sources.many()));
        PreparedStatement customer = crm.prepareStatement(CUSTOMER.formatted(""));
        PreparedStatement order = shop.prepareStatement(ORDER);
        PreparedStatement lookup = accio.prepareStatement(CUSTOMER.formatted("crm."));
        PreparedStatement join = accio.prepareStatement(JOIN)) {
      return new DriverReport.Source(
          product.title,
          compare(runs, key -> row(customer, key), key -> row(lookup, key)),
          compare(runs, key -> joined(order, customer, key), key -> row(join, key)),
          compare(firstRuns, key -> first(sources.few(), key), key -> first(sources.many(), key)));
    }
  }

  private DriverReport.Pair compare(int timed, Lookup base, Lookup other) throws SQLException {
    return compare(timed, rows, base, other);
  }

  /** The two take turns, and turns at going first, which spares the second a page's reading. */
  static DriverReport.Pair compare(int timed, int keys, Lookup base, Lookup other)
      throws SQLException {
    List<Lookup> lookups = List.of(base, other);
    double[][] seconds = new double[2][timed];
    for (int run = 0; run < 2 * timed; run++) {
      int key = (int) ((long) run * STRIDE % keys) + 1;
      List<List<@Nullable String>> answers = new ArrayList<>();
      for (int side : List.of(run % 2, 1 - run % 2)) {
        long start = System.nanoTime();
        answers.add(lookups.get(side).row(key));
        // The second half of the runs overwrites the first.
        seconds[side][run % timed] = (System.nanoTime() - start) / 1e9;
      }
      checkState(answers.get(0).equals(answers.get(1)), "The answers differ: %s", answers);
    }
    return new DriverReport.Pair(
        Quantiles.median().compute(seconds[0]), Quantiles.median().compute(seconds[1]));
  }

  private static List<@Nullable String> joined(
      PreparedStatement order, PreparedStatement customer, int key) throws SQLException {
    List<@Nullable String> found = row(order, key);
    List<@Nullable String> joined = new ArrayList<>(row(customer, Integer.parseInt(found.get(1))));
    joined.add(found.get(0));
    return joined;
  }

  /** No other connection has this configuration, so its engine starts with no pool and no cache. */
  private static List<@Nullable String> first(Database source, int key) throws SQLException {
    try (Connection accio = accio(Map.of("only", source));
        PreparedStatement lookup = accio.prepareStatement(CUSTOMER.formatted("\"only\"."))) {
      return row(lookup, key);
    }
  }

  static List<@Nullable String> row(PreparedStatement statement, int key) throws SQLException {
    statement.setInt(1, key);
    try (ResultSet results = statement.executeQuery()) {
      List<List<@Nullable String>> found = Database.rowsOf(results);
      checkState(found.size() == 1, "Key %s found %s rows.", key, found.size());
      return found.get(0);
    }
  }

  static Connection accio(Map<String, Database> sources) throws SQLException {
    Properties properties = new Properties();
    sources.forEach((name, source) -> properties.setProperty("source." + name, source.url()));
    return DriverManager.getConnection("jdbc:accio:", properties);
  }
}
