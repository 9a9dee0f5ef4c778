package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.transfer.Cancellation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;

/** Sits at a shell's terminal, presses keys and reads what comes. */
final class Typist implements AutoCloseable {
  static final String CTRL_C = "\u0003";
  static final String UP = "\u001BOA";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final LineDisciplineTerminal terminal =
      new LineDisciplineTerminal("test", "xterm", screen, UTF_8);
  private final CompletableFuture<Integer> status;
  private int seen;

  Typist(String... options) throws IOException, InterruptedException {
    terminal.setSize(Size.of(200, 50));
    Invocation invocation =
        new Invocation(
            InputStream.nullInputStream(),
            screen,
            new PrintWriter(screen, true, UTF_8),
            new Run.FixedConsole(Optional.of(terminal)),
            new Cancellation());
    String[] arguments =
        Stream.concat(Stream.of("shell"), Stream.of(options)).toArray(String[]::new);
    status = Background.start(() -> AccioCommand.run(invocation, arguments));
    type("", "accio>");
  }

  /** Presses the keys, and waits until the texts have come in this order. */
  void type(String keys, String... expected) throws IOException, InterruptedException {
    terminal.processInputBytes(keys.getBytes(UTF_8));
    Instant deadline = Instant.now().plus(PATIENCE);
    for (String text : expected) {
      while (!unseen().contains(text) && Instant.now().isBefore(deadline)) {
        Thread.sleep(10);
      }
      assertThat(unseen()).contains(text);
      seen += unseen().indexOf(text) + text.length();
    }
  }

  /** Enters a line, and waits for the texts and then the next prompt. */
  void enter(String keys, String... expected) throws IOException, InterruptedException {
    type(keys + "\r", expected);
    type("", "> ");
  }

  @Override
  public void close() throws IOException {
    terminal.processInputBytes("\u0004".getBytes(UTF_8));
    assertThat(status).succeedsWithin(PATIENCE).isEqualTo(0);
  }

  private String unseen() {
    return screen.toString(UTF_8).substring(seen);
  }
}
