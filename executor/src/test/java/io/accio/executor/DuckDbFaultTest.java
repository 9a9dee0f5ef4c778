package io.accio.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.accio.duckdb.DuckDbFault;
import io.accio.host.NativeLibraries;
import io.accio.transfer.arrow.ArrowMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows each fault on a DuckDB with none of our workarounds, and so fails once it is mended. */
class DuckDbFaultTest {
  private static final String STREAMING = "jdbc:duckdb:;jdbc_stream_results=true";

  private static final String AGGREGATE_STATE =
      """
      SELECT bool_or(x.n > 0 OR y.n > 0)
      FROM pair,
        LATERAL (
          SELECT count(*) AS n
          FROM (
            SELECT min(t), t, k FROM one WHERE k = id
            GROUP BY GROUPING SETS ((t, k), (t)) ORDER BY 1, 2, 3 LIMIT 2)
          WHERE id = id HAVING count(*) >= 0) x,
        LATERAL (
          SELECT count(*) AS n, count(c)
          FROM (
            SELECT id AS c
            FROM (
              SELECT min(t), t, k FROM one WHERE k = id
              GROUP BY GROUPING SETS ((t, k), (t)) ORDER BY 1, 2, 3 LIMIT 2))
          HAVING count(*) >= 0) y""";

  @TempDir private Path folder;
  private Connection duckDb;

  @BeforeEach
  void createTables() throws SQLException {
    NativeLibraries.loadDuckDb();
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    run(
        """
        SET threads = 1;
        CREATE TABLE pair AS FROM (VALUES (1), (2)) v (id);
        CREATE TABLE one AS SELECT 1 AS k, 5 AS n, 'a' AS t;
        CREATE TABLE nothing (k INTEGER)""");
  }

  @AfterEach
  void close() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @EnumSource
  void isStillThere(DuckDbFault fault) throws SQLException, IOException {
    assertThat(shows(fault))
        .withFailMessage(
            "DuckDB no longer has the fault %s, so this workaround can be removed."
                + " Delete the constant, and the compiler will point at the code.",
            fault)
        .isTrue();
  }

