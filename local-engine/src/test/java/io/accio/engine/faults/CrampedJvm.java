package io.accio.engine.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import io.accio.engine.Rows;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** Accio in a process with a heap of 96 MB, in which no file can grow past 150 MB. */
final class CrampedJvm implements AutoCloseable {
  private final Process process;
  private final PrintWriter queries;

  CrampedJvm(Path configuration, Path temporary) throws IOException {
    process =
        new ProcessBuilder(
                "sh",
                "-c",
                "ulimit -f 300000 && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                CrampedJvm.class.getName(),
                configuration.toString())
            .redirectError(Redirect.INHERIT)
            .start();
    queries = new PrintWriter(process.outputWriter(UTF_8), true);
  }

  /** Answers each line with a line. */
  public static void main(String[] arguments) throws IOException {
    try (Accio accio = Accio.open(Path.of(arguments[0]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      input.lines().forEach(sql -> System.out.println(answer(accio, sql)));
    }
  }

  /** The number of rows and of characters in the first column; or the error's code and message. */
  String ask(String sql) throws IOException {
    queries.println(sql);
    return String.valueOf(process.inputReader(UTF_8).readLine());
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    queries.close();
    process.onExit().join();
  }

  private static String answer(Accio accio, String sql) {
    try (QueryResult result = accio.query(sql)) {
      long count = 0;
      long characters = 0;
      for (Rows rows = result.rows(); rows.next(); count++) {
        characters += String.valueOf(rows.text(0)).length();
      }
      return count + " rows, " + characters + " characters";
    } catch (AccioException e) {
      return e.code() + ": " + e.getMessage().replace('\n', ' ');
    }
  }
}
