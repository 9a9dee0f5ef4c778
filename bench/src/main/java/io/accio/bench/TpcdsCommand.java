package io.accio.bench;

import io.accio.workload.Workload;
import io.accio.workload.tpcds.Tpcds;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tpcds", description = "Runs the 99 TPC-DS queries over three PostgreSQL servers.")
final class TpcdsCommand extends SuiteCommand {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Option(
      names = "--queries",
      required = true,
      paramLabel = "FOLDER",
      description = "Holds the benchmark's 01.sql to 99.sql.")
  private Path queries;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "QUERY",
      description = "Only these queries, such as 3,93.")
  private List<String> only = List.of();

  @Option(names = "--scale", description = "The scale factor; 1 is about 1 GB.")
  private double scale = 1;

  @Override
  Workload workload() {
    return new Tpcds(queries, scale);
  }

  @Override
  List<String> only() {
    return only;
  }
}
