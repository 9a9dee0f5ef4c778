package io.accio.server.access;

import com.google.common.base.Ascii;
import io.accio.config.Configuration;
import io.accio.server.TestServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server with one object of each kind. Each has a word of its own in its name, in a column's name
 * and in a value, so that a search for that word finds any trace of it.
 */
final class AccessFixture implements AutoCloseable {
  /** What users may be granted. */
  enum Secret {
    ALPHA("pg.alpha"),
    /** It has a replica. */
    BRAVO("pg.bravo"),
    /** Its schema is as secret as it is. */
    CHARLIE("\"pg.charlie_schema\".charlie"),
    /** And here, its source. */
    DELTA("delta_source.delta"),
    /** A local table. */
    ECHO("echo"),
    /** A view of some of a table's rows. */
    FOXTROT("foxtrot"),
    /** A materialized view. */
    HOTEL("hotel");

    final String sql;

    Secret(String sql) {
      this.sql = sql;
    }

    String word() {
      return Ascii.toLowerCase(name());
    }
  }

  /**
   * The words of what nobody is granted: the tables beneath the views, the row that one leaves out,
   * and a materialized view that could answer for a table.
   */
  static final List<String> NEVER_GRANTED = List.of("golf", "india", "kilo", "juliet", "SCRAM-");

  private final Database pg = PostgresServer.reference().createDatabase();
  private final Database other = PostgresServer.reference().createDatabase();
  private final Path folder;
  private final TestServer server;
  private final UserConnection admin;
  private final List<UserConnection> connections = new ArrayList<>();

  AccessFixture(Path folder) throws IOException, SQLException {
    pg.execute(
        "CREATE TYPE alpha_mood AS ENUM ('alpha_label')",
        table("alpha", "alpha"),
        "ALTER TABLE alpha ADD mood alpha_mood",
        "COMMENT ON TABLE alpha IS 'alpha_comment'",
        table("bravo", "bravo"),
        "ALTER TABLE bravo ADD FOREIGN KEY (id) REFERENCES alpha",
        "CREATE SCHEMA charlie_schema",
        table("charlie_schema.charlie", "charlie"),
        table("golf", "foxtrot"),
        "INSERT INTO golf VALUES (2, 'kilo')",
        "ALTER TABLE golf ADD golf_shown boolean; UPDATE golf SET golf_shown = id = 1",
        table("india", "hotel"),
        "CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN 2 * $1",
        "CREATE FUNCTION peek(int) RETURNS text STABLE RETURN (SELECT bravo_column FROM bravo)",
        "ANALYZE");
    other.execute(table("delta", "delta"));
    this.folder = folder;
    this.server = TestServer.start(configuration(pg));
    this.admin = connect(TestServer.USER);
    admin.run(
        "CREATE TABLE echo (id int PRIMARY KEY, echo_column text)",
        "INSERT INTO echo VALUES (1, 'echo_value')",
        "CREATE REPLICA OF pg.bravo",
        "CREATE VIEW foxtrot AS SELECT id, foxtrot_column FROM pg.golf WHERE golf_shown",
        "CREATE MATERIALIZED VIEW hotel AS SELECT id, hotel_column FROM pg.india",
        "CREATE MATERIALIZED VIEW juliet AS SELECT id, alpha_column FROM pg.alpha");
  }

  Database source() {
    return pg;
  }

  TestServer server() {
    return server;
  }

  UserConnection admin() {
    return admin;
  }

  /** Makes a user and gives their connection. Each grant is as it stands between GRANT and TO. */
  UserConnection newUser(String name, String... grants) throws SQLException {
    admin.run("CREATE USER %s PASSWORD '%s'".formatted(name, UserConnection.PASSWORD));
    Stream.of(grants).forEach(grant -> admin.run("GRANT " + grant + " TO " + name));
    return connect(name);
  }

  UserConnection connect(String user) throws SQLException {
    UserConnection connection = new UserConnection(server, user);
    connections.add(connection);
    return connection;
  }

  /** With the source {@code pg} at this address. */
  Configuration configuration(Database first) throws IOException {
    Files.writeString(
        folder.resolve("pg.json"),
        "{\"url\": \"%s\", \"nativeQueries\": true}".formatted(first.url()));
    Files.writeString(
        folder.resolve("delta_source.json"), "{\"url\": \"%s\"}".formatted(other.url()));
    return Configuration.read(folder);
  }

  @Override
  public void close() throws SQLException {
    try (server) {
      for (UserConnection connection : connections) {
        connection.close();
      }
    }
  }

  private static String table(String name, String word) {
    return "CREATE TABLE %1$s (id int PRIMARY KEY, %2$s_column text); INSERT INTO %1$s VALUES (1, '%2$s_value')"
        .formatted(name, word);
  }
}
