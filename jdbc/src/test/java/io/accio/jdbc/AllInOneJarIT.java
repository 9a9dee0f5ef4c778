package io.accio.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllInOneJarIT {
  private static final String APPLICATION =
      """
      import java.sql.*;

      public class Application {
        public static void main(String[] arguments) throws Exception {
          java.util.Properties sources = new java.util.Properties();
          sources.put("source.crm", arguments[0]);
          sources.put("source.shop", arguments[1]);
          sources.put("source.extra", arguments[2]);
          try (Connection connection = DriverManager.getConnection("jdbc:accio:", sources);
              ResultSet rows = connection.createStatement().executeQuery(arguments[3])) {
            while (rows.next()) {
              System.out.println(rows.getString(1) + " " + rows.getBigDecimal(2));
            }
          }
          System.out.println(ClassLoader.getSystemResource("org/postgresql/Driver.class"));
        }
      }
      """;

  @Test
  void runsWithNoFlagsBesideTheHostsDriverAndHidesItsOwn(@TempDir Path folder) throws Exception {
    Shop sources = Shop.create(folder);
    String h2 = "jdbc:h2:" + folder.resolve("extra");
    try (Connection connection = DriverManager.getConnection(h2)) {
      connection.createStatement().execute("CREATE TABLE factor AS SELECT 2 AS n");
    }
    Path h2Jar =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path temporary = Files.createDirectory(folder.resolve("tmp"));

    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                "target/accio-jdbc-all.jar" + File.pathSeparator + h2Jar,
                Files.writeString(folder.resolve("Application.java"), APPLICATION).toString(),
                sources.crm().url(),
                sources.shop().url(),
                h2,
                "SELECT name, total * n FROM (" + Shop.JOIN + ") t, extra.factor ORDER BY 1")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly("Ada 21.50", "O'Brien 14.00", "null");
    assertThat(process.waitFor()).isZero();
    assertThat(temporary).isEmptyDirectory();
  }
}
