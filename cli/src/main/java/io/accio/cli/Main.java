package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.transfer.Cancellation;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ties the command to the process: its streams, its signals and its exit status. */
public final class Main {
  private static final int SECONDS_TO_STOP = 5;

  private Main() {}

  public static void main(String[] arguments) {
    CommandLog.start();
    Cancellation cancellation = new Cancellation();
    Invocation invocation =
        new Invocation(
            StandardStreams.in(cancellation),
            StandardStreams.out(cancellation),
            new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
            new SystemConsole(),
            cancellation);
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(invocation, finished)));
    int status;
    try {
      status = AccioCommand.run(invocation, arguments);
    } finally {
      finished.countDown();
    }
    // After a signal the JVM is already ending, with the status that tells a script of it.
    if (cancellation.reason() == null) {
      System.exit(status);
    }
  }

  /** On Ctrl-C, gives the query time to stop its work on the sources and remove spill files. */
  private static void stop(Invocation invocation, CountDownLatch finished) {
    invocation.cancellation().cancel();
    try {
      if (!finished.await(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        invocation.tell("Ending without a clean stop.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
