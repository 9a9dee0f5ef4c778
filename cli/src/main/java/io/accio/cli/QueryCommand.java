package io.accio.cli;

import io.accio.core.parse.Explain;
import io.accio.engine.Accio;
import io.accio.engine.Explanation;
import io.accio.engine.QueryResult;
import java.io.IOException;
import java.io.Writer;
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
    JSON,
    HTML
  }

  private final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin PlanningOptions planning = new PlanningOptions();
  @Mixin SqlInput input = new SqlInput();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json; for EXPLAIN also html.")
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
    if (format == Format.HTML && Explain.parse(sql).isEmpty()) {
      throw new ParameterException(
          command, "--format html needs EXPLAIN or EXPLAIN ANALYZE before the query.");
    }
    try (Accio accio = Accio.open(planning.configuration(invocation))) {
      Writer out = invocation.out();
      switch (format) {
        case TABLE -> print(accio, sql, new TablePrinter(out));
        case CSV -> print(accio, sql, new CsvPrinter(out, spreadsheet, invocation::tell));
        case JSON -> print(accio, sql, new JsonPrinter(out));
        case HTML -> printPage(accio, sql);
      }
      out.flush();
    }
    return ExitCode.OK;
  }

  private void print(Accio accio, String sql, AnswerPrinter printer) throws IOException {
    try (QueryResult result =
        accio.query(sql, List.of(), planning.rewriteOptions(), invocation.cancellation())) {
      printer.print(result.columns(), result.rows());
    }
  }

  private void printPage(Accio accio, String sql) throws IOException {
    Explanation explanation =
        accio.explain(sql, List.of(), planning.rewriteOptions(), invocation.cancellation());
    invocation.out().write(TerminalText.lines(explanation.toHtml()));
  }
}
