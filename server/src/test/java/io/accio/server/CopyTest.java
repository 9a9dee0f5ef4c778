package io.accio.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Splitter;
import io.accio.config.ServerConfig;
import io.accio.engine.Session;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PSQLException;

/** COPY through the server, held to a real PostgreSQL wherever that can say what is right. */
class CopyTest {
  private static final String AWKWARD =
      """
      (SELECT * FROM (VALUES (1, E'a\\tb\\\\c\\n\\r\\b\\f\\x0b\\x01', 1.50), (2, '', NULL),
        (3, 'say "x", ''y''; z|', -2), (4, NULL, 'NaN'), (5, E'\\\\.', 0), (6, 'nil', 1e20),
        (7, E'\\\\N é😀', 0.001)) AS t (n, "a,b", v) ORDER BY n)
      """;

  private Connection accio;
  private Connection postgres;

  @BeforeEach
  void connect() throws SQLException {
    accio = TestServer.shared().connect();
    postgres = TestServer.source().connect();
    inBoth("SET TIME ZONE 'America/New_York'");
  }

  @AfterEach
  void disconnect() throws SQLException {
    accio.close();
    postgres.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "(FORMAT text, HEADER, DELIMITER '|', NULL 'nil')",
        "WITH DELIMITER ' ' NULL AS ''",
        "CSV",
        "WITH CSV HEADER DELIMITER AS ';' QUOTE AS '''' ESCAPE AS E'\\\\' NULL 'nil'",
        "CSV FORCE QUOTE n, \"a,b\"",
        "(FORMAT 'csv', HEADER true, FORCE_QUOTE *, ENCODING 'utf-8')",
        "(FORMAT csv, HEADER 0, FORCE_QUOTE (v), DELIMITER '.')",
        "WITH BINARY",
        "(FORMAT \"binary\")",
        // PostgreSQL refuses the rest.
        "(FORMAT json)",
        "(FORMAT)",
        "(FORMAT csv, FORMAT csv)",
        "(COLOUR red)",
        "BINARY CSV",
        "BINARY HEADER",
        "BINARY DELIMITER ','",
        "(DELIMITER 'ab')",
        "(DELIMITER 'é')",
        "(DELIMITER 'n')",
        "(DELIMITER E'\\n')",
        "(NULL E'a\\rb')",
        "(NULL 'a,b', FORMAT csv)",
        "(QUOTE '''')",
        "(HEADER MATCH)",
        "(HEADER maybe)",
        "CSV QUOTE ','",
        "CSV FORCE NOT NULL n",
        "(FORMAT csv, FORCE_QUOTE n)",
        "CSV FORCE QUOTE missing",
        "WITH OIDS"
      })
  void sendsTheMessagesThatPostgresSends(String options) {
    String sql = "COPY " + AWKWARD + " TO STDOUT " + options;
    assertThat(messages(accio, sql)).isEqualTo(messages(postgres, sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COPY t TO STDOUT CSV",
        "COPY t (b) TO STDOUT CSV HEADER",
        "COPY BINARY t (b, a) TO STDOUT",
        "COPY t TO STDOUT USING DELIMITERS '|'",
        "COPY (TABLE t LIMIT 0) TO STDOUT BINARY",
        "COPY (TABLE t LIMIT 0) TO STDOUT CSV HEADER",
        "COPY t (a, a) TO STDOUT",
        "COPY t (t) TO STDOUT",
        "COPY t (a) TO STDOUT CSV FORCE QUOTE b",
        "COPY missing TO STDOUT",
        "COPY (SELECT 1 / (a - a) FROM t) TO STDOUT",
        "COPY (SELECT 1) FROM STDIN"
      })
  void copiesTablesAsPostgresDoes(String sql) throws SQLException {
    inBoth("CREATE TEMP TABLE t (a int, b text)", "INSERT INTO t VALUES (1, E'\\\\.')");
    assertThat(messages(accio, sql)).isEqualTo(messages(postgres, sql));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "csv", "binary"})
  void takesBackWhatPostgresSendsOfEveryType(String format) throws SQLException {
    TestServer.source().execute("CREATE EXTENSION IF NOT EXISTS citext");
    Map<String, List<String>> edges = WireValuesTest.edges();
    // A local table takes no bit string with a length.
    edges.keySet().removeIf(type -> type.contains("bit("));
    List<String> types = List.copyOf(edges.keySet());
    inBoth(
        IntStream.range(0, types.size())
            .mapToObj(i -> ", c" + i + " " + types.get(i))
            .collect(joining("", "CREATE TEMP TABLE t (n int", ")")));
    for (int n = 0; n < 25; n++) {
      int row = n;
      execute(
          postgres,
          types.stream()
              .map(
                  type ->
                      WireValuesTest.literal(
                          edges.get(type).get(row % edges.get(type).size()), type))
              .collect(joining(", ", "INSERT INTO t VALUES (" + n + ", ", ")")));
    }
    String out = "COPY (TABLE t ORDER BY n) TO STDOUT (FORMAT " + format + ")";
    List<String> sent = messages(postgres, out);

    String data = String.join("", sent.subList(0, sent.size() - 1));
    assertThat(load(accio, "COPY t FROM STDIN (FORMAT " + format + ")", data, 7)).isEqualTo("25");
    assertThat(messages(accio, out)).isEqualTo(sent);
  }

  @Test
  void readsUsualSpellingsAndOthersAsPostgresDoes() throws SQLException {
    Map<String, String> inputs = new LinkedHashMap<>();
    inputs.put("boolean", "t|f|true|tt| f|");
    inputs.put("smallint", "32767|-32768|32768|-0|+1|007|1.0|-|");
    inputs.put("bigint", "999999999999999999|-9223372036854775808|18446744073709551617");
    inputs.put("numeric(5,2)", "999.99|-999.99|1000|999.995|1.005|-0.00|.5|5.|1e2|1.2.3");
    inputs.put("numeric(38,20)", "1|-0.001|123456789012345678");
    inputs.put("float8", "-0|0.1|-12.5|9007199254740993|0.000000000000000001|1e3|1.|x");
    inputs.put("date", "2024-02-29|2023-02-29|0000-01-01|2024-13-01|2024-1-2|20240102");
    inputs.put(
        "timestamp(3)", "2024-01-02T03:04:05.6789|2024-01-02 24:00:00|2024-01-02 03:04:05+02");
    inputs.put(
        "timestamptz",
        "2024-03-10 02:30:00|2024-11-03 01:30:00.5|1800-01-01 00:00:00|2024-01-02 03:04:05Z"
            + "|2024-01-02 03:04:05-03:30|2024-01-02 03:04:05+16|2024-01-02 03:04:05.1234567+00");
    inputs.put("char(2)", "a|éé|ab   |abc");
    inputs.put("varchar(2)", "a |ab  |ab c");
    for (Map.Entry<String, String> input : inputs.entrySet()) {
      inBoth("DROP TABLE IF EXISTS pg_temp.t", "CREATE TEMP TABLE t (v " + input.getKey() + ")");
      for (String value : Splitter.on('|').split(input.getValue())) {
        compareLoad("COPY t FROM STDIN", bytes(value + "\n"), 100);
      }
      compareRows();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "(DELIMITER ',', NULL 'a')",
        "CSV",
        "CSV HEADER ESCAPE E'\\\\' FORCE NOT NULL a FORCE NULL b",
        "(FORMAT csv, NULL 'N', FORCE_NULL (a, b), FORCE_NOT_NULL (a))"
      })
  void readsRandomLinesAsPostgresDoes(String options) throws SQLException {
    inBoth("CREATE TEMP TABLE t (a text, b text)");
    Random random = new Random(options.hashCode());
    List<String> pieces =
        List.of(
            "a", "N", "\\N", "\\\\", "\\t", "\\101", "\\x4a", "\\x", "\\\n", "\"\"", "\",\n\"",
            "é");
    List<String> faults = List.of(",", "\t", "\"", "\\", "\r", "\n", "\\\"");
    for (int run = 0; run < Integer.getInteger("copy.runs", 25); run++) {
      String ending = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      StringBuilder data = new StringBuilder();
      for (int field = 0; field < 6; field++) {
        for (int piece = random.nextInt(3); piece > 0; piece--) {
          List<String> from = random.nextInt(10) == 0 ? faults : pieces;
          data.append(from.get(random.nextInt(from.size())));
        }
        data.append(field % 2 == 1 ? ending : options.isEmpty() ? "\t" : ",");
      }
      data.setLength(data.length() - (run % 4 == 0 ? ending.length() : 0));
      data.append(run % 4 == 1 ? "\\." + ending + "ignored" : "");
      String sql = "COPY t FROM STDIN " + options;
      String sent = bytes(data.toString());
      // PostgreSQL does not count every line break within quotes.
      assertThat(load(accio, sql, sent, 1 + random.nextInt(9)).replaceFirst(" at.*", ""))
          .as("%s", visible(sent))
          .isEqualTo(load(postgres, sql, sent, 100).replaceFirst(" at.*", ""));
    }
    compareRows();
  }

  @Test
  void refusesBrokenBinaryDataAsPostgresDoes() throws SQLException {
    inBoth("CREATE TEMP TABLE t (a int, b text)");
    List<String> sent = messages(postgres, "COPY (SELECT 1, 'x') TO STDOUT BINARY");
    String whole = sent.get(0) + sent.get(1);
    for (int at = 0; at < whole.length(); at++) {
      compareLoad(
          "COPY t FROM STDIN BINARY", whole.substring(0, at) + "\376" + whole.substring(at + 1), 5);
    }
    for (int length : List.of(0, 12, 17, 19, 23, 27, 33, 34)) {
      compareLoad("COPY t FROM STDIN BINARY", whole.substring(0, length), 5);
    }
    compareLoad("COPY t FROM STDIN BINARY", whole + "x", 5);
    compareRows();
  }

  @Test
  void checksHeadersDefaultsAndConstraintsAsPostgresDoes() throws SQLException {
    inBoth("CREATE TEMP TABLE t (a int PRIMARY KEY, b text NOT NULL DEFAULT 'x' || 1, c date)");
    compareLoad("COPY t (c, a) FROM STDIN (HEADER MATCH)", "c\ta\n2024-01-02\t1\n\\N\t2", 3);
    compareLoad("COPY t (c, a) FROM STDIN (HEADER MATCH)", "a\tc\n", 3);
    compareLoad("COPY t (c, a) FROM STDIN (HEADER MATCH)", "c\n", 3);
    compareLoad("COPY t FROM STDIN", "3\tb\t\\N\n4\t\\N\t\\N\n", 3);
    compareLoad("COPY t FROM STDIN", "3\t\377\t\\N\n", 3);
    compareLoad("COPY t FROM STDIN", "3\t\\0\t\\N\n", 3);
    compareLoad("COPY t (missing) FROM STDIN", "", 3);
    compareLoad("COPY t FROM STDIN", "", 3);
    assertThat(load(accio, "COPY t (a) FROM STDIN", "5\n1\n", 3)).startsWith("23505");
    assertThat(load(accio, "COPY t (b) FROM STDIN", "5\n", 3)).startsWith("23502");
    compareRows();
  }

  @Test
  void anErrorNamesItsLineAndColumnAndLeavesNoRow() throws SQLException, IOException {
    execute(accio, "CREATE TEMP TABLE t (a int, b date)");
    String data = "1\t2024-01-02\n".repeat(70_000) + "2\tsoon\n";

    PSQLException failure =
        catchThrowableOfType(
            PSQLException.class,
            () -> copies(accio).copyIn("COPY t FROM STDIN", new StringReader(data)));

    assertThat(failure.getServerErrorMessage().getWhere())
        .isEqualTo("COPY t, line 70001, column b");
    assertThat(failure.getMessage()).contains("\"soon\"");
    CopyIn abandoned = copies(accio).copyIn("COPY t FROM STDIN");
    abandoned.writeToCopy(data.getBytes(UTF_8), 0, 130);
    abandoned.cancelCopy();
    assertThat(messages(accio, "COPY t TO STDOUT")).containsExactly("0");
  }

  @Test
  void anErrorNamesATableThatIsNotYetCommitted() throws SQLException {
    execute(accio, "BEGIN");
    execute(accio, "CREATE TABLE fresh (a varchar(1))");

    PSQLException failure =
        catchThrowableOfType(
            PSQLException.class,
            () -> copies(accio).copyIn("COPY fresh FROM STDIN", new StringReader("long\n")));

    execute(accio, "ROLLBACK");
    assertThat(failure.getMessage()).contains("for fresh.a,", "COPY fresh, line 1, column a");
  }

  /** PostgreSQL 15 would end the data there, and lose the rows after it. */
  @Test
  void anEndMarkerWithinALineIsRefused() throws SQLException {
    execute(accio, "CREATE TEMP TABLE t (a text)");
    assertThat(load(accio, "COPY t FROM STDIN", "a\nb\\.\nc\n", 2)).isEqualTo("22P04 at line 2");
  }

  @Test
  void belongsToItsTransactionAndReachesViews() throws SQLException {
    execute(accio, "CREATE TABLE copied (a int)");
    execute(accio, "CREATE MATERIALIZED VIEW copied_sum AS SELECT sum(a) FROM copied");
    try (Connection subscriber = TestServer.shared().connect()) {
      CopyOut changes = copies(subscriber).copyOut("COPY (SUBSCRIBE copied_sum) TO STDOUT CSV");
      assertThat(new String(changes.readFromCopy(), UTF_8)).endsWith(",1,\n");
      accio.setAutoCommit(false);
      assertThat(load(accio, "COPY copied FROM STDIN", "1\n2\n", 9)).isEqualTo("2");
      accio.rollback();
      assertThat(load(accio, "COPY copied FROM STDIN", "30\n4\n", 9)).isEqualTo("2");
      accio.commit();
      assertThat(Stream.of(changes.readFromCopy(), changes.readFromCopy()))
          .map(line -> new String(line, UTF_8).replaceFirst("\\d+,", ""))
          .containsExactlyInAnyOrder("-1,\n", "1,34\n");
      subscriber.unwrap(PGConnection.class).cancelQuery();
      assertThatThrownBy(changes::readFromCopy).hasMessageContaining("cancel");
    }
    execute(accio, "SET TRANSACTION READ ONLY");
    assertThat(load(accio, "COPY copied FROM STDIN", "1\n", 9)).isEqualTo("25006");
    TestServer.shared().database().execute("DROP TABLE copied CASCADE");
  }

  @Test
  void refusesFilesProgramsSourcesAndOtherFrontEnds() throws SQLException {
    execute(accio, "CREATE TEMP TABLE t (a int)");
    for (String rest :
        List.of(
            "TO 'a.csv'",
            "FROM 'a.csv'",
            "TO PROGRAM 'true'",
            "FROM STDIN WHERE a > 1",
            "TO STDOUT ENCODING 'LATIN1'")) {
      assertThat(messages(accio, "COPY t " + rest)).as(rest).containsExactly("0A000");
    }
    assertThat(load(accio, "COPY pg.t FROM STDIN", "", 1)).isEqualTo("42501");
    try (Session embedded = TestServer.shared().accio().session()) {
      assertThatThrownBy(() -> embedded.execute("COPY (SELECT 1) TO STDOUT"))
          .hasMessageStartingWith("COPY is supported only by the server.");
    }
  }

  @Test
  void needsTheRightsOfItsQueryOrInsert() throws SQLException {
    execute(accio, "CREATE TABLE guarded (a int)");
    execute(accio, "CREATE USER copier PASSWORD 'secret'");
    try (Connection user = TestServer.shared().database().as("copier", "secret").connect()) {
      assertThat(load(user, "COPY guarded FROM STDIN", "1\n", 9)).isEqualTo("42P01");
      execute(accio, "GRANT INSERT ON guarded TO copier");
      assertThat(load(user, "COPY guarded FROM STDIN", "1\n", 9)).isEqualTo("1");
      assertThat(messages(user, "COPY guarded TO STDOUT")).containsExactly("42501");
      CopyIn begun = copies(user).copyIn("COPY guarded FROM STDIN");
      begun.writeToCopy(new byte[] {'2', '\n'}, 0, 2);
      execute(accio, "REVOKE INSERT ON guarded FROM copier; GRANT SELECT ON guarded TO copier");
      assertThatThrownBy(begun::endCopy).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> copies(user).copyIn("COPY guarded FROM STDIN"))
          .hasMessageContaining("INSERT");
      assertThat(messages(user, "COPY guarded TO STDOUT")).containsExactly("1\n", "1");
    } finally {
      TestServer.shared().database().execute("DROP TABLE guarded", "DROP USER copier");
    }
  }

  @Test
  void aRowLongerThanAMessageMayBeIsRefused() throws SQLException {
    execute(accio, "CREATE TEMP TABLE t (a text)");
    int limit = ServerConfig.DEFAULT.limits().messageBytes();
    assertThat(load(accio, "COPY t FROM STDIN CSV", "a\n\"" + "x".repeat(limit), 1 << 16))
        .isEqualTo("54000 at line 2");
  }

  @Test
  void psqlCopiesBothWays() {
    String script =
        """
        CREATE TEMP TABLE t (a int, b text);
        \\copy t FROM stdin CSV
        1,"x, y"
        \\.
        \\copy (SELECT b, a + 1 AS a FROM t) TO stdout CSV HEADER
        """;
    assertThat(TestServer.shared().psql(script, "-q").text()).isEqualTo("b,a\n\"x, y\",2\n");
  }

  private void compareLoad(String sql, String data, int piece) {
    assertThat(load(accio, sql, data, piece))
        .as("%s", visible(data))
        .isEqualTo(load(postgres, sql, data, piece));
  }

  private void compareRows() {
    String sql = "COPY t TO STDOUT";
    assertThat(messages(accio, sql)).containsExactlyInAnyOrderElementsOf(messages(postgres, sql));
  }

  /**
   * Each CopyData with a character for each byte and then the count of rows, or else a SQLSTATE.
   */
  private static List<String> messages(Connection connection, String sql) {
    try {
      CopyOut copy = copies(connection).copyOut(sql);
      List<String> messages = new ArrayList<>();
      for (byte[] next = copy.readFromCopy(); next != null; next = copy.readFromCopy()) {
        messages.add(new String(next, ISO_8859_1));
      }
      messages.add(Long.toString(copy.getHandledRowCount()));
      return messages;
    } catch (SQLException e) {
      return List.of(e.getSQLState());
    }
  }

  /**
   * Sends bytes in messages of one size, and gives the count of rows or the error with its line.
   */
  private static String load(Connection connection, String sql, String data, int piece) {
    try {
      CopyIn copy = copies(connection).copyIn(sql);
      byte[] bytes = data.getBytes(ISO_8859_1);
      for (int at = 0; at < bytes.length; at += piece) {
        copy.writeToCopy(bytes, at, Math.min(piece, bytes.length - at));
      }
      return Long.toString(copy.endCopy());
    } catch (SQLException e) {
      Matcher line = Pattern.compile("COPY \\w+, (line \\d+)").matcher(e.getMessage());
      return e.getSQLState() + (line.find() ? " at " + line.group(1) : "");
    }
  }

  private static String visible(String data) {
    return data.replace("\r", "␍").replace("\n", "␊");
  }

  private static String bytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static CopyManager copies(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  private void inBoth(String... statements) throws SQLException {
    for (String sql : statements) {
      execute(accio, sql);
      execute(postgres, sql);
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
