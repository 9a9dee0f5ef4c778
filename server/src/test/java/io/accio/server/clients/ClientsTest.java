package io.accio.server.clients;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real clients see of Accio is what they see of PostgreSQL. */
class ClientsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "transactions.sql",
        "use_psycopg2.py",
        "use_psycopg3.py",
        "use_asyncpg.py",
        "use_odbc.py",
        "use_pandas.py"
      })
  void seesWhatItSeesOfPostgres(String script) {
    Clients.assertSameOutput(script);
  }

  @Test
  void psycopgFollowsAView() {
    assertThat(Clients.onAccio("follow_view.py").lines())
        .containsExactly("cursor [(1, 1)]", "cursor [(-1, 1), (1, 2)]", "stream (1, 2)");
  }

  /** It needs node, and npm's package pg on the NODE_PATH. */
  @Test
  @EnabledIfSystemProperty(named = "clients.node", matches = "true")
  void nodePostgres() {
    Clients.assertSameOutput("use_node.js");
  }
}
