package io.accio.cli;

import io.accio.cli.CsvPrinter.Escaping;
import io.accio.core.PlanColumn;
import io.accio.engine.Notice;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Rows;
import io.accio.types.Zone;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes what statements give, as text. */
record OutcomePrinter(Invocation invocation, Format format, Escaping escaping) {
  /** Prints the outcome and closes it. */
  void print(Outcome outcome) throws IOException {
    if (outcome instanceof Outcome.Result answer) {
      try (QueryResult result = answer.result()) {
        print(result.columns(), result.rows(), answer.endless());
      }
    } else if (outcome instanceof Outcome.Done done) {
      done.notices().forEach(notice -> invocation.tell("Notice: " + notice));
      remark(done.tag());
    }
  }

  void warn(List<Notice> warnings) {
    warnings.forEach(warning -> invocation.tell("Warning: " + warning.message()));
  }

  void print(List<PlanColumn> columns, Rows rows, boolean endless) throws IOException {
    Writer out = invocation.out();
    try {
      printer(endless).print(columns, endless ? new Flushing(rows, out) : rows);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      // Or a failed answer's last rows would come after the message, and before the next answer.
      out.flush();
    }
  }

  /** A line that is no part of an answer, and so stays out of output that a program reads. */
  void remark(String line) throws IOException {
    if (format.isForPeople()) {
      invocation.out().append(TerminalText.lines(line)).append('\n').flush();
    } else {
      invocation.tell(line);
    }
  }

  private AnswerPrinter printer(boolean endless) {
    Writer out = invocation.out();
    return switch (format) {
      case TABLE -> endless ? new TablePrinter(out, 1) : new TablePrinter(out);
      case EXPANDED -> new ExpandedPrinter(out);
      case CSV -> new CsvPrinter(out, escaping, invocation::tell);
      case JSON -> new JsonPrinter(out, endless);
      case PARQUET, HTML -> throw new IllegalStateException(format + " is not printed by rows.");
    };
  }

  /** Shows each row before it waits for the next. */
  private record Flushing(Rows rows, Writer out) implements Rows {
    @Override
    public boolean next() {
      try {
        out.flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return rows.next();
    }

    @Override
    public @Nullable Object value(int column) {
      return rows.value(column);
    }

    @Override
    public Zone timeZone() {
      return rows.timeZone();
    }

    @Override
    public @Nullable String text(int column) {
      return rows.text(column);
    }
  }
}
