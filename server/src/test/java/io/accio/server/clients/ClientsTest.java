package io.accio.server.clients;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real clients see of Accio is what they see of PostgreSQL. */
class ClientsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "use_psycopg2.py",
        "use_psycopg3.py",
      })
  void seesWhatItSeesOfPostgres(String script) {
    Clients.assertSameOutput(script);
  }

  /** It needs node, and npm's package pg on the NODE_PATH. */
  @Test
  @EnabledIfSystemProperty(named = "clients.node", matches = "true")
  void nodePostgres() {
    Clients.assertSameOutput("use_node.js");
  }
}
