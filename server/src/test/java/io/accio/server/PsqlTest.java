package io.accio.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PsqlTest {
  private final TestServer server = TestServer.shared();

  @Test
  void runsStatementsAndPointsAtAnError() {
    TestServer.source().execute("CREATE TABLE greeting AS SELECT 'grüß' AS word");

    assertThat(server.psql("SELECT word, 1 FROM pg.greeting;\nSELECT 'ü' \\; SELECT nope;").text())
        .startsWith("grüß|1\nü\nERROR:")
        .endsWith("LINE 1: SELECT 'ü' ; SELECT nope;\n" + " ".repeat(28) + "^\n");
  }
}
