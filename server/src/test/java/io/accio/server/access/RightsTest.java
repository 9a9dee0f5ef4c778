package io.accio.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.server.TestServer;
import io.accio.workload.server.FaultyProxy;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** What the rights other than SELECT allow, and what becomes of work that loses a right. */
@Timeout(60)
class RightsTest {
  private static final String DENIED = "42501";
  private static final String MISSING = "42P01";

  private static AccessFixture fixture;
  private static UserConnection admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    fixture = new AccessFixture(folder);
    admin = fixture.admin();
  }

  @AfterAll
  static void stop() throws SQLException {
    fixture.close();
  }

  @Test
  void eachKindOfWriteTakesItsPrivilege() throws SQLException {
    admin.run("CREATE TABLE inbox (id int PRIMARY KEY, note text)");
    UserConnection user = fixture.newUser("writer", "INSERT ON inbox");
    String upsert = "INSERT INTO inbox VALUES (1, 'x') ON CONFLICT (id) DO UPDATE SET note = 'y'";

    user.run("INSERT INTO inbox VALUES (1, 'a')", "COPY inbox FROM STDIN");
    assertRefused(
        user, DENIED, "TABLE inbox", "UPDATE inbox SET note = ''", "DELETE FROM inbox", upsert);
    admin.run("GRANT UPDATE, DELETE ON inbox TO writer");
    assertRefused(
        user,
        DENIED,
        "UPDATE inbox SET id = note::int",
        "DELETE FROM inbox WHERE id = 1",
        "TRUNCATE inbox",
        upsert);
    admin.run("GRANT SELECT ON inbox TO writer");
    assertThat(user.run(upsert, "DELETE FROM inbox WHERE id = 9", "TABLE inbox"))
        .endsWith("note [1, y]\n");
    admin.run("GRANT TRUNCATE ON inbox TO writer");
    assertThat(user.run("TRUNCATE inbox", "SELECT count(*) FROM inbox")).contains("[0]");
  }

  @Test
  void copiesTakeReplicateOnTheirSource() throws SQLException {
    UserConnection user =
        fixture.newUser("copier", "CREATE ON SCHEMA public", "SELECT ON pg.alpha, foxtrot, hotel");
    String view = "CREATE MATERIALIZED VIEW copied AS SELECT id FROM pg.alpha";
    assertRefused(user, DENIED, view, "CREATE REPLICA OF pg.alpha");

    admin.run("GRANT REPLICATE ON SOURCE pg TO copier");

    user.run(view, "REFRESH MATERIALIZED VIEW copied", "CREATE REPLICA OF pg.alpha");
    assertThat(user.run("TABLE accio.replicas", "TABLE accio.views"))
        .contains("alpha", "SELECT id FROM")
        .doesNotContain("bravo", "india");
    assertRefused(user, MISSING, "CREATE REPLICA OF pg.bravo", "DROP REPLICA OF pg.bravo");
    assertRefused(
        user,
        DENIED,
        "CREATE MATERIALIZED VIEW m AS TABLE foxtrot",
        "CREATE MATERIALIZED VIEW m AS TABLE hotel");
    assertThat(
            user.attempt(
                "REFRESH REPLICA OF pg.alpha WHERE id IN (SELECT bravo_colum FROM pg.bravo)"))
        .startsWith("FAILED 0A000")
        .doesNotContain("bravo_column");
    user.run("DROP REPLICA OF pg.alpha", "DROP MATERIALIZED VIEW copied");
  }

  @Test
  void viewsStopWhileTheirOwnerLacksARight() throws SQLException {
    UserConnection owner =
        fixture.newUser(
            "author", "CREATE ON SCHEMA public", "SELECT ON pg.alpha", "REPLICATE ON SOURCE pg");
    UserConnection reader = fixture.newUser("reader", "CREATE ON SCHEMA public");
    owner.run(
        "CREATE VIEW plain AS SELECT id FROM pg.alpha",
        "CREATE MATERIALIZED VIEW stored AS SELECT id FROM pg.alpha",
        "GRANT SELECT ON plain, stored TO reader");
    reader.run("CREATE VIEW above AS TABLE plain UNION ALL TABLE stored");
    assertThat(reader.run("TABLE above")).contains("[1][1]");
    assertRefused(
        reader, DENIED, "EXPLAIN TABLE above", "CREATE OR REPLACE VIEW plain AS SELECT 1 AS id");
    assertRefused(reader, "42P07", "CREATE OR REPLACE VIEW juliet AS SELECT 1");
    assertThat(owner.attempt("DROP VIEW plain", "DROP VIEW plain CASCADE"))
        .matches("(?s)FAILED 2BP01.*FAILED 2BP01.*")
        .doesNotContain("above");

    admin.run("REVOKE SELECT ON pg.alpha FROM author");

    for (String sql : List.of("TABLE plain", "TABLE stored", "TABLE above", "SUBSCRIBE stored")) {
      assertThat(reader.attempt(sql)).startsWith("FAILED " + DENIED).doesNotContain("alpha");
    }
    assertRefused(owner, DENIED, "TABLE stored", "REFRESH MATERIALIZED VIEW stored");
    admin.run("GRANT SELECT ON pg.alpha TO author");
    assertThat(reader.run("TABLE above")).contains("[1][1]");
    admin.run("DROP VIEW plain CASCADE", "DROP MATERIALIZED VIEW stored");
  }

  @Test
  void aTableThatAViewReadsIsNotThereForTheRestOfTheQuery() throws SQLException {
    admin.run("CREATE VIEW over_echo AS SELECT id FROM echo");
    UserConnection user = fixture.newUser("neighbour", "SELECT ON over_echo, foxtrot");

    assertRefused(user, MISSING, "SELECT * FROM over_echo, echo", "SELECT * FROM foxtrot, pg.golf");
    assertRefused(user, "42883", "SELECT twice(id) FROM foxtrot");
  }

  @Test
  void noConditionSeesTheRowsThatAViewLeavesOut() throws SQLException {
    // The view's own condition is the costlier, so its source would test that last.
    admin.run(
        "CREATE VIEW some_rows AS SELECT id, foxtrot_column AS word FROM pg.golf"
            + " WHERE md5(md5(md5(md5(md5(id::text))))) = md5(md5(md5(md5(md5('1')))))",
        "CREATE VIEW some_joined AS SELECT g.id, foxtrot_column AS word FROM pg.golf g JOIN echo USING (id)");
    UserConnection user = fixture.newUser("prober", "SELECT ON some_rows, some_joined");

    for (String view : List.of("some_rows", "some_joined")) {
      for (String probe :
          List.of(
              "SELECT id FROM %s WHERE 1 / (id - 2) < 0",
              "SELECT id FROM %s WHERE 1 / (id - 2) < 0 AND id > 0 AND word LIKE '%%o%%'",
              "SELECT id FROM %s WHERE id * 1e308::float8 > 0",
              "SELECT id FROM %s JOIN (VALUES (-1)) v (n) ON n = 1 / (id - 2)",
              "SELECT id FROM (SELECT id, 1 / (id - 2) AS n FROM %s) v WHERE n < 0",
              "SELECT -sum(1 / (id - 2)) FROM %s",
              "SELECT id FROM %s WHERE id = 1")) {
        assertThat(user.attempt(probe.formatted(view))).as(probe, view).endsWith(" [1]\n");
      }
    }
  }

  @Test
  void anErrorAmongTheRowsOfAViewQuotesNothingThatItHides() throws SQLException {
    fixture
        .source()
        .execute(
            "CREATE TABLE lima AS SELECT CASE n WHEN 100000 THEN 'kilo' ELSE '1' END AS digits"
                + " FROM generate_series(1, 100000) n");
    admin.run("CREATE VIEW numbers AS SELECT digits::int FROM pg.lima");
    UserConnection user = fixture.newUser("streamer", "SELECT ON numbers");
    String[] reads = {
      "COPY numbers TO STDOUT",
      "BEGIN",
      "DECLARE c CURSOR FOR TABLE numbers",
      "MOVE ALL c",
      "ROLLBACK"
    };

    assertThat(admin.attempt(reads)).contains("kilo");
    assertThat(user.attempt(reads))
        .matches("(?s)FAILED 22P02.*FAILED 22P02.*")
        .doesNotContain("kilo", "lima", "pg");
  }

  @Test
  void whatMayReadAnyTableTakesTheWholeSource() throws SQLException {
    UserConnection user = fixture.newUser("caller", "SELECT ON pg.alpha");
    String peek = "SELECT peek(id) FROM pg.alpha";
    String query = "SELECT * FROM native_query('pg', 'SELECT bravo_column FROM bravo')";
    assertThat(user.run("SELECT twice(id) FROM pg.alpha")).contains("[2]");
    assertRefused(user, DENIED, peek, query);
    // A table's row type would show its columns.
    for (String cast : List.of("NULL::%s", "'(1)'::%s", "id::%s", "_%s('{}')", "'{}'::%s[]")) {
      String probe = "SELECT " + cast + " FROM pg.alpha";
      assertThat(user.attempt(probe.formatted("bravo")).replace("bravo", "bravz"))
          .isEqualTo(user.attempt(probe.formatted("bravz")));
    }

    admin.run("GRANT SELECT ON SOURCE pg TO caller");

    assertThat(user.run(peek)).contains("bravo_value");
    assertThat(user.run(query)).contains("bravo_value");
    assertRefused(
        user, MISSING, "TABLE pg.pg_catalog.pg_authid", "TABLE pg.information_schema.tables");
    admin.run("GRANT SELECT ON pg.pg_catalog.pg_am TO caller");
    assertThat(user.run("SELECT amname FROM pg.pg_catalog.pg_am")).contains("btree");
  }

  @Test
  void aHiddenNameIsNotLookedUpInItsSource() throws IOException, SQLException {
    UserConnection user = fixture.newUser("guesser", "SELECT ON pg.alpha");
    try (FaultyProxy proxy = new FaultyProxy(PostgresServer.reference().port())) {
      proxy.refuse();
      fixture
          .server()
          .accio()
          .reload(fixture.configuration(fixture.source().throughPort(proxy.port())));

      assertRefused(user, "58000", "TABLE pg.alpha");
      assertRefused(
          user,
          MISSING,
          "TABLE pg.bravo",
          "TABLE pg.public.bravo",
          "DESCRIBE pg.charlie_schema.charlie");
      user.run("SET search_path = pg");
      assertRefused(user, MISSING, "TABLE bravo");
      admin.run("REVOKE SELECT ON pg.alpha FROM guesser");
      assertRefused(user, MISSING, "TABLE pg.alpha");
    } finally {
      fixture.server().accio().reload(fixture.configuration(fixture.source()));
    }
  }

  @Test
  void aRevokeEndsOpenCursorsAndPreparedStatements() throws SQLException {
    UserConnection user = fixture.newUser("holder", "SELECT ON pg.alpha, echo, foxtrot");
    String rows = " CURSOR WITH HOLD FOR SELECT * FROM %s, generate_series(1, 5)";
    user.run(
        "DECLARE a" + rows.formatted("pg.alpha"),
        "DECLARE e" + rows.formatted("echo"),
        "DECLARE f" + rows.formatted("foxtrot"),
        "FETCH a",
        "PREPARE p AS TABLE pg.alpha",
        "EXECUTE p");
    UserConnection portal = fixture.connect("holder");
    portal.connection().setAutoCommit(false);
    try (Statement statement = portal.connection().createStatement()) {
      statement.setFetchSize(1);
      ResultSet result = statement.executeQuery("SELECT * FROM pg.alpha, generate_series(1, 5)");
      assertThat(result.next()).isTrue();

      admin.run("REVOKE SELECT ON pg.alpha, foxtrot FROM holder");

      assertThatThrownBy(result::next).hasMessageContaining("taken away");
    }
    assertRefused(user, DENIED, "FETCH a", "FETCH f");
    assertRefused(user, MISSING, "EXECUTE p");
    assertThat(user.run("FETCH e")).contains("echo_value");
  }

  @Test
  void aRevokeEndsASubscriptionAndNoOtherChangeDoes() throws SQLException {
    admin.run(
        "CREATE TABLE feed (n int)", "CREATE MATERIALIZED VIEW fed AS SELECT count(*) FROM feed");
    UserConnection user = fixture.newUser("subscriber", "SELECT ON fed, echo");
    CopyOut changes =
        user.connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (SUBSCRIBE fed) TO STDOUT CSV");
    assertThat(new String(changes.readFromCopy(), UTF_8)).endsWith(",1,0\n");

    admin.run("REVOKE SELECT ON echo FROM subscriber", "INSERT INTO feed VALUES (1)");
    assertThat(new String(changes.readFromCopy(), UTF_8)).endsWith(",-1,0\n");
    assertThat(new String(changes.readFromCopy(), UTF_8)).endsWith(",1,1\n");
    admin.run("REVOKE SELECT ON fed FROM subscriber", "INSERT INTO feed VALUES (2)");

    assertThatThrownBy(changes::readFromCopy).hasMessageContaining("taken away");
  }

  @Test
  void aUserWhoIsShutOutLosesTheirSessionsAndWhatTheyHadNotCommitted() throws SQLException {
    admin.run("CREATE TABLE ledger (n int)");
    UserConnection blocked = fixture.newUser("blocked", "INSERT ON ledger");
    UserConnection dropped = fixture.newUser("dropped");
    blocked.run("BEGIN", "INSERT INTO ledger VALUES (1)");

    admin.run("ALTER USER blocked NOLOGIN", "DROP USER dropped");

    assertThat(blocked.attempt("COMMIT")).startsWith(UserConnection.FAILED);
    assertThat(dropped.attempt("SELECT 1")).startsWith(UserConnection.FAILED);
    assertThat(admin.run("INSERT INTO ledger VALUES (2)", "TABLE ledger")).endsWith("n [2]\n");
    assertThatThrownBy(() -> fixture.connect("blocked")).hasMessageContaining("not permitted");
  }

  @Test
  void aReplacedViewIsNotCommittedByOneWhoNoLongerOwnsIt() throws SQLException {
    UserConnection user = fixture.newUser("former", "CREATE ON SCHEMA public");
    user.run(
        "CREATE VIEW handed AS SELECT 1 AS n",
        "BEGIN",
        "CREATE OR REPLACE VIEW handed AS SELECT 2 AS n");

    admin.run("ALTER VIEW handed OWNER TO accio");

    assertRefused(user, DENIED, "COMMIT");
    assertThat(admin.run("TABLE handed")).contains("[1]");
  }

  @Test
  void aPlainUserCannotWatchOrStopOthersOrReachTheServersFiles() throws SQLException {
    UserConnection user = fixture.newUser("curious", "SELECT ON pg.alpha");
    int pid = admin.connection().unwrap(PGConnection.class).getBackendPID();

    assertThat(
            user.run(
                "SELECT usename FROM pg_stat_activity UNION SELECT usename FROM accio.queries"))
        .isEqualTo("usename [curious]\n");
    for (String sql :
        List.of(
            "SELECT 1 / pg_cancel_backend(" + pid + ")::int",
            "SELECT 1 / pg_terminate_backend(" + pid + ")::int",
            "SELECT pg_reload_conf()",
            "COPY (SELECT 1) TO 'copied.txt'",
            "SELECT * FROM read_text('local.json')",
            "SELECT pg_read_file('PG_VERSION') FROM pg.alpha",
            "SELECT pg_catalog.current_setting('data_directory') FROM pg.alpha",
            "SELECT query_to_xml('TABLE bravo', true, true, '') FROM pg.alpha",
            "SELECT table_to_xml('bravo', true, true, '') FROM pg.alpha",
            "TABLE accio_store.ledger",
            "SET SESSION AUTHORIZATION accio",
            "SELECT set_config('session_authorization', 'accio', false)",
            "SELECT set_config('role', 'accio', false)",
            "SET is_superuser = on")) {
      assertThat(user.attempt(sql))
          .as(sql)
          .startsWith(UserConnection.FAILED)
          .doesNotContain("XX000");
    }
    assertThat(
            user.run(
                "SET SESSION AUTHORIZATION DEFAULT",
                "RESET ROLE",
                "DISCARD ALL",
                "SELECT current_user",
                "SHOW session_authorization",
                "SHOW is_superuser"))
        .containsSubsequence("[curious]", "[curious]", "[off]");
    assertThat(admin.run("SELECT session_user")).contains("[accio]");
  }

  @Test
  void theCatalogTellsOfRolesOwnersAndGrantsAsPostgresDoes() throws SQLException {
    String script =
        """
        CREATE ROLE "acl boss"; CREATE ROLE acl_team; CREATE USER acl_ana IN ROLE acl_team;
        CREATE TABLE acl_notes (a int);
        ALTER TABLE acl_notes OWNER TO "acl boss";
        GRANT SELECT, DELETE ON acl_notes TO acl_team;
        GRANT INSERT ON acl_notes TO PUBLIC;
        SELECT relowner::regrole, relacl FROM pg_class WHERE relname = 'acl_notes';
        SELECT grantor, grantee, privilege_type FROM information_schema.table_privileges
          WHERE table_name = 'acl_notes' ORDER BY 2, 3;
        SELECT r, p, has_table_privilege(r, 'acl_notes', p)
          FROM unnest(ARRAY['acl_ana', 'acl boss', 'public']) r,
            unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'TRIGGER', 'DELETE WITH GRANT OPTION']) p
          ORDER BY 1, 2;
        SELECT pg_has_role('acl_ana', 'acl_team', 'MEMBER'), pg_has_role('acl_team', 'acl_ana', 'USAGE'),
          has_schema_privilege('acl_ana', 'public', 'CREATE');
        \\du acl*
        \\dp acl_notes
        DROP TABLE acl_notes; DROP ROLE "acl boss", acl_team, acl_ana;
        """;
    TestServer server = fixture.server();

    TestServer.Output postgres = server.psql(script, fixture.source().url().replace("jdbc:", ""));

    assertThat(postgres.text()).contains("acl_team=rd/").doesNotContain("ERROR");
    assertThat(server.psql(script)).isEqualTo(postgres);
  }

  @Test
  void aUserIsToldOfTheGrantsThatConcernThem() throws SQLException {
    UserConnection user =
        fixture.newUser(
            "listed", "SELECT ON pg.alpha", "ALL ON SOURCE delta_source", "INSERT ON echo");

    assertThat(user.run("SELECT * FROM accio.grants ORDER BY name, privilege"))
        .endsWith(
            "[listed, REPLICATE, SOURCE, delta_source][listed, SELECT, SOURCE, delta_source]"
                + "[listed, INSERT, TABLE, echo][listed, SELECT, TABLE, pg.public.alpha]\n");
    assertThat(
            user.run(
                "SELECT has_database_privilege('accio', 'TEMP'), has_table_privilege('pg.alpha', 'INSERT')"))
        .endsWith("[f, f]\n");
  }

  @Test
  void noPasswordIsListedAndAClientCanSendAVerifier() throws SQLException {
    UserConnection user = fixture.newUser("changer");
    String told =
        user.attempt(
            "ALTER USER changer PASSWORD 'hunter2' LOGIM", "ALTER USER changer PASSWORD 'hunter2'");
    // As psql's \password does, this asks for password_encryption and hashes the password itself.
    user.connection()
        .unwrap(PGConnection.class)
        .alterUserPassword("changer", "hünter3".toCharArray(), null);

    told += admin.run("TABLE accio.queries", "TABLE pg_stat_activity");

    assertThat(told)
        .contains("PASSWORD '***'")
        .doesNotContain("nter", "SCRAM-", UserConnection.PASSWORD);
    assertThat(fixture.server().accio().users().verifier("changer").fits("hünter3")).isTrue();
  }

  private static void assertRefused(UserConnection user, String state, String... statements) {
    for (String sql : statements) {
      assertThat(user.attempt(sql)).as(sql).startsWith(UserConnection.FAILED + state);
    }
  }
}
