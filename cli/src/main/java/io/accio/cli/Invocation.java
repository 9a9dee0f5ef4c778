package io.accio.cli;

import io.accio.transfer.Cancellation;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;

/** One run's link to whoever started it. Only results go to {@code out}. */
record Invocation(InputStream in, Writer out, PrintWriter err, Cancellation cancellation) {
  /** Shows a message, which may quote a source's data. */
  void tell(String message) {
    err.println(TerminalText.lines(message));
  }
}
