package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.workload.server.AccioServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The archive has less than the tests' class path, and must still hold all that the command needs.
 */
@Timeout(300)
class ArchiveIT {
  @TempDir static Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    run("tar", "-xzf", Path.of("target/accio.tar.gz").toAbsolutePath().toString());
  }

  @Test
  void runsTheDemo() throws Exception {
    assertThat(run(folder.resolve("accio/bin/accio").toString(), "demo")).contains("(10 rows)");
  }

  @Test
  void servesClientsAndMetrics() throws Exception {
    Path sources = Files.createDirectory(folder.resolve("served"));
    Files.writeString(sources.resolve("local.json"), "{server: {listen: 0, metrics: 0}}");
    ProcessBuilder builder =
        builder(folder.resolve("accio/bin/accio").toString(), "serve", "-c", sources.toString());
    builder.environment().put("ACCIO_PASSWORD", "chosen");
    try (AccioServer server = new AccioServer(builder, folder.resolve("server.log"))) {
      assertThat(server.as("accio", "chosen").query("SELECT 1")).hasToString("[[1]]");
      assertThat(URI.create(server.monitoringUrl() + "/metrics").toURL().openStream())
          .asString(UTF_8)
          .contains("accio_sessions");
    }
  }

  @Test
  void holdsNothingThatStartsADatabaseServer() throws IOException {
    assertThat(entriesOfLibraries())
        .filteredOn(entry -> entry.matches("io/accio/workload/server/.+"))
        .containsExactlyInAnyOrder(
            "io/accio/workload/server/Database.class",
            "io/accio/workload/server/Database$Product.class");
  }

  private static List<String> entriesOfLibraries() throws IOException {
    List<String> entries = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("accio/lib"))) {
      for (Path path : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        try (JarFile jar = new JarFile(path.toFile())) {
          jar.stream().map(JarEntry::getName).forEach(entries::add);
        }
      }
    }
    return entries;
  }

  private static ProcessBuilder builder(String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    // With no cache the command makes no class-data archive, which would take some seconds.
    builder.environment().put("ACCIO_CACHE", "");
    return builder;
  }

  private static String run(String... command) throws Exception {
    Process process = builder(command).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
