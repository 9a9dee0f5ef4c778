package io.accio.bench;

import io.accio.workload.Workload;
import io.accio.workload.tpch.Tpch;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "Runs the 22 TPC-H queries over two PostgreSQL servers.")
final class TpchCommand extends SuiteCommand {
  @Option(names = "--scale", description = "The scale factor; 1 is about 1 GB.")
  private double scale = 1;

  @Option(
      names = {"--queries", "--only"},
      split = ",",
      paramLabel = "QUERY",
      description = "Only these queries, such as 3,17.")
  private List<String> only = List.of();

  @Override
  List<String> only() {
    return only;
  }

  @Override
  Workload workload() {
    return Tpch.atScale(scale);
  }
}