  private boolean shows(DuckDbFault fault) throws SQLException, IOException {
    return switch (fault) {
      case LIKE_ON_CASE ->
          isWrong(
              """
              CREATE TABLE t AS FROM (VALUES (1, 'x'), (2, NULL)) v (id, s);
              SELECT id FROM t WHERE CASE WHEN s IS NULL THEN 'a ' END LIKE 'a%'""",
              "2");
      case AGGREGATE_STATE_AS_VALUE -> fails(AGGREGATE_STATE, "AGGREGATE_STATE");
      case WIDE_DECIMAL_COMPARISON -> comparesWideDecimalsWrongly();
      case LOST_GRAND_TOTAL ->
          isWrong(
              """
              SELECT g FROM pair, LATERAL (
                SELECT grouping(n) AS g FROM one WHERE k = id GROUP BY ROLLUP (n))
              ORDER BY id, g""",
              "0",
              "1",
              "1");
      case LOST_AGGREGATE_ROW ->
          isWrong(
              """
              SELECT c FROM pair, LATERAL (
                SELECT count(*) AS c FROM (SELECT max(n) FROM one WHERE k = id UNION ALL SELECT 1))
              ORDER BY id""",
              "2",
              "2");
      case OUTER_COLUMN_IN_HAVING ->
          fails(
              """
              SELECT id, t FROM (SELECT id, id + 0 AS team FROM pair), LATERAL (
                SELECT t FROM one, (
                  SELECT any_value(k), count(*)
                  FROM (SELECT k FROM one WHERE k >= id ORDER BY k LIMIT 1)
                  HAVING id = CASE WHEN count(*) > 1 THEN error('many') ELSE any_value(k) END)
                WHERE one.k = team)""",
              "Failed to bind");
      case NESTED_LATERAL_JOINS ->
          fails(
              """
              SELECT count(*)
              FROM pair,
                LATERAL (
                  SELECT one.n FROM one, (
                    SELECT count(*) FROM (
                      SELECT 1 FROM (SELECT count(k) AS c FROM nothing GROUP BY k), (VALUES (0), (0))
                      WHERE c = id ORDER BY c LIMIT 3)
                    HAVING count(*) >= 0)
                  WHERE one.k = id) a,
                LATERAL (
                  SELECT any_value(t) AS v FROM (SELECT t FROM one WHERE k = a.n ORDER BY t LIMIT 1)
                  HAVING count(*) >= 0) b
              WHERE id::VARCHAR IS NOT DISTINCT FROM v""",
              "Failed to bind");
      case REPEATED_ARGUMENT -> {
        BuiltinFunctions.register(duckDb);
        yield fails(
            """
            WITH w AS NOT MATERIALIZED (
              SELECT accio_numeric_add(v, v) AS twice, k FROM (SELECT n::VARCHAR AS v, k FROM one))
            SELECT a.twice, b.twice FROM w a JOIN w b USING (k)""",
            "Duplicate named argument");
      }
      case FALLIBLE_WINDOW_KEY ->
          fails(
              "SELECT rank() OVER (ORDER BY if(id < 0, error('negative'), id)) FROM pair",
              "cannot be volatile");
      case DATABASE_INVALIDATION ->
          fails(AGGREGATE_STATE, "INTERNAL") && fails("FROM pair", "invalidated");
      case CHECKPOINT_IN_COMMIT -> keepsACommitThatFailed();
      case DAMAGE_BY_FAILED_COMMIT -> isDamagedByACommitWithoutMemory();
      case NAME_LOCKED_BY_FAILED_DDL -> keepsANameLocked();
      case LOCK_LOST_ON_OPEN -> dropsItsLock();
      case LOST_ERROR_MESSAGE -> {
        reconnect(STREAMING);
        yield fails("SELECT error('the reason')", "Invalid result set");
      }
      case CANCEL_IGNORED_IN_FETCH -> ignoresACancel();
      case STATEMENT_CLOSED_BY_FAILURE -> closesAFailedStatement();
      case INDEX_WITHOUT_COLUMNS -> listsAnIndexWithoutItsColumn();
      case INTERVAL_EXPORT_OVERFLOW -> exportsALongIntervalWrongly();
    };
  }

  private boolean comparesWideDecimalsWrongly() throws SQLException {
    assumeTrue(System.getProperty("os.arch").equals("aarch64"), "Only the Arm build can tell.");
    run(
        """
        CREATE TABLE t AS
        SELECT (n % 13)::DECIMAL(30,2) AS x, (n % 11)::DECIMAL(30,2) AS y FROM range(3000) r (n)""");
    return isWrong(
        "SELECT sum((x < y)::INTEGER) FROM t", run("SELECT count(*) FROM t WHERE x < y").get(0));
  }

  private boolean keepsACommitThatFailed() throws SQLException {
    attachFile();
    run("CREATE TABLE f.t (n BIGINT); CHECKPOINT f");
    run("SET checkpoint_threshold = '1B'; SET debug_checkpoint_abort = 'before_header'");
    return fails("INSERT INTO f.t FROM range(60000)", "Failed to commit")
        && isWrong("SELECT count(*) FROM f.t", "0");
  }

  private boolean isDamagedByACommitWithoutMemory() throws SQLException {
    attachFile();
    run(
        """
        CREATE TABLE f.t AS
        SELECT n, md5(n::VARCHAR) AS a, a AS b, a AS c, a AS d FROM range(1000) r (n);
        BEGIN;
        INSERT INTO f.t FROM f.t;
        SET memory_limit = '1MB'""");
    assertThat(fails("COMMIT", "Failed to commit")).as("the commit runs out of memory").isTrue();
    return fails("SET memory_limit = '100MB'; CHECKPOINT f", "Corrupted in-memory column");
  }

