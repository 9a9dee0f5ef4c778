package io.accio.core;

import static io.accio.core.Shop.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.cost.CardinalityEstimator;
import io.accio.cost.CostEstimator;
import io.accio.partition.Partitioner;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds a jar of plug-ins, as a third party would, and names them in a source's file. */
class PlugInsTest {
  private static final String CODE =
      """
      import io.accio.catalog.Table;
      import io.accio.config.Operation;
      import io.accio.cost.*;
      import io.accio.partition.*;
      import io.accio.source.Source;
      import java.sql.Connection;
      import java.util.*;

      public class Acme implements CardinalityEstimator, CostEstimator, Partitioner {
        public String name() { return "acme"; }
        public TableStatistics statistics(Connection connection, Table table) {
          return TableStatistics.ofRows(7_654_321);
        }
        public Optional<Estimate> explain(Connection connection, String sql) { return Optional.empty(); }
        public double factor(Operation operation, Map<Operation, Double> configured) {
          return operation == Operation.JOIN ? 1e9 : 1;
        }
        public Optional<Split> split(Source source, Table table, TableStatistics statistics) {
          return Optional.of(Split.ranges("{0}.id", List.of("4242")));
        }
      }
      """;
  private static final String JOIN =
      "SELECT c.name FROM crm.country n, crm.customer c, shop.orders o WHERE n.id = c.country AND c.id = o.customer AND n.name = 'country 7'";

  @TempDir static Path folder;
  private static Path jar;

  @BeforeAll
  static void buildJar() throws IOException {
    Path classes = folder.resolve("classes");
    Path services = Files.createDirectories(classes.resolve("META-INF/services"));
    for (Class<?> kind :
        List.of(CardinalityEstimator.class, CostEstimator.class, Partitioner.class)) {
      Files.writeString(services.resolve(kind.getName()), "Acme");
    }
    Path code = Files.writeString(folder.resolve("Acme.java"), CODE);
    jar = folder.resolve("acme.jar");
    String path = System.getProperty("java.class.path");
    run("javac", "-proc:none", "-cp", path, "-d", classes.toString(), code.toString());
    run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
  }

  @Test
  void anEstimatorIsChosenByName() throws IOException {
    assertThat(reading(plan("cardEstType", "SELECT * FROM crm.country"), "country").estimatedRows())
        .isEqualTo(7_654_321);
  }

  @Test
  void aCostModelIsChosenByName() throws IOException {
    assertThat(plan("partitionType", JOIN).pushdowns()).hasSize(2);
    assertThat(plan("costEstType", JOIN).pushdowns()).hasSize(3);
  }

  @Test
  void aPartitionerIsChosenByName() throws IOException {
    assertThat(reading(plan("partitionType", "SELECT * FROM crm.line"), "line").partitions())
        .hasSize(2)
        .allMatch(part -> part.contains("4242"));
  }

  private static RewritePlan plan(String key, String sql) throws IOException {
    Path sources = Files.createTempDirectory(folder, key);
    String url = Shop.database().url();
    Files.writeString(sources.resolve("shop.json"), "{\"url\": \"%s\"}".formatted(url));
    Files.writeString(
        sources.resolve("crm.json"), "{\"url\": \"%s\", \"%s\": \"acme\"}".formatted(url, key));
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader application = new URLClassLoader(new URL[] {jar.toUri().toURL()}, usual)) {
      thread.setContextClassLoader(application);
      try (Rewriter rewriter = Rewriter.open(sources)) {
        return rewriter.rewrite(sql);
      }
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
