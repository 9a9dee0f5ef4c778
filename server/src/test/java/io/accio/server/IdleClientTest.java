package io.accio.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class IdleClientTest {
  @Test
  void aClientThatSitsOnASnapshotIsToldWhyItIsDisconnected() {
    TestServer.source().execute("CREATE TABLE idle_client AS SELECT 7 AS n");
    TestServer.Output output =
        TestServer.shared()
            .psql(
                """
                SET idle_in_transaction_session_timeout = 300;
                BEGIN ISOLATION LEVEL REPEATABLE READ;
                SELECT n FROM pg.idle_client;
                \\! sleep 2
                SELECT 'still here';
                """,
                "-v",
                "VERBOSITY=verbose");
    assertThat(output.text()).contains("7", "FATAL:  25P03").doesNotContain("still here");
  }
}
