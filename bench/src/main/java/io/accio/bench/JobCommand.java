package io.accio.bench;

import static com.google.common.base.Preconditions.checkArgument;

import io.accio.workload.Workload;
import io.accio.workload.job.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "job", description = "Runs the Join Order Benchmark over two PostgreSQL servers.")
final class JobCommand extends SuiteCommand {
  private static final double DEFAULT_SCALE = 0.1;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Option(
      names = "--queries",
      required = true,
      paramLabel = "FOLDER",
      description = "Holds the benchmark's 1a.sql to 33c.sql.")
  private Path queries;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "QUERY",
      description = "Only these queries, such as 1a,17f.")
  private List<String> only = List.of();

  @Option(
      names = "--imdb",
      paramLabel = "FOLDER",
      description = "Holds IMDb's 21 CSV files. Without it the data is generated.")
  private @Nullable Path imdb;

  @Option(
      names = "--scale",
      description =
          "The generated data's size as a share of IMDb's; by default " + DEFAULT_SCALE + ".")
  private @Nullable Double scale;

  @Override
  Workload workload() {
    if (imdb == null) {
      return Job.generated(queries, Objects.requireNonNullElse(scale, DEFAULT_SCALE));
    }
    checkArgument(scale == null, "--scale is for generated data; leave it out with --imdb.");
    return Job.imdb(queries, imdb);
  }

  @Override
  List<String> only() {
    return only;
  }
}
