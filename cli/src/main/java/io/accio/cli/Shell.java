package io.accio.cli;

import io.accio.cli.CsvPrinter.Escaping;
import io.accio.cli.ScriptRunner.NotRunException;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.engine.Accio;
import io.accio.engine.Outcome;
import io.accio.engine.Session;
import io.accio.engine.explain.Amounts;
import io.accio.parse.Script;
import io.accio.parse.Script.Step;
import io.accio.parse.Variables;
import io.accio.transfer.Cancellation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** Runs a shell's statements and commands, wherever they come from, and holds its settings. */
final class Shell {
  private final Invocation invocation;
  private final Accio accio;
  private final Session session;
  private final Variables variables;
  private final Escaping escaping;
  private final @Nullable Terminal terminal;
  private final Set<Path> runningFiles = new HashSet<>();
  private Format format;
  private boolean timing;
  private boolean ended;

  /** Without a terminal it shows no progress and, until asked, no times. */
  Shell(
      Invocation invocation,
      Accio accio,
      Session session,
      Variables variables,
      Format format,
      Escaping escaping,
      @Nullable Terminal terminal) {
    this.invocation = invocation;
    this.accio = accio;
    this.session = session;
    this.variables = variables;
    this.format = format;
    this.escaping = escaping;
    this.terminal = terminal;
    this.timing = terminal != null;
  }

  /** A script that forgot its COMMIT must not pass for one whose changes were kept. */
  static void requireNoTransaction(Session session) {
    if (session.inTransaction()) {
      throw new AccioException(
          ErrorCode.INVALID_VALUE,
          "The transaction was left open, so it is rolled back. End it with COMMIT or ROLLBACK.");
    }
  }

  FederatedCatalog catalog() {
    return session.catalog();
  }

  boolean inTransaction() {
    return session.inTransaction();
  }

  boolean ended() {
    return ended;
  }

  /** Runs each step of standard input as soon as it has come, up to the first that fails. */
  void runInput() throws IOException {
    Reader in = new BufferedReader(SqlText.reader(invocation.in()));
    StringBuilder pending = new StringBuilder();
    int firstLine = 1;
    int firstColumn = 1;
    int lines = 0;
    for (boolean more = true; more && !ended; ) {
      int from = pending.length();
      more = readLine(in, pending);
      lines++;
      if (!more || pending.indexOf(";", from) >= 0 || pending.indexOf("\\", from) >= 0) {
        Script script = Script.of(pending.toString(), firstLine, firstColumn);
        try {
          run(
              more ? script.steps() : script.all(),
              SqlText.STANDARD_INPUT,
              invocation.cancellation());
        } catch (IOException e) {
          throw (more && script.unfinished().isPresent()) || hasMore(in)
              ? new NotRunException(e)
              : e;
        }
        pending = new StringBuilder(script.unfinished().map(Step::text).orElse(""));
        firstLine = script.unfinished().map(Step::line).orElse(lines + 1);
        firstColumn = script.unfinished().map(Step::column).orElse(1);
      }
    }
    requireNoTransaction(session);
  }

  /** Runs the steps up to the first that fails. */
  void run(List<Step> steps, String origin, Cancellation cancellation) throws IOException {
    ScriptRunner.run(steps, origin, step -> run(step, cancellation));
  }

  private void run(Step step, Cancellation cancellation) throws IOException {
    if (ended) {
      return;
    }
    cancellation.check();
    if (step.isCommand()) {
      MetaCommand.Call call = MetaCommand.parse(step.text());
      if (!call.assigns(variables)) {
        command(
            call.command() == MetaCommand.ECHO
                ? call
                : new MetaCommand.Call(call.command(), variables.interpolate(call.argument())),
            cancellation);
      }
    } else {
      statement(variables.interpolate(step.text()), cancellation);
    }
  }

  private static boolean hasMore(Reader in) throws IOException {
    int next;
    do {
      next = in.read();
    } while (Character.isWhitespace(next));
    return next >= 0;
  }

  private static boolean readLine(Reader in, StringBuilder pending) {
    try {
      for (int next = in.read(); next >= 0; next = in.read()) {
        pending.append((char) next);
        if (next == '\n') {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw SqlText.unreadable(SqlText.STANDARD_INPUT, e);
    }
  }

  private void statement(String sql, Cancellation cancellation) throws IOException {
    long start = System.nanoTime();
    Supplier<Outcome> work = () -> session.execute(sql, List.of(), cancellation);
    Outcome outcome =
        terminal == null ? work.get() : new ProgressLines(terminal, accio::running).during(work);
    if (terminal != null && outcome instanceof Outcome.Result result && result.endless()) {
      invocation.tell("Rows are shown as they come. Ctrl-C stops.");
    }
    printer().print(outcome);
    printer().warn(session.takeWarnings());
    if (timing) {
      printer().remark("Time: " + Amounts.time(Duration.ofNanos(System.nanoTime() - start)));
    }
  }

  private void command(MetaCommand.Call call, Cancellation cancellation) throws IOException {
    String argument = call.argument();
    ShellListings listings = new ShellListings(catalog());
    switch (call.command()) {
      case SOURCES -> show(listings::sources, cancellation);
      case SCHEMAS -> show(() -> listings.schemas(argument), cancellation);
      case TABLES -> show(() -> listings.tables(argument), cancellation);
      case DESCRIBE -> show(() -> listings.describe(argument), cancellation);
      case FUNCTIONS -> show(() -> listings.functions(argument), cancellation);
      case EXPANDED ->
          setFormat(call.switched(format == Format.EXPANDED) ? Format.EXPANDED : Format.TABLE);
      case FORMAT -> setFormat(argument.isEmpty() ? format : call.format());
      case TIMING -> {
        timing = call.switched(timing);
        confirm("Timing is " + (timing ? "on." : "off."));
      }
      case SET, UNSET ->
          show(
              () ->
                  new ShellListing(
                      List.of("variable", "value"),
                      variables.all().entrySet().stream()
                          .map(each -> List.of(each.getKey(), each.getValue()))
                          .toList()),
              cancellation);
      case ECHO -> printer().remark(String.join(" ", variables.words(argument)));
      case INCLUDE -> include(call.file(), cancellation);
      case HELP -> invocation.out().append(MetaCommand.help()).flush();
      case QUIT -> ended = true;
    }
  }

  private void show(Supplier<ShellListing> lookUp, Cancellation cancellation) throws IOException {
    ShellListing listing = Background.await(Background.start(lookUp), cancellation);
    printer().print(listing.columns(), listing.cursor(), false);
    listing.failures().forEach(invocation::tell);
  }

  private void setFormat(Format chosen) {
    format = chosen;
    confirm("The format is " + format + ".");
  }

  private void confirm(String setting) {
    if (terminal != null) {
      invocation.tell(setting);
    }
  }

  private void include(Path file, Cancellation cancellation) throws IOException {
    Path absolute = file.toAbsolutePath().normalize();
    if (!runningFiles.add(absolute)) {
      throw new AccioException(ErrorCode.INVALID_VALUE, file + " includes itself.");
    }
    try {
      run(Script.of(SqlText.read(file)).all(), file.toString(), cancellation);
    } finally {
      runningFiles.remove(absolute);
    }
  }

  private OutcomePrinter printer() {
    return new OutcomePrinter(invocation, format, escaping);
  }
}
