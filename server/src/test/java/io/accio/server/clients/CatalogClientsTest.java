package io.accio.server.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import io.accio.config.Configuration;
import io.accio.server.TestServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.FaultyProxy;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients find in Accio's catalog what they find in PostgreSQL's for the same tables. */
class CatalogClientsTest {
  private static final String ITEMS = "Order Items";

  /** These name the database, or count pages. */
  private static final Pattern INCOMPARABLE =
      Pattern.compile(".*(_CAT|_CATALOG)|PAGES|CARDINALITY");

  private interface Listing {
    ResultSet of(DatabaseMetaData metadata) throws SQLException;
  }

  @ParameterizedTest
  @ValueSource(strings = {"describe.sql", "tools.sql", "reflect.py"})
  void showsWhatItShowsOfPostgres(String script) {
    String owner = Clients.reference().query("SELECT current_user").get(0).get(0);
    assertThat(Clients.onAccio(script))
        .isEqualTo(Clients.onPostgres(script).replace("|" + owner, "|" + TestServer.USER))
        .contains("orders");
  }

  @Test
  void psqlListsDatabasesSchemasAndRoles() {
    assertThat(Clients.server().psql("\\l\n\\dn\n\\du accio").text().lines())
        .contains(
            "accio|accio|UTF8|C.UTF-8|C.UTF-8||libc|",
            "public|accio",
            "shop|accio",
            "shop.sales|accio")
        .anyMatch(line -> line.startsWith("accio|Superuser"));
  }

  @Test
  void psqlAndPgcliCompleteNamesOnATerminal() {
    assertThat(Clients.onAccio("complete.py").lines())
        .contains(
            "SELECT * FROM shop.orders WHERE customer_id",
            "SELECT * FROM shop.ki offers kinds",
            "pgcli describes orders");
  }

  @Test
  void pgjdbcsMetadataIsThatOfPostgres() throws SQLException {
    List<Listing> listings =
        List.of(
            metadata -> metadata.getSchemas(null, "shop%"),
            metadata ->
                metadata.getTables(
                    null,
                    "shop%",
                    "%",
                    new String[] {"TABLE", "VIEW", "MATERIALIZED VIEW", "INDEX"}),
            metadata -> metadata.getColumns(null, "shop", "kinds", "%"),
            metadata -> metadata.getColumns(null, "shop%", "%r%", "%o%e%"),
            metadata -> metadata.getPrimaryKeys(null, "shop.sales", "region"),
            metadata -> metadata.getImportedKeys(null, "shop", ITEMS),
            metadata -> metadata.getExportedKeys(null, "shop", "orders"),
            metadata ->
                metadata.getCrossReference(null, "shop.sales", "region", null, "shop", ITEMS),
            metadata -> metadata.getIndexInfo(null, "shop", "customer", false, true),
            metadata -> metadata.getIndexInfo(null, "shop", ITEMS, true, true),
            metadata -> metadata.getBestRowIdentifier(null, "shop", "orders", 0, true));
    try (Connection accio = Clients.server().connect();
        Connection postgres = Clients.reference().connect()) {
      for (Listing listing : listings) {
        assertThat(rows(listing.of(accio.getMetaData())))
            .isEqualTo(rows(listing.of(postgres.getMetaData())))
            .isNotEmpty();
      }
      assertThat(rows(accio.getMetaData().getTypeInfo()))
          .anyMatch(row -> row.startsWith("TYPE_NAME=mood,"));
      assertThat(rows(accio.getMetaData().getFunctions(null, "pg_catalog", "strpos"))).hasSize(1);
      assertThat(rows(accio.getMetaData().getTablePrivileges(null, "shop", "orders")))
          .anyMatch(row -> row.contains("PRIVILEGE=SELECT"));
    }
  }

  @Test
  void aSourceThatIsDownGivesAWarningNotice() {
    Database source = TestServer.source();
    try (FaultyProxy away = new FaultyProxy(PostgresServer.reference().port());
        TestServer server =
            TestServer.start(
                Configuration.ofUrls(
                    Map.of("up", source.url(), "away", source.throughPort(away.port()).url())))) {
      away.refuse();
      assertThat(server.psql("\\dn").text())
          .contains("WARNING:  The listing leaves out source away.", "up|accio");
    }
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          String label = result.getMetaData().getColumnLabel(i);
          if (!INCOMPARABLE.matcher(label).matches()) {
            // Accio has an expression only in its pretty form, which has fewer parentheses.
            row.add(
                label
                    + "="
                    + CharMatcher.anyOf(label.equals("COLUMN_DEF") ? "()" : "")
                        .removeFrom(String.valueOf(result.getString(i))));
          }
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
