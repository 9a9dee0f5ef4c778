package io.accio.server;

import static io.accio.server.Wire.FLUSH;
import static io.accio.server.Wire.SYNC;
import static io.accio.server.Wire.bind;
import static io.accio.server.Wire.closePortal;
import static io.accio.server.Wire.closeStatement;
import static io.accio.server.Wire.describePortal;
import static io.accio.server.Wire.describeStatement;
import static io.accio.server.Wire.execute;
import static io.accio.server.Wire.message;
import static io.accio.server.Wire.parse;
import static io.accio.server.Wire.query;
import static io.accio.server.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The same messages get the same replies from Accio and from PostgreSQL. */
class ConversationTest {
  private static final int INT4 = 23;
  private static final int INT8 = 20;
  private static final int TEXT = 25;
  private static final int VARCHAR = 1043;
  private static final String THREE = "SELECT n FROM generate_series(1, 3) n ORDER BY n";
  private static final byte[] TABLE = query("CREATE TEMP TABLE t (n int PRIMARY KEY)");
  private static final byte[] CONTENTS = query("SELECT n FROM t ORDER BY n");

  @Test
  void simpleQueries() throws IOException {
    same(
        query("SELECT 1 AS a, 'é'::varchar(3) AS b, NULL::numeric(5,2) AS c"),
        query(""),
        query(" ; -- nothing\n;"),
        query("SELECT 1 WHERE false; ; SHOW application_name; VALUES (2)"),
        query("SELECT '{\"a\": 1}'::jsonb ? 'a'"),
        query("SELECT 1; SELECT nope; SELECT 2"),
        query("SELECT 1; SELEC 2"),
        query("SELECT $1"));
  }

  @Test
  void aQueryOfSeveralStatementsIsOneTransaction() throws IOException {
    same(
        TABLE,
        query("INSERT INTO t VALUES (1); INSERT INTO t VALUES (1)"),
        query("INSERT INTO t VALUES (2); COMMIT; INSERT INTO t VALUES (3); SELECT nope"),
        query("INSERT INTO t VALUES (4); BEGIN; INSERT INTO t VALUES (5)"),
        query("ROLLBACK"),
        CONTENTS);
  }

  @Test
  void aFailedTransactionRefusesAllButItsEnd() throws IOException {
    same(
        parse("s", THREE),
        parse("set", "SET application_name = a"),
        query("BEGIN"),
        batch(bind("p", "s"), execute("p", 1), bind("", "missing")),
        query("SELECT 1"),
        query(""),
        batch(parse("", "SELECT 1")),
        batch(bind("", "s")),
        batch(describeStatement("s")),
        batch(describeStatement("set")),
        batch(describePortal("p")),
        batch(execute("p", 1)),
        batch(closeStatement("s")),
        batch(run("COMMIT")));
  }

  @Test
  void changedSettingsAreReported() throws IOException {
    same(
        query("SET application_name = one"),
        query("SET application_name = one"),
        query("BEGIN; SET TIME ZONE 'Asia/Tokyo'; SELECT '2020-01-01 00:00Z'::timestamptz AS t"),
        query("ROLLBACK"),
        batch(run("SET application_name = two")),
        query("RESET application_name"));
  }

  @Test
  void notices() throws IOException {
    same(query("COMMIT"), query("BEGIN; BEGIN; END"), batch(run("ROLLBACK")));
  }

  @Test
  void parametersAreDeclaredOrInferred() throws IOException {
    same(
        batch(parse("a", "SELECT $1::int + 1 AS n, $2 AS t"), describeStatement("a")),
        batch(bind("", "a", "41", null), describePortal(""), execute("", 0)),
        batch(parse("b", "SELECT $1 AS x, $2 + 1 AS y", VARCHAR, 0, INT8), describeStatement("b")),
        batch(bind("", "b", "x", "2", "3"), execute("", 0)),
        batch(parse("c", "SET application_name = c", TEXT), describeStatement("c")),
        batch(bind("", "c", "unused"), describePortal(""), execute("", 0)),
        batch(bind("", "a", "1")),
        batch(run("SELECT $1 + 1.5 AS n, $2 || 'b' AS t", "1.25", "a")),
        batch(run("SELECT 1 AS n WHERE $1 LIMIT $2", "t", "1")));
  }

  @Test
  void valuesTravelInEitherFormat() throws IOException {
    List<byte[]> values = List.of(Ints.toByteArray(7), new byte[] {'8'});
    same(
        parse("s", "SELECT $1 AS a, $2 AS b", INT4, INT8),
        batch(bind("", "s", List.of(1, 0), values, List.of(1)), describePortal(""), execute("", 0)),
        batch(bind("", "s", List.of(1, 0), values, List.of(0, 1)), execute("", 0)),
        batch(bind("", "s", List.of(1), values, List.of())),
        batch(bind("", "s", List.of(1, 0, 0), values, List.of())),
        batch(bind("", "s", List.of(2), values, List.of())),
        batch(bind("", "s", List.of(1, 0), values, List.of(0, 0, 0))));
  }

  @Test
  void portalsAreSuspendedAtTheirLimit() throws IOException {
    same(
        parse("s", THREE),
        batch(bind("", "s"), execute("", 2), execute("", 2), execute("", 2)),
        batch(bind("", "s"), execute("", 3), execute("", 3)),
        batch(bind("", "s"), describePortal(""), execute("", 1), execute("", -1)),
        batch(bind("a", "s"), bind("b", "s"), execute("a", 1), execute("b", 2), execute("a", 0)),
        batch(execute("b", 1)));
  }