  /** Each open transaction takes a little more memory, until one finds none for its undo log. */
  private boolean keepsANameLocked() throws SQLException {
    run("SET memory_limit = '1MB'; SET temp_directory = ''; SET threads = 1");
    List<Connection> open = new ArrayList<>();
    String create = "";
    try {
      while (true) {
        create = "CREATE TABLE t" + open.size() + " (n INTEGER)";
        open.add(duckDb.unwrap(DuckDBConnection.class).duplicate());
        open.get(open.size() - 1).createStatement().execute("BEGIN; " + create);
      }
    } catch (SQLException outOfMemory) {
      for (Connection each : open) {
        each.close();
      }
    }
    return fails(create, "write-write conflict");
  }

  private boolean dropsItsLock() throws SQLException, IOException {
    Path locks = Path.of("/proc/locks");
    assumeTrue(Files.exists(locks), "Only Linux lists its locks.");
    Path file = folder.resolve("locked.duckdb");
    run("ATTACH '" + file + "'");
    String inode = ":" + Files.getAttribute(file, "unix:ino") + " ";
    assertThat(Files.readString(locks)).contains(inode);
    try {
      DriverManager.getConnection("jdbc:duckdb:" + file + ";duckdb.read_only=true").close();
    } catch (SQLException refusedBesideAWriter) {
      // By now it has looked at the file.
    }
    return !Files.readString(locks).contains(inode);
  }

  private boolean ignoresACancel() throws SQLException {
    reconnect(STREAMING);
    try (Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery("FROM range(3000000)")) {
      long count = 0;
      try {
        while (rows.next()) {
          if (count++ == 0) {
            statement.cancel();
          }
        }
      } catch (SQLException interrupted) {
        return false;
      }
      return count == 3_000_000;
    }
  }

  private boolean closesAFailedStatement() throws SQLException {
    try (PreparedStatement statement = duckDb.prepareStatement("SELECT t::INTEGER FROM one")) {
      try {
        statement.execute();
        throw new AssertionError("The cast must fail.");
      } catch (SQLException expected) {
        return statement.isClosed();
      }
    }
  }

  private boolean listsAnIndexWithoutItsColumn() throws SQLException {
    run("CREATE INDEX by_k ON one (k)");
    try (ResultSet index = duckDb.getMetaData().getIndexInfo(null, null, "one", false, false)) {
      return !index.next() || !"k".equals(index.getString("COLUMN_NAME"));
    }
  }

  private boolean exportsALongIntervalWrongly() throws SQLException {
    try (BufferAllocator allocator = ArrowMemory.newAllocator(Long.MAX_VALUE);
        Statement statement = duckDb.createStatement();
        DuckDBResultSet rows =
            (DuckDBResultSet) statement.executeQuery("SELECT to_hours(3000000)");
        ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, 1)) {
      reader.loadNextBatch();
      PeriodDuration read = (PeriodDuration) reader.getVectorSchemaRoot().getVector(0).getObject(0);
      return read.getPeriod().isZero() && !read.getDuration().equals(Duration.ofDays(125_000));
    } catch (IOException refused) {
      return false;
    }
  }

  private void attachFile() throws SQLException {
    reconnect("jdbc:duckdb:;disable_database_invalidation=true;threads=1");
    run("PRAGMA disable_checkpoint_on_shutdown; ATTACH '" + folder.resolve("f.duckdb") + "' AS f");
  }

  private void reconnect(String url) throws SQLException {
    duckDb.close();
    duckDb = DriverManager.getConnection(url);
  }

  private boolean isWrong(String sql, String... rightAnswer) throws SQLException {
    return !run(sql).equals(List.of(rightAnswer));
  }

  /** Any other failure is the test's own, and is thrown. */
  private boolean fails(String sql, String symptom) throws SQLException {
    try {
      run(sql);
      return false;
    } catch (SQLException e) {
      if (!e.getMessage().contains(symptom)) {
        throw e;
      }
      return true;
    }
  }

  /** The first column of the last statement's rows. */
  private List<String> run(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = duckDb.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
    }
    return values;
  }
}
