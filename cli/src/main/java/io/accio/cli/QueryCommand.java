package io.accio.cli;

import com.google.common.io.MoreFiles;
import io.accio.cli.CsvPrinter.Escaping;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.engine.Accio;
import io.accio.engine.Explanation;
import io.accio.engine.Outcome;
import io.accio.engine.Prepared;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.parse.Script.Step;
import io.accio.parse.Statement;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "query", description = "Runs statements and prints their answers.")
final class QueryCommand extends SqlCommand {
  static final String EXACT =
      "With csv: put no ' before text that a spreadsheet would run as a formula.";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), expanded, csv, json or parquet; for EXPLAIN also html.")
  @Nullable Format chosenFormat;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write this file, whole or not at all. Its extension is the default format.")
  @Nullable Path file;

  @Option(names = "--exact", description = EXACT)
  boolean exact;

  @Option(
      names = "--spreadsheet",
      description = "With csv: add a byte order mark, and put ' before phone numbers too.")
  boolean spreadsheet;

  QueryCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  void run(String sql) throws IOException {
    List<Step> steps = statements(sql);
    checkOptions(steps);
    Configuration configuration = sources.configuration(invocation);
    try (Output output = Output.open(file, invocation);
        Accio accio = Accio.open(configuration);
        Session session = accio.session(planning.rewriteOptions())) {
      Run run = new Run(session, output, invocation.writingTo(output.bytes()));
      ScriptRunner.run(steps, input.origin(), step -> run.statement(step.text()));
      Shell.requireNoTransaction(session);
      invocation.cancellation().check();
      output.finish();
      if (run.madeSomethingUnread && configuration.local().storage() == null) {
        invocation.tell(
            "Notice: What was created ends with this command. To keep it, set storage in local.json.");
      }
    }
  }

  private Format format() {
    if (chosenFormat != null) {
      return chosenFormat;
    }
    String extension = file == null ? "" : MoreFiles.getFileExtension(file);
    return extension.isEmpty() || extension.equalsIgnoreCase("txt")
        ? Format.TABLE
        : Format.named(extension)
            .orElseThrow(() -> misuse("No format is named ." + extension + ". Give --format."));
  }

  private Escaping escaping() {
    return exact ? Escaping.NONE : spreadsheet ? Escaping.SPREADSHEET : Escaping.FORMULAS;
  }

  private void checkOptions(List<Step> steps) throws IOException {
    Format format = format();
    if (steps.isEmpty()) {
      throw misuse("There is no statement to run, only comments or semicolons.");
    }
    if ((exact || spreadsheet) && format != Format.CSV) {
      throw misuse((exact ? "--exact" : "--spreadsheet") + " needs --format csv.");
    }
    if (exact && spreadsheet) {
      throw misuse("Give --exact or --spreadsheet, not both.");
    }
    if (!format.isDocument()) {
      return;
    }
    List<Statement> queries = new ArrayList<>();
    ScriptRunner.run(steps, input.origin(), step -> queries.add(Statement.parse(step.text())));
    Set<String> preparedQueries = new HashSet<>();
    for (Statement statement : queries) {
      if (statement instanceof Statement.Prepare prepare
          && prepare.body() instanceof Statement.Read) {
        preparedQueries.add(prepare.name().text());
      }
    }
    queries.removeIf(
        statement ->
            !(statement instanceof Statement.Read
                || (statement instanceof Statement.Execute execute
                    && preparedQueries.contains(execute.name().text()))));
    if (queries.size() != 1) {
      throw misuse("--format " + format + " needs exactly one statement that gives rows.");
    }
    if (format == Format.HTML
        && !(queries.get(0) instanceof Statement.Explain
            || queries.get(0) instanceof Statement.ExplainExecute)) {
      throw misuse("--format html needs EXPLAIN or EXPLAIN ANALYZE before the query.");
    }
    if (format == Format.PARQUET && file == null && invocation.console().showsOutput()) {
      throw misuse("Parquet is not for a terminal. Name a file with -o.");
    }
  }

  /** Runs statements in one session, and writes what they give to one output. */
  private final class Run {
    private final Session session;
    private final Output output;
    private final Invocation redirected;
    private final Format format = format();
    private final Cancellation cancellation = invocation.cancellation();
    private boolean madeSomethingUnread;

    Run(Session session, Output output, Invocation redirected) {
      this.session = session;
      this.output = output;
      this.redirected = redirected;
    }

    void statement(String sql) throws IOException {
      cancellation.check();
      Prepared prepared = session.prepare(sql);
      if (format == Format.HTML && prepared.givesRows()) {
        Explanation explanation = prepared.explain(List.of(), cancellation);
        redirected.out().append(TerminalText.lines(explanation.toHtml())).flush();
        return;
      }
      Outcome outcome = prepared.execute(List.of(), cancellation);
      madeSomethingUnread =
          !prepared.givesRows()
              && (madeSomethingUnread || prepared.statement() instanceof Statement.Create);
      OutcomePrinter printer = new OutcomePrinter(redirected, format, escaping());
      if (outcome instanceof Outcome.Result answer) {
        if (answer.endless() && (format.isDocument() || output instanceof Output.Draft)) {
          answer.result().close();
          throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "These rows never end, so no file of them is ever whole. Write csv or json to standard output.");
        }
        if (format == Format.PARQUET) {
          try (QueryResult result = answer.result()) {
            output.fill(path -> ParquetWriter.write(result, path));
          }
          printer.warn(session.takeWarnings());
          return;
        }
      }
      printer.print(outcome);
      printer.warn(session.takeWarnings());
    }
  }
}
