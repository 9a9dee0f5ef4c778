package io.accio.cli;

import io.accio.core.parse.Explain;
import io.accio.engine.Accio;
import io.accio.engine.Explanation;
import io.accio.engine.QueryResult;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "query", description = "Runs a query and prints its answer.")
final class QueryCommand extends SqlCommand {
  enum Format {
    TABLE,
    CSV,
    JSON,
    HTML
  }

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
    super(invocation);
  }

  @Override
  void run(String sql) throws IOException {
    if (spreadsheet && format != Format.CSV) {
      throw misuse("--spreadsheet needs --format csv.");
    }
    if (format == Format.HTML && Explain.parse(sql).isEmpty()) {
      throw misuse("--format html needs EXPLAIN or EXPLAIN ANALYZE before the query.");
    }
    try (Accio accio = Accio.open(sources.configuration(invocation))) {
      Writer out = invocation.out();
      switch (format) {
        case TABLE -> print(accio, sql, new TablePrinter(out));
        case CSV -> print(accio, sql, new CsvPrinter(out, spreadsheet, invocation::tell));
        case JSON -> print(accio, sql, new JsonPrinter(out));
        case HTML -> printPage(accio, sql);
      }
    }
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
