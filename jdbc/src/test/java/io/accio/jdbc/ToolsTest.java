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
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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

  /** As Spark, DBeaver and Metabase ask. Reading a row of the view would take ten minutes. */
  @ParameterizedTest
  @ValueSource(strings = {"WHERE 1=0", "WHERE false", "LIMIT 0"})
  @Timeout(60)
  void aProbeForColumnsReadsNoRows(String ending) throws SQLException {
    String query =
        "SELECT name::int AS n, sum(n) AS total FROM crm.customer, shop.slow GROUP BY name";
    try (PreparedStatement probe =
        connection.prepareStatement(
            "/* a tool */ SELECT * FROM (" + query + ") subquery_0 " + ending,
            ResultSet.TYPE_FORWARD_ONLY,
            ResultSet.CONCUR_READ_ONLY,
            ResultSet.CLOSE_CURSORS_AT_COMMIT)) {
      probe.setFetchSize(0);
      ResultSet rows = probe.executeQuery();

      assertThat(rows.getMetaData().getColumnLabel(2)).isEqualTo("total");
      assertThat(rows.getMetaData().isSigned(2)).isTrue();
      assertThat(rows.next()).isFalse();
    }
  }

  @Test
  void aProbeRaisesNoErrorOfItsOwn() throws SQLException {
    String sql =
        "SELECT name, share FROM crm.customer, (SELECT 1 / count(*) AS share FROM shop.orders) t"
            + " LIMIT 0";
    try (Statement statement = connection.createStatement()) {
      assertThat(lines(statement.executeQuery(sql))).isEmpty();
      assertThat(lines(statement.executeQuery("SELECT count(*) FROM shop.orders WHERE 1 = 0")))
          .containsExactly("0");
    }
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
