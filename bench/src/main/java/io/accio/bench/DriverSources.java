package io.accio.bench;

import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import io.accio.workload.server.ServerOptions;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Two servers of one product, kept in the cache. Both hold the same customers and orders, one among
 * few tables and the other among many.
 */
final class DriverSources implements AutoCloseable {
  static final int FEW_TABLES = 10;
  private static final String DATABASE = "bench";

  /** The customers, the orders and the table that marks a load as whole. */
  private static final int NAMED_TABLES = 3;

  enum Product {
    POSTGRES("PostgreSQL", "postgres", "generate_series(1, %d) AS seq", "ANALYZE", ""),
    /** An InnoDB table is a file, and ten thousand of them take minutes to make. */
    MARIADB("MariaDB", "mysql", "seq_1_to_%d", "ANALYZE TABLE", " ENGINE = MEMORY");

    final String title;
    private final String administration;
    private final String series;
    private final String analyze;
    private final String cheapTable;

    Product(String title, String administration, String series, String analyze, String cheapTable) {
      this.title = title;
      this.administration = administration;
      this.series = series;
      this.analyze = analyze;
      this.cheapTable = cheapTable;
    }
  }

  private final Product product;
  private final List<Runnable> stops = new ArrayList<>();
  private final List<Database> databases = new ArrayList<>();

  private DriverSources(Product product) {
    this.product = product;
  }

  static DriverSources start(
      Product product, int rows, int manyTables, Path cache, PrintWriter progress) {
    DriverSources sources = new DriverSources(product);
    try {
      for (int tables : List.of(FEW_TABLES, manyTables)) {
        String name = "%s-%d-%d-%d".formatted(product, sources.databases.size() + 1, rows, tables);
        Path folder = cache.resolve("driver").resolve(name.toLowerCase(Locale.ROOT));
        sources.databases.add(sources.loaded(sources.server(folder), rows, tables, progress));
      }
      return sources;
    } catch (RuntimeException e) {
      sources.close();
      throw e;
    }
  }

  Database few() {
    return databases.get(0);
  }

  Database many() {
    return databases.get(1);
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }

  /** Starts a server, and gives its databases by name. */
  private Function<String, Database> server(Path folder) {
    ServerOptions options = ServerOptions.DEFAULT.keptIn(folder);
    if (product == Product.MARIADB) {
      MariaDbServer server = MariaDbServer.start(options);
      stops.add(server::close);
      return server::database;
    }
    PostgresServer server = PostgresServer.start(options);
    stops.add(server::close);
    return server::database;
  }

  private Database loaded(
      Function<String, Database> server, int rows, int tables, PrintWriter progress) {
    Database database = server.apply(DATABASE);
    try {
      database.execute("SELECT * FROM loaded");
    } catch (IllegalStateException notYet) {
      progress.println("Making " + tables + " tables in " + product.title + ", once");
      server
          .apply(product.administration)
          .execute("DROP DATABASE IF EXISTS " + DATABASE, "CREATE DATABASE " + DATABASE);
      database.execute(script(rows, tables));
    }
    return database;
  }

  private List<String> script(int rows, int tables) {
    String series = product.series.formatted(rows);
    List<String> script = new ArrayList<>();
    script.add(
        "CREATE TABLE customer (id int PRIMARY KEY, name varchar(40), balance decimal(12, 2))");
    script.add("INSERT INTO customer SELECT seq, concat('Customer ', seq), seq / 4 FROM " + series);
    script.add("CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total decimal(12, 2))");
    script.add(
        "INSERT INTO orders SELECT seq, seq * 31 %% %d + 1, seq / 8 FROM %s"
            .formatted(rows, series));
    for (int table = NAMED_TABLES; table < tables; table++) {
      script.add(
          "CREATE TABLE other_%d (id int, name varchar(40), day date)%s"
              .formatted(table, product.cheapTable));
    }
    script.add(product.analyze + " customer, orders");
    script.add("CREATE TABLE loaded (id int)");
    return script;
  }
}
