package io.accio.engine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.setting.Settings;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The statements about users and rights, and what the store keeps of them. */
class UsersTest {
  @TempDir private Path folder;
  private Database file;
  private Accio accio;
  private Session admin;

  @BeforeEach
  void start() {
    file = Database.sqlite(folder.resolve("crm.sqlite"));
    file.execute(
        "CREATE TABLE person (id INTEGER PRIMARY KEY, team TEXT)",
        "INSERT INTO person VALUES (1, 'ana'), (2, 'bob')",
        "CREATE TABLE pay (id INTEGER PRIMARY KEY)");
    open(Map.of("crm", file.url()));
    run(admin, "CREATE USER ana PASSWORD 'first'", "CREATE USER bob", "CREATE ROLE staff");
  }

  @AfterEach
  void stop() {
    accio.close();
  }

  @Test
  void keepsOnlyAVerifierOfAPassword() throws IOException {
    restart();

    assertTrue(accio.users().verifier("ana").fits("first"));
    assertFalse(accio.users().verifier("ana").fits("First"));
    assertFalse(Files.readString(usersFile()).contains("first"));
    assertEquals(
        "rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(usersFile())));
  }

  @Test
  void hashesAPasswordAsPostgresDoes() {
    Database postgres = PostgresServer.reference().createDatabase();
    // A soft hyphen and a ligature are mapped, and a password with a control character is not.
    for (String password : List.of("plain", "I\u00ADX \uFB01n\u00A0é", "é\u0007\uFB01")) {
      postgres.execute(
          "DROP ROLE IF EXISTS hashed",
          "SET password_encryption = 'scram-sha-256'",
          "CREATE ROLE hashed PASSWORD '" + password + "'");
      String verifier =
          postgres
              .query("SELECT rolpassword FROM pg_authid WHERE rolname = 'hashed'")
              .get(0)
              .get(0);

      run(admin, "ALTER USER bob PASSWORD '" + verifier + "'");

      assertTrue(accio.users().verifier("bob").fits(password), password);
      assertFalse(accio.users().verifier("bob").fits(verifier));
    }
    postgres.execute("DROP ROLE hashed");
  }

  @Test
  void givesAnUnknownNameTheSameSaltEachTime() {
    byte[] salt = accio.users().verifier("nobody").salt();
    restart();

    assertArrayEquals(salt, accio.users().verifier("nobody").salt());
    assertFalse(Arrays.equals(salt, accio.users().verifier("bob").salt()));
    assertFalse(accio.users().verifier("bob").fits("first"));
  }

  @Test
  void refusesWhatIsWrongOrNotAllowed() {
    accio.users().setFirstPassword("secret");
    String cases =
        """
          accio | CREATE USER ana                                   | 42710
          accio | CREATE USER public                                | 42939
          accio | CREATE USER pg_me                                 | 42939
          accio | CREATE USER eve PASSWORD 'SCRAM-SHA-256$4096:x'   | 22023
          accio | CREATE USER eve PASSWORD 'md5aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' | 42000
          accio | CREATE USER eve CREATEDB                          | 42000
          accio | CREATE USER eve LOGIN NOLOGIN                     | 42601
          accio | DROP USER eve                                     | 42704
          accio | DROP USER accio                                   | 2BP01
          accio | ALTER USER accio NOSUPERUSER                      | 2BP01
          accio | ALTER USER accio RENAME TO root                   | 2BP01
          accio | ALTER USER accio NOLOGIN                          | 42501
          accio | GRANT staff TO staff                              | 0LP01
          accio | GRANT staff TO ana WITH ADMIN OPTION              | 42000
          accio | GRANT SELECT (id) ON crm.person TO ana            | 42000
          accio | GRANT SELECT ON crm.person TO ana WITH GRANT OPTION | 42000
          accio | GRANT EXECUTE ON FUNCTION f TO ana                | 42000
          accio | GRANT INSERT ON crm.person TO ana                 | 0LP01
          accio | GRANT CREATE ON SCHEMA crm TO ana                 | 0LP01
          accio | GRANT SELECT ON crm.persons TO ana                | 42P01
          accio | REVOKE SELECT ON crm.persons FROM ana             | 42P01
          accio | GRANT SELECT ON crm.person TO eve                 | 42704
          accio | GRANT TEMP ON DATABASE crm TO ana                 | 3D000
          accio | REVOKE CONNECT ON DATABASE accio FROM ana         | 42000
          ana   | CREATE USER eve                                   | 42501
          ana   | ALTER USER ana SUPERUSER                          | 42501
          ana   | ALTER USER bob PASSWORD 'mine'                    | 42501
          ana   | DROP USER bob                                     | 42501
          ana   | GRANT accio TO ana                                | 42501
          ana   | GRANT CREATE ON SCHEMA public TO ana              | 42501
          ana   | REASSIGN OWNED BY accio TO ana                    | 42501
          ana   | SET ROLE accio                                    | 42000
          ana   | CREATE TABLE t (a int)                            | 42501
          ana   | CREATE TEMP TABLE t (a int)                       | 42501
          ana   | CREATE VIEW v AS SELECT 1                         | 42501
          """;

    for (String line : cases.lines().toList()) {
      List<String> cells = Splitter.on('|').trimResults().splitToList(line);
      assertFails(cells.get(2), as(cells.get(0)), cells.get(1));
    }
  }

  @Test
  void saysHowToGrantAWholeSource() {
    AccioException refusal =
        assertThrows(AccioException.class, () -> run(admin, "GRANT SELECT ON crm TO ana"));

    assertTrue(refusal.getMessage().contains("write ON SOURCE crm."), refusal.getMessage());
  }

  @Test
  void keepsASuperuserWhoCanLogIn() {
    run(admin, "ALTER USER ana SUPERUSER", "ALTER USER accio NOLOGIN", "ALTER USER bob SUPERUSER");

    assertFails("42501", as("ana"), "ALTER USER ana PASSWORD NULL");
    assertFails("42501", as("bob"), "DROP USER ana");
    assertFails("55006", as("ana"), "DROP USER CURRENT_USER");
    assertEquals("28000", assertThrows(AccioException.class, () -> as("accio")).sqlState());
  }

  @Test
  void letsAUserChangeTheirOwnPassword() {
    run(as("ana"), "ALTER USER CURRENT_USER PASSWORD 'second'");

    assertTrue(accio.users().verifier("ana").fits("second"));
  }

  @Test
  void givesTheRightsOfRolesAndOfPublic() {
    Session ana = as("ana");
    run(admin, "CREATE ROLE everyone ROLE staff", "GRANT SELECT ON crm.person TO everyone");
    assertFails("42P01", ana, "TABLE crm.person");

    run(admin, "GRANT staff TO ana", "GRANT SELECT ON crm.pay TO PUBLIC");
    assertEquals("2", value(ana, "SELECT count(*) FROM crm.person"));
    assertEquals("0", value(as("bob"), "SELECT count(*) FROM crm.pay"));

    run(admin, "DROP ROLE staff", "CREATE ROLE staff ROLE ana");
    assertFails("42P01", ana, "TABLE crm.person");
  }

  @Test
  void coversLaterTablesOnlyByAGrantOnTheSchemaOrTheSource() {
    run(
        admin,
        "GRANT SELECT ON ALL TABLES IN SCHEMA crm TO ana",
        "GRANT ALL ON SCHEMA crm TO ana",
        "GRANT SELECT ON SCHEMA crm TO bob");
    file.execute("CREATE TABLE later (id INTEGER)");

    assertEquals("0", value(as("ana"), "SELECT count(*) FROM crm.pay"));
    assertFails("42P01", as("ana"), "TABLE crm.later");
    assertEquals("0", value(as("bob"), "SELECT count(*) FROM crm.later"));
  }

  @Test
  void leavesTheSchemasOfMariaDbItselfOutOfAGrantOnTheSource() {
    Database maria = MariaDbServer.shared().createDatabase();
    maria.execute("CREATE TABLE item (id int)");
    accio.close();
    open(Map.of("maria", maria.url()));

    run(admin, "GRANT SELECT ON SOURCE maria TO ana");

    assertEquals("0", value(as("ana"), "SELECT count(*) FROM maria.item"));
    for (String table :
        List.of(
            "mysql.db", "information_schema.\"ENGINES\"", "\"INFORMATION_SCHEMA\".\"ENGINES\"")) {
      assertFails("42P01", as("ana"), "SELECT count(*) FROM maria." + table);
    }
    assertEquals("t", value(admin, "SELECT count(*) >= 0 FROM maria.mysql.db"));
  }

  @Test
  void saysSoIfThereIsNoStoreToKeepAUserIn() {
    try (Accio passing = Accio.open(Configuration.ofUrls(Map.of()))) {
      Outcome.Done done = (Outcome.Done) passing.session().execute("CREATE USER eve");

      assertTrue(done.notices().get(0).startsWith("There is no store"));
    }
  }

  @Test
  void neverLetsARevokeSeemToDoMoreThanItDoes() {
    run(admin, "GRANT SELECT ON SOURCE crm TO ana", "GRANT SELECT ON crm.pay TO bob");

    Outcome.Done done = (Outcome.Done) admin.execute("REVOKE SELECT ON crm.pay FROM ana");

    assertTrue(done.notices().get(0).startsWith("ana still has SELECT on crm.main.pay"));
    assertFails("42000", admin, "REVOKE USAGE ON SCHEMA crm FROM bob");
  }

  @Test
  void revokesWhatHasGoneFromASourceOrCannotBeReached() {
    run(admin, "GRANT SELECT ON crm.person, crm.pay TO ana", "GRANT SELECT ON SOURCE crm TO bob");
    file.execute("DROP TABLE pay");
    restart();
    run(admin, "REVOKE SELECT ON crm.pay FROM ana");
    accio.close();
    open(Map.of());
    run(admin, "REVOKE SELECT ON crm.person FROM ana", "REVOKE ALL ON SOURCE crm FROM bob");
    restart();

    assertEquals(List.of(), as("ana").catalog().sources().names());
    assertEquals(List.of(), as("bob").catalog().sources().names());
  }

  @Test
  void followsRenamesAndGivesANewObjectNothing() {
    run(admin, "CREATE VIEW v AS SELECT 1", "GRANT SELECT ON v TO ana");
    run(admin, "ALTER VIEW v RENAME TO w", "ALTER USER ana RENAME TO anna");
    run(admin, "CREATE OR REPLACE VIEW w AS SELECT 2");
    restart();
    assertEquals("2", value(as("anna"), "TABLE w"));

    // The store's own numbering would now start again at the dropped view's id.
    run(admin, "DROP VIEW w");
    restart();
    run(admin, "CREATE VIEW w AS SELECT 3");
    restart();
    assertFails("42P01", as("anna"), "TABLE w");
  }

  @Test
  void givesANewUserOfAnOldNameNothing() {
    run(admin, "GRANT SELECT ON crm.person TO bob");
    Session old = as("bob");

    run(admin, "DROP USER bob", "CREATE USER bob");

    assertFails("28000", old, "SELECT 1");
    assertFails("42P01", as("bob"), "TABLE crm.person");
  }

  @Test
  void keepsOwnersAndReadsAViewWithItsOwnersRights() {
    run(admin, "GRANT CREATE ON SCHEMA public TO ana", "GRANT SELECT ON crm.person TO ana");
    run(
        as("ana"),
        "CREATE VIEW mine AS SELECT id FROM crm.person WHERE team = current_user",
        "GRANT SELECT ON mine TO bob");
    restart();
    assertEquals("2", value(as("bob"), "TABLE mine"));
    assertFails("2BP01", admin, "DROP USER ana");
    assertFails("42501", as("ana"), "ALTER VIEW mine OWNER TO accio");

    run(admin, "REVOKE SELECT ON crm.person FROM ana");
    assertFails("42501", as("bob"), "TABLE mine");

    run(admin, "REASSIGN OWNED BY ana TO accio", "DROP USER ana");
    assertEquals("2", value(as("bob"), "TABLE mine"));
  }

  @Test
  void givesTheSameRowsBehindABarrierAndLetsComparisonsPassIt() {
    file.execute("INSERT INTO person VALUES (3, 'cy'), (4, NULL), (5, 'hidden')");
    run(
        admin,
        "CREATE VIEW v AS SELECT id, team FROM crm.person WHERE id < 5 ORDER BY -id",
        "CREATE VIEW w AS SELECT id, 12 / id AS n FROM v WHERE id > 1",
        "GRANT SELECT ON v, w TO ana");

    for (String sql :
        List.of(
            "SELECT * FROM v",
            "SELECT * FROM v WHERE 12 / id > 3 ORDER BY id LIMIT 2 OFFSET 1",
            "SELECT * FROM v a LEFT JOIN w b ON a.id = b.id + 1 AND b.id > 2 WHERE b.id IS NULL ORDER BY 1",
            "SELECT * FROM w a FULL JOIN v b ON a.n = b.id WHERE a.id + 1 > 3 OR a.id IS NULL ORDER BY 1, 3",
            "SELECT id, (SELECT sum(n) FROM w WHERE w.id > v.id) FROM v ORDER BY 1",
            "SELECT id FROM v WHERE NOT EXISTS (SELECT FROM w WHERE w.id = v.id AND 6 / n > 1) ORDER BY 1",
            "WITH s AS (SELECT * FROM w WHERE id <> 3) SELECT a.n / b.id FROM s a, s b ORDER BY 1",
            "SELECT team, rank() OVER (ORDER BY id) FROM v WHERE id IN (2, 4, 5) ORDER BY 2",
            "SELECT id FROM v WHERE id = 2 UNION ALL SELECT n FROM w WHERE n % id = 0 ORDER BY 1")) {
      assertEquals(rows(admin, sql), rows(as("ana"), sql), sql);
    }
    assertFalse(sent("SELECT id + 1 FROM v WHERE id = 2").contains("LIMIT"));
    String mixed = sent("SELECT id FROM v WHERE id = 2 AND 12 / id > 1");
    assertTrue(mixed.matches("(?s).*= 2.*LIMIT.*"), mixed);
  }

  @Test
  void forgetsTheOwnerOfWhatIsDropped() {
    run(admin, "GRANT CREATE ON SCHEMA public TO ana");
    run(as("ana"), "CREATE TABLE t (a int)", "CREATE TABLE u (a int)", "DROP TABLE t");
    restart();
    run(
        as("ana"),
        "BEGIN",
        "CREATE VIEW v AS SELECT 1",
        "GRANT SELECT ON v TO bob",
        "DROP VIEW v",
        "COMMIT");
    run(
        admin,
        "BEGIN",
        "CREATE VIEW v AS SELECT 1",
        "ALTER VIEW v OWNER TO ana",
        "DROP VIEW v",
        "COMMIT");

    run(admin, "BEGIN", "DROP TABLE u", "DROP USER ana", "COMMIT");

    assertFalse(accio.users().hasPassword("ana"));
  }

  @Test
  void commitsNoRowsOrDefinitionsWhenTheRightsCannotBeWritten() throws IOException {
    run(admin, "CREATE TABLE notes (n int)", "GRANT SELECT ON notes TO ana");
    Path inTheWay = Files.createDirectory(usersFile().resolveSibling("users.json.new"));

    for (String change : List.of("INSERT INTO notes VALUES (1)", "ALTER TABLE notes RENAME TO x")) {
      run(admin, "BEGIN", "REVOKE SELECT ON notes FROM ana", change);
      assertFails(ErrorCode.OUT_OF_RESOURCES.sqlState(), admin, "COMMIT");
      assertEquals("0", value(as("ana"), "SELECT count(*) FROM notes"));
    }

    Files.delete(inTheWay);
    run(admin, "BEGIN", "REVOKE SELECT ON notes FROM ana", "INSERT INTO notes VALUES (1)");
    run(admin, "COMMIT");
    restart();
    assertFails("42P01", as("ana"), "TABLE notes");
    assertEquals("1", value(admin, "SELECT count(*) FROM notes"));
  }

  @Test
  void takesEffectWithItsTransaction() {
    Session ana = as("ana");
    run(admin, "BEGIN", "CREATE ROLE readers ROLE ana", "GRANT SELECT ON crm.person TO readers");
    run(admin, "SAVEPOINT s", "GRANT SELECT ON crm.pay TO readers", "ROLLBACK TO s");
    assertFails("42P01", ana, "TABLE crm.person");
    run(accio.session(), "CREATE USER meanwhile");
    run(admin, "COMMIT", "BEGIN", "DROP ROLE readers", "ROLLBACK");

    assertEquals("2", value(ana, "SELECT count(*) FROM crm.person"));
    assertFails("42P01", ana, "TABLE crm.pay");
    assertFails("42P01", as("meanwhile"), "TABLE crm.person");
  }

  @Test
  void commitsNoChangeThatItsUserMayNoLongerMake() {
    run(admin, "ALTER USER ana SUPERUSER");
    Session ana = as("ana");
    run(ana, "BEGIN", "ALTER USER bob SUPERUSER");
    run(admin, "ALTER USER ana NOSUPERUSER");

    assertFails("42501", ana, "COMMIT");

    assertFalse(as("bob").rights().isSuperuser());
    assertEquals("ana", value(ana, "SELECT session_user"));
  }

  @Test
  void changesNothingIfTheFileCannotBeWritten() throws IOException {
    Files.createDirectory(usersFile().resolveSibling("users.json.new"));

    assertFails("53000", admin, "GRANT SELECT ON crm.person TO ana");

    assertFails("42P01", as("ana"), "TABLE crm.person");
  }

  @Test
  void letsNobodyInIfTheFileIsDamaged() throws IOException {
    String whole = Files.readString(usersFile());
    Files.writeString(usersFile(), whole.substring(0, whole.indexOf("SCRAM") + 30));
    restart();

    AccioException failure = assertThrows(AccioException.class, () -> as("accio"));

    assertEquals(ErrorCode.CONFIGURATION, failure.code());
    assertFalse(failure.getMessage().contains("SCRAM"));
  }

  private void open(Map<String, String> urls) {
    accio =
        Accio.open(
            new Configuration(
                Configuration.ofUrls(urls).sources(),
                LocalConfig.DEFAULT.withStorage(folder.resolve("store"))));
    admin = accio.session();
  }

  private void restart() {
    accio.close();
    open(Map.of("crm", file.url()));
  }

  private Path usersFile() {
    return LocalConfig.storeFolder(folder.resolve("store")).resolve("users.json");
  }

  private Session as(String user) {
    return accio.session(user, Settings.DEFAULT);
  }

  private static void run(Session session, String... statements) {
    Stream.of(statements).forEach(session::execute);
  }

  /** What the source is sent for a query of ana's. */
  private String sent(String sql) {
    try (QueryResult result = ((Outcome.Result) as("ana").execute(sql)).result()) {
      return result.plan().pushdowns().get(0).sql();
    }
  }

  private static String value(Session session, String sql) {
    return rows(session, sql).get(0).get(0);
  }

  private static List<List<String>> rows(Session session, String sql) {
    List<List<String>> rows = new ArrayList<>();
    try (QueryResult result = ((Outcome.Result) session.execute(sql)).result()) {
      while (result.rows().next()) {
        rows.add(
            IntStream.range(0, result.columns().size()).mapToObj(result.rows()::text).toList());
      }
    }
    return rows;
  }

  private static void assertFails(String state, Session session, String sql) {
    AccioException failure = assertThrows(AccioException.class, () -> session.execute(sql), sql);
    assertEquals(state, failure.sqlState(), failure.getMessage());
  }
}
