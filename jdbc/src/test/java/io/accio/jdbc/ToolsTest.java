package io.accio.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

class ToolsTest extends ShopTestBase {
  @Test
  void hikariKeepsAConnectionThroughRefusals() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:accio:");
      pool.setDataSourceProperties(sources.properties());
      pool.setMaximumPoolSize(1);
      Connection physical;
      try (Connection first = pool.getConnection()) {
        physical = first.unwrap(Connection.class);
        assertThatThrownBy(() -> first.prepareCall("x")).hasMessageContaining("prepareCall");
      }
      try (Connection second = pool.getConnection()) {
        assertThat(second.unwrap(Connection.class)).isSameAs(physical);
        assertThat(lines(second.createStatement().executeQuery(Shop.JOIN))).hasSize(2);
      }
    }
  }

  @Test
  void springQueriesAndTranslatesFailures() {
    JdbcTemplate jdbc = new JdbcTemplate(dataSource());
    TransactionTemplate transaction =
        new TransactionTemplate(new JdbcTransactionManager(dataSource()));

    List<Map<String, Object>> totals = transaction.execute(status -> jdbc.queryForList(Shop.JOIN));
    assertThat(totals).first().isEqualTo(Map.of("name", "Ada", "total", new BigDecimal("10.75")));
    assertThat(
            jdbc.queryForObject(
                "SELECT count(*) FROM shop.orders WHERE id = coalesce(?, id) AND total > ?",
                Integer.class,
                null,
                1))
        .isEqualTo(2);
    assertThatThrownBy(() -> jdbc.queryForList("SELECT x FROM shop.orders"))
        .isInstanceOf(BadSqlGrammarException.class);
    assertThatThrownBy(() -> jdbc.queryForList("SELECT name::int FROM crm.customer"))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void jdbiBindsAndMaps() {
    try (Handle handle = Jdbi.create(dataSource()).open()) {
      assertThat(
              handle
                  .createQuery(
                      "SELECT placed FROM shop.orders WHERE id IN (<ids>) AND placed > :after")
                  .bindList("ids", 1, 2)
                  .bind("after", LocalDateTime.parse("2024-01-01T10:00"))
                  .mapTo(LocalDateTime.class)
                  .list())
          .containsExactly(LocalDateTime.parse("2024-02-01T00:00"));
    }
  }

  @Test
  void sqlLineListsAndQueries(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("crm.json"), "{\"url\": \"" + sources.crm().url() + "\"}");
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            "!tables\n!columns customer\n!primarykeys customer\nSELECT name FROM crm.customer WHERE id = 2;\n");
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(output);
    sqlLine.setErrorStream(output);
    String[] arguments = {
      "-u",
      "jdbc:accio:" + folder,
      "-n",
      "",
      "-p",
      "",
      "--outputformat=tsv",
      "--historyFile=" + folder.resolve("history"),
      "--run=" + script
    };

    SqlLine.Status status = sqlLine.begin(arguments, InputStream.nullInputStream(), false);

    assertThat(output.toString(UTF_8))
        .contains("\"crm\"\t\"main\"\t\"customer\"", "O'Brien")
        .doesNotContain("Error", "not supported");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }

  private AccioDataSource dataSource() {
    AccioDataSource dataSource = new AccioDataSource();
    dataSource.addSource("crm", sources.crm().url());
    dataSource.addSource("shop", sources.shop().url());
    return dataSource;
  }
}
