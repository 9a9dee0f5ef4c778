package io.accio.workload.tpch;

import com.google.common.base.Suppliers;
import io.accio.workload.BenchmarkQuery;
import io.accio.workload.TableDefinition;
import io.accio.workload.Workload;
import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** TPC-H at one scale factor, with the specification's types and validation parameters. */
public final class Tpch implements Workload {
  private static final int QUERIES = 22;
  private static final int SHORT_TEXT_BYTES = 1 << 20;

  /** With fewer suppliers than this scale has, dbgen repeats keys of {@code partsupp}. */
  private static final double SMALLEST_SCALE = 0.01;

  private final String name;
  private final double scale;
  private final Supplier<TextPool> text;

  private Tpch(String prefix, double scale, Supplier<TextPool> text) {
    if (!Double.isFinite(scale) || scale < SMALLEST_SCALE) {
      throw new IllegalArgumentException("The scale must be " + SMALLEST_SCALE + " or more.");
    }
    this.name = prefix + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    this.scale = scale;
    this.text = text;
  }

  /** The data that dbgen makes. Its comments come from a 300 MB text, built on first use. */
  public static Tpch atScale(double scale) {
    return new Tpch("tpch-", scale, TextPool::getDefaultTextPool);
  }

  /** The same but for the comments, which saves seconds and 300 MB of heap. */
  public static Tpch quickAtScale(double scale) {
    return new Tpch(
        "tpch-quick-",
        scale,
        Suppliers.memoize(
            () -> new TextPool(SHORT_TEXT_BYTES, Distributions.getDefaultDistributions())));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<TableDefinition> tables() {
    return TpchTables.definitions();
  }

  @Override
  public Iterable<List<@Nullable String>> rows(String table) {
    return TpchTables.rows(table, scale, text.get());
  }

  /** The query of this number, from 1 to 22. */
  public BenchmarkQuery query(int number) {
    return TpchQueries.query(number, scale);
  }

  @Override
  public List<BenchmarkQuery> queries() {
    return IntStream.rangeClosed(1, QUERIES).mapToObj(this::query).toList();
  }

  @Override
  public Map<String, List<List<String>>> namedLayouts() {
    return Map.of(
        "a", List.of(List.of("part", "partsupp")),
        "b", List.of(List.of("lineitem", "orders")),
        "c", List.of(List.of("customer", "supplier", "nation", "region")),
        "d", List.of(List.of("lineitem")));
  }

  @Override
  public List<String> referenceIndexes() {
    return List.of(
        "CREATE INDEX ON lineitem (l_partkey, l_suppkey)", "CREATE INDEX ON orders (o_custkey)");
  }

  /**
   * The answer that the data generator's authors give for {@code atScale(0.01)}. It has no padding,
   * and its quotients are rounded.
   */
  public static List<List<@Nullable String>> publishedAnswer(BenchmarkQuery query) {
    return TpchQueries.publishedAnswer(query.name());
  }
}
