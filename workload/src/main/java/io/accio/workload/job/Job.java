package io.accio.workload.job;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.accio.workload.BenchmarkQuery;
import io.accio.workload.QueryFiles;
import io.accio.workload.TableDefinition;
import io.accio.workload.Workload;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Join Order Benchmark of Leis and others (2015), with its queries read from a folder. */
public abstract sealed class Job implements Workload {
  private static final double SMALLEST_SCALE = 0.001;
  private static final double LARGEST_SCALE = 10;

  private static final List<String> LAYOUT_A =
      List.of(
          "aka_title",
          "company_name",
          "company_type",
          "keyword",
          "kind_type",
          "movie_companies",
          "movie_keyword");
  private static final List<String> LAYOUT_B =
      List.of(
          "complete_cast",
          "comp_cast_type",
          "link_type",
          "title",
          "movie_info",
          "movie_info_idx",
          "movie_link");

  private final List<BenchmarkQuery> queries;

  private Job(Path queries) {
    this.queries = QueryFiles.read(queries, "\\d{1,2}[a-z]", "1a.sql");
  }

  /** Over seeded data. Scale 1 has about as many rows as IMDb's files, which is 74 million. */
  public static Job generated(Path queries, double scale) {
    checkArgument(
        scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE,
        "The scale must be from %s to %s.",
        SMALLEST_SCALE,
        LARGEST_SCALE);
    return new Generated(queries, scale);
  }

  /** Over the benchmark's own data: a folder with {@code title.csv} and the 20 other files. */
  public static Job imdb(Path queries, Path files) {
    return new Imdb(queries, files);
  }

  @Override
  public List<TableDefinition> tables() {
    return JobTables.DEFINITIONS;
  }

  @Override
  public List<BenchmarkQuery> queries() {
    return queries;
  }

  @Override
  public Map<String, List<List<String>>> namedLayouts() {
    List<String> named = Stream.concat(LAYOUT_A.stream(), LAYOUT_B.stream()).toList();
    List<String> rest = tableNames().stream().filter(table -> !named.contains(table)).toList();
    return Map.of("a", List.of(LAYOUT_A), "b", List.of(LAYOUT_B), "c", List.of(rest));
  }

  @Override
  public List<String> referenceIndexes() {
    return JobTables.foreignKeyIndexes();
  }

  private static final class Generated extends Job {
    private final double scale;
    private final Generator generator;

    Generated(Path queries, double scale) {
      super(queries);
      this.scale = scale;
      this.generator = new Generator(scale);
    }

    @Override
    public String name() {
      return "job-generated-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    @Override
    public Iterable<List<@Nullable String>> rows(String table) {
      return generator.rows(table);
    }
  }

  private static final class Imdb extends Job {
    private final Path folder;
    private final String name;

    Imdb(Path queries, Path folder) {
      super(queries);
      this.folder = folder;
      // Other files must not be taken for the ones that the cache holds.
      Hasher sizes = Hashing.sha256().newHasher();
      for (String table : tableNames()) {
        checkArgument(
            Files.isRegularFile(file(table)),
            "There is no %s. Unpack the benchmark's 21 CSV files into that folder.",
            file(table));
        sizes.putLong(file(table).toFile().length());
      }
      this.name = "job-imdb-" + sizes.hash().toString().substring(0, 8);
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public Optional<Path> csvFile(String table) {
      return Optional.of(file(table));
    }

    @Override
    public Iterable<List<@Nullable String>> rows(String table) {
      throw new IllegalStateException("IMDb's files can be loaded only into PostgreSQL.");
    }

    private Path file(String table) {
      return folder.resolve(table + ".csv");
    }
  }
}