  @Test
  void portalsLastAsLongAsTheirTransaction() throws IOException {
    same(
        query("BEGIN"),
        batch(parse("s", THREE), bind("p", "s"), bind("", "s"), execute("p", 1)),
        batch(closeStatement("s"), execute("p", 1), execute("", 1)),
        query("SAVEPOINT a"),
        batch(execute("", 1)),
        query("ROLLBACK TO a"),
        batch(execute("p", 1)),
        query("COMMIT; BEGIN"),
        batch(execute("p", 1)));
  }

  @Test
  void portalsAreCursors() throws IOException {
    same(
        query("BEGIN; DECLARE c CURSOR FOR " + THREE),
        batch(describePortal("c"), execute("c", 1), run("FETCH 1 FROM c"), closePortal("c")),
        batch(parse("", THREE), bind("p", "")),
        query("MOVE 1 p; FETCH 1 p; CLOSE p"),
        query("DECLARE b BINARY CURSOR FOR " + THREE + "; FETCH 1 b"),
        batch(run("FETCH 1 b"), describePortal("b"), execute("b", 0)),
        batch(execute("p", 0)));
  }

  @Test
  void aPreparedFetchFollowsItsCursor() throws IOException {
    same(
        query("BEGIN; DECLARE c CURSOR FOR SELECT 1 AS n"),
        batch(parse("f", "FETCH 1 c"), bind("", "f"), describePortal(""), execute("", 0)),
        query("CLOSE c; DECLARE c CURSOR FOR SELECT 'x' AS t"),
        batch(bind("", "f"), describePortal(""), execute("", 0)));
  }

  @Test
  void namesAreSharedWithPrepare() throws IOException {
    same(
        batch(parse("s", "SELECT $1::int AS n")),
        batch(parse("s", "SELECT 2")),
        query("EXECUTE s(5)"),
        query("DEALLOCATE s; PREPARE s(text) AS SELECT $1 AS t"),
        batch(describeStatement("s"), bind("", "s", "x"), execute("", 0)),
        batch(run("EXECUTE s('y')")),
        query("DISCARD ALL"),
        batch(bind("", "s")),
        batch(closeStatement("none"), closePortal("none")),
        batch(parse("s", "SELECT 1"), bind("p", "s"), bind("p", "s")),
        batch(describeStatement("none")),
        batch(describePortal("none")));
  }

  @Test
  void theUnnamedStatementLastsUntilTheNext() throws IOException {
    same(
        batch(parse("", "SELECT 1 AS n")),
        batch(bind("", ""), execute("", 0)),
        batch(parse("", "SELEC")),
        batch(bind("", "")),
        batch(parse("", "SELECT 1")),
        query("SELECT 2"),
        batch(bind("", "")),
        batch(parse("", "SELECT 1"), closeStatement(""), describeStatement("")),
        batch(parse("", "SELECT 1; SELECT 2")),
        batch(parse("", "SELECT nope")));
  }

  @Test
  void theEmptyStatement() throws IOException {
    same(batch(run(""), describeStatement(""), execute("", 1)), batch(run("-- nothing")));
  }

  @Test
  void aPipelineIsOneTransactionAndSkipsToSyncAfterAnError() throws IOException {
    same(
        TABLE,
        parse("add", "INSERT INTO t VALUES ($1)"),
        batch(describeStatement("add"), add("1"), FLUSH, add("2")),
        batch(add("3"), add("1"), add("4"), query("SELECT 1"), FLUSH, closeStatement("add")),
        batch(add("5"), execute("", 0)),
        batch(add("6"), run("BEGIN"), add("7")),
        batch(run("COMMIT"), add("8"), add("8")),
        add("9"),
        CONTENTS,
        SYNC,
        SYNC);
  }

  @Test
  void aStatementRefusesToChangeItsColumns() throws IOException {
    same(
        TABLE,
        batch(parse("s", "SELECT * FROM t"), describeStatement("s"), bind("", "s"), execute("", 0)),
        query("DROP TABLE t"),
        TABLE,
        batch(bind("", "s"), execute("", 0)));
  }

  @Test
  void malformedMessagesFailOnlyThemselves() throws IOException {
    same(
        message('Q', new byte[] {'1'}),
        message('Q', "SELECT 1", "more"),
        message('Q', new byte[] {(byte) 0xff, 0}),
        batch(message('P', "")),
        batch(message('D', 'X', "")),
        batch(message('C', 'X', "")),
        batch(message('E', "")),
        batch(parse("", "SELECT $1"), message('B', "", "", (short) 0, (short) 1, -2)),
        batch(message('d', 1), message('c'), message('f', "no copy")),
        query("SELECT 1"));
  }

  @Test
  void anUnknownMessageEndsTheConnection() throws IOException {
    same(query("SELECT 1"), message('z'));
    same(message('p', "password"));
  }

  private static byte[] add(String value) {
    return Bytes.concat(bind("", "add", value), execute("", 0));
  }

  private static byte[] batch(byte[]... messages) {
    return Bytes.concat(Bytes.concat(messages), SYNC);
  }

  private static void same(byte[]... messages) throws IOException {
    assertThat(replies(TestServer.shared().database(), messages))
        .isEqualTo(replies(TestServer.source(), messages));
  }

  /** One line for each ReadyForQuery. */
  private static String replies(Database server, byte[]... messages) throws IOException {
    try (WireClient client = WireClient.of(server)) {
      client.send(Bytes.concat(messages), Wire.TERMINATE);
      return String.join(" | ", client.untilClosed()).replaceAll("(Ready .) \\| ", "$1\n");
    }
  }
}
