package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.transfer.Cancellation;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;

/** What a run of the command printed and how it ended. */
record Run(int status, String out, String err) {
  static Run of(String... arguments) {
    return of("", new StringWriter(), arguments);
  }

  static Run of(String input, Writer out, String... arguments) {
    StringWriter err = new StringWriter();
    Invocation invocation =
        new Invocation(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintWriter(err),
            new Cancellation());
    return new Run(AccioCommand.run(invocation, arguments), out.toString(), err.toString());
  }
}
