package io.accio.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the harness keeps its data and puts its reports. */
final class Folders {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

  @Option(
      names = "--cache",
      paramLabel = "FOLDER",
      description = "Keeps the loaded servers, the reference answers and Trino.")
  private Path cache = defaultCache();

  @Option(
      names = "--output",
      paramLabel = "FOLDER",
      description = "Gets the report; by default a new folder under the cache's results.")
  private @Nullable Path output;

  Path cache() {
    return cache.toAbsolutePath();
  }

  /** Writes a report in each of its forms, and gives their folder. */
  Path save(String name, Record report, String table, @Nullable String chart) throws IOException {
    String stamp = STAMP.format(LocalDateTime.now(ZoneId.systemDefault()));
    Path folder = output == null ? cache().resolve("results").resolve(name + "-" + stamp) : output;
    Files.createDirectories(folder);
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(folder.resolve("report.json").toFile(), report);
    Files.writeString(folder.resolve("report.md"), table);
    if (chart != null) {
      Files.writeString(folder.resolve("report.svg"), chart);
    }
    return folder;
  }

  private static Path defaultCache() {
    // Under root PostgreSQL runs as another account, which cannot enter root's home.
    return "root".equals(System.getProperty("user.name"))
        ? Path.of("/var/cache/accio-bench")
        : Path.of(System.getProperty("user.home"), ".cache", "accio-bench");
  }
}
