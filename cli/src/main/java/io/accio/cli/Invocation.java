package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.transfer.Cancellation;
import java.io.BufferedWriter;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * One run's link to whoever started it.
 *
 * @param bytes standard output, where only results go
 * @param out the same, for text
 */
record Invocation(
    InputStream in,
    OutputStream bytes,
    Writer out,
    PrintWriter err,
    Console console,
    Cancellation cancellation) {
  private static final int BUFFER_CHARACTERS = 1 << 16;

  Invocation(
      InputStream in,
      OutputStream bytes,
      PrintWriter err,
      Console console,
      Cancellation cancellation) {
    this(in, bytes, textOn(bytes), err, console, cancellation);
  }

  /** The same, but with results going elsewhere. */
  Invocation writingTo(OutputStream other) {
    return new Invocation(in, other, err, console, cancellation);
  }

  /** Shows a message, which may quote a source's data. */
  void tell(String message) {
    err.println(TerminalText.lines(message));
  }

  private static Writer textOn(OutputStream bytes) {
    return new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), BUFFER_CHARACTERS);
  }
}
