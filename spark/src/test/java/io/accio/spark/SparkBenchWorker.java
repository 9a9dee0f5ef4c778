package io.accio.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.config.Configuration;
import io.accio.core.Optimization;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The benchmark's Spark contestants; the harness runs this file as a source program. It reads its
 * settings and then queries, each a line of JSON, and writes a line for each query.
 */
final class SparkBenchWorker {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int ROWS_WORTH_PARTITIONS = 50_000;

  record Settings(
      Map<String, String> urls,
      String reader,
      Strategy strategy,
      Set<Optimization> disabled,
      boolean split,
      long timeoutSeconds) {}

  record Outcome(List<List<String>> rows, double seconds, double planningSeconds, String failure) {}

  private final Settings settings;
  private final SparkSession spark;
  private final AccioSpark accio;
  private final Set<String> views = new HashSet<>();

  private SparkBenchWorker(Settings settings) {
    Path folder = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "accio-bench").toPath();
    this.settings = settings;
    this.spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", folder.toString())
            .config("spark.sql.shuffle.partitions", 2L * CORES)
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate();
    this.accio =
        AccioSpark.of(
            spark,
            Configuration.ofUrls(settings.urls())
                .withEachSource(
                    source -> settings.split() ? source : source.withPartitioner("default")));
    // As catalogs, the sources get aggregates and limits as well as filters from Spark.
    settings
        .urls()
        .forEach(
            (name, url) -> {
              String catalog = "spark.sql.catalog." + name;
              spark
                  .conf()
                  .set(
                      catalog,
                      "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog");
              spark.conf().set(catalog + ".url", url);
              spark.conf().set(catalog + ".fetchsize", 10_000);
            });
  }

  public static void main(String[] arguments) throws Exception {
    ObjectMapper json = new ObjectMapper();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream replies = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    SparkBenchWorker worker =
        new SparkBenchWorker(json.readValue(requests.readLine(), Settings.class));
    for (String request = requests.readLine(); request != null; request = requests.readLine()) {
      Outcome outcome = worker.run(json.readValue(request, String.class));
      replies.println(json.writeValueAsString(Map.of("outcome", outcome, "reads", List.of())));
    }
    worker.spark.stop();
  }

  private Outcome run(String qualified) throws Exception {
    boolean ours = settings.reader().equals("ACCIO");
    String sql = ours ? qualified : overViews(qualified);
    CompletableFuture<Void> deadline =
        CompletableFuture.runAsync(
            spark.sparkContext()::cancelAllJobs,
            CompletableFuture.delayedExecutor(settings.timeoutSeconds(), TimeUnit.SECONDS));
    RewriteOptions options =
        RewriteOptions.DEFAULT
            .withStrategy(settings.strategy())
            .without(settings.disabled().toArray(Optimization[]::new));
    long start = System.nanoTime();
    try {
      Dataset<Row> answer = ours ? accio.sql(sql, List.of(), options) : spark.sql(sql);
      List<Row> rows = answer.collectAsList();
      if (ours) {
        accio.release(answer);
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Outcome(
          rows.stream().map(SparkBenchWorker::texts).toList(), seconds, planning(answer), null);
    } catch (Exception e) {
      String late = "no answer in " + settings.timeoutSeconds() + " s";
      return new Outcome(List.of(), 0, 0, deadline.isDone() ? late : e.toString());
    } finally {
      deadline.cancel(false);
    }
  }

  /** Spark's own, of the last query that it ran. */
  private static double planning(Dataset<Row> answer) {
    return CollectionConverters.asJava(answer.queryExecution().tracker().phases()).values().stream()
            .mapToLong(phase -> phase.durationMs())
            .sum()
        / 1e3;
  }

  /** Each {@code source.table} becomes a view, which is defined once and off the clock. */
  private String overViews(String sql) throws Exception {
    String sources = String.join("|", settings.urls().keySet());
    Matcher table = Pattern.compile("\\b(" + sources + ")\\.(\\w+)").matcher(sql);
    while (table.find()) {
      if (views.add(table.group())) {
        String url = settings.urls().get(table.group(1));
        spark
            .read()
            .options(settings.split() ? partitions(url, table.group(2)) : Map.of())
            .table(table.group(1) + ".public." + table.group(2))
            .createTempView(table.group(1) + "__" + table.group(2));
      }
    }
    return table.replaceAll("$1__$2");
  }

  /** What a user would set by hand: a range of the first column, a key, for each core. */
  private static Map<String, String> partitions(String url, String table) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      String key =
          statement
              .executeQuery("SELECT * FROM " + table + " LIMIT 0")
              .getMetaData()
              .getColumnName(1);
      ResultSet bounds =
          statement.executeQuery(
              "SELECT min(%1$s), max(%1$s), count(*) FROM %2$s".formatted(key, table));
      bounds.next();
      return bounds.getLong(3) < ROWS_WORTH_PARTITIONS
          ? Map.of()
          : Map.of(
              "partitionColumn", key,
              "lowerBound", bounds.getString(1),
              "upperBound", bounds.getString(2),
              "numPartitions", Integer.toString(CORES));
    }
  }

  private static List<String> texts(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(row::get)
        .map(
            value ->
                value instanceof BigDecimal number
                    ? number.toPlainString()
                    : Objects.toString(value, null))
        .toList();
  }
}
