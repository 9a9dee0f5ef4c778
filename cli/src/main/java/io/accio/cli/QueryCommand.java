package io.accio.cli;

import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "query", description = "Runs a query and prints its answer.")
final class QueryCommand implements Callable<Integer> {
  enum Format {
    TABLE,
    CSV,
    JSON
  }

  private final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin PlanningOptions planning = new PlanningOptions();
  @Mixin SqlInput input = new SqlInput();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  Format format = Format.TABLE;

  @Option(
      names = "--spreadsheet",
      description = "With csv: put ' before text that a spreadsheet would run as a formula.")
  boolean spreadsheet;

  QueryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    CommandLine command = spec.commandLine();
    if (spreadsheet && format != Format.CSV) {
      throw new ParameterException(command, "--spreadsheet needs --format csv.");
    }
    String sql = input.read(command, invocation.in());
    try (Accio accio = Accio.open(planning.configuration(invocation));
        QueryResult result =
            accio.query(sql, List.of(), planning.rewriteOptions(), invocation.cancellation())) {
      printer().print(result.columns(), result.rows());
      invocation.out().flush();
    }
    return ExitCode.OK;
  }

  private AnswerPrinter printer() {
    return switch (format) {
      case TABLE -> new TablePrinter(invocation.out());
      case CSV -> new CsvPrinter(invocation.out(), spreadsheet, invocation::tell);
      case JSON -> new JsonPrinter(invocation.out());
    };
  }
}
