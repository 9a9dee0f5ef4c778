package io.accio.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AllInOneJarIT {
  /** Of Guava, Jackson, Calcite and three drivers, as the build copies them for this test. */
  private static final String HOST_VERSIONS = "Guava{} 2.12.7-1 1.31.0 42.7.4 3.50.3 v1.4.4";

  /** This JDK, and any of version 25 that is installed beside it. */
  static Set<Path> jdks() throws IOException {
    Path own = Path.of(System.getProperty("java.home")).toRealPath();
    Set<Path> jdks = new TreeSet<>(Set.of(own));
    try (Stream<Path> neighbours = Files.list(own.getParent())) {
      for (Path home : neighbours.toList()) {
        Path release = home.resolve("release");
        if (Files.isRegularFile(release)
            && Files.readString(release).contains("JAVA_VERSION=\"25")) {
          jdks.add(home.toRealPath());
        }
      }
    }
    return jdks;
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void runsWithNoFlagsBesideAHostsOtherVersions(Path jdk, @TempDir Path folder) throws Exception {
    Shop sources = Shop.create(folder);
    String h2 = "jdbc:h2:" + folder.resolve("extra");
    try (Connection connection = DriverManager.getConnection(h2)) {
      connection.createStatement().execute("CREATE TABLE factor AS SELECT 2 AS n");
    }
    Path h2Jar =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Path configuration = Files.createDirectory(folder.resolve("sources"));
    Files.writeString(
        configuration.resolve("again.json"), "{\"url\": \"" + sources.shop().url() + "\"}");
    Path application =
        Files.copy(
            Path.of("src/test/resources/Application.java.txt"), folder.resolve("Application.java"));
    Process process =
        new ProcessBuilder(
                jdk.resolve("bin/java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                String.join(
                    File.pathSeparator,
                    "target/host-libraries/*",
                    "target/accio-jdbc-all.jar",
                    h2Jar.toString()),
                application.toString(),
                sources.crm().url(),
                sources.shop().url(),
                h2,
                configuration.toString(),
                "SELECT name, total * n FROM (" + Shop.JOIN + ") t, extra.factor ORDER BY 1")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly(HOST_VERSIONS, "Ada 21.50", "O'Brien 14.00", HOST_VERSIONS, "null");
    assertThat(process.waitFor()).isZero();
    assertThat(temporary).isEmptyDirectory();
  }
}
