package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.transfer.Cancellation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.jline.terminal.Terminal;

/** What a run of the command printed and how it ended. */
record Run(int status, String out, String err) {
  /** A terminal, or none. */
  record FixedConsole(Optional<Terminal> open) implements Console {
    @Override
    public boolean showsOutput() {
      return open.isPresent();
    }
  }

  static Run of(String... arguments) {
    return withInput("", arguments);
  }

  static Run withInput(String input, String... arguments) {
    return of(input, new ByteArrayOutputStream(), new Cancellation(), arguments);
  }

  static Run of(String input, OutputStream out, Cancellation cancellation, String... arguments) {
    StringWriter err = new StringWriter();
    Invocation invocation =
        new Invocation(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintWriter(err),
            new FixedConsole(Optional.empty()),
            cancellation);
    int status = AccioCommand.run(invocation, arguments);
    return new Run(
        status,
        out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "",
        err.toString());
  }
}
