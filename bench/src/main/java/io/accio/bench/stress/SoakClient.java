package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** One connection to the server, which does what clients do and checks every answer. */
final class SoakClient implements AutoCloseable {
  /** What a query may fail with while a source that it reads is down or being replaced. */
  private static final Set<String> OUTAGES = Set.of("58000", "55000", "40001");

  private static final String CANCELLED = "57014";

  /** A snapshot is given up if its holder pauses while the pool has no other connection. */
  private static final String SNAPSHOT_GIVEN_UP = "40001";

  private static final int PAGE_ROWS = 2_000;

  private final SoakedServer server;
  private final int number;
  private final Random random;
  private final Database account;
  private Connection connection;
  private int counter;

  /** The text of what the present action reads. */
  private String reading = "";

  SoakClient(SoakedServer server, int number, Random random) throws SQLException {
    this.server = server;
    this.number = number;
    this.random = random;
    this.account = server.account(number % 4 == 0);
    this.connection = connect();
  }

  /** Gives false if it has failed as it may: in a disturbance of its sources, or for its pause. */
  boolean attempt(SoakAction action) throws Exception {
    long start = System.nanoTime();
    reading = "";
    try {
      action.runOn(this);
      connection.setAutoCommit(true);
      return true;
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (!(OUTAGES.contains(state) && server.wasDisturbed(reading, start))
          && !(action.pauses() && state.equals(SNAPSHOT_GIVEN_UP))) {
        throw new IllegalStateException(
            "%s failed with %s: %s".formatted(reading, state, e.getMessage()), e);
      }
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
      return false;
    }
  }

  void startOver() throws SQLException {
    reconnectAbruptly();
    execute("UPDATE counters SET n = " + counter + " WHERE client = " + number);
  }

  /** Its later runs get binary results. */
  void lookUp() throws SQLException {
    reading = "SELECT customer, amount * 100 FROM shop.orders WHERE id = ?";
    try (PreparedStatement statement = connection.prepareStatement(reading)) {
      for (int run = 0; run < 3; run++) {
        int id = 1 + random.nextInt(30_000);
        statement.setInt(1, id);
        try (ResultSet row = statement.executeQuery()) {
          checkState(
              row.next()
                  && row.getInt(1) == id * 7 % 3001
                  && row.getInt(2) == id * 37 % 10007
                  && !row.next(),
              "The lookup of order %s is wrong.",
              id);
        }
      }
    }
  }

  void query() throws SQLException {
    CheckedQuery query = server.mix().any(random);
    reading = query.sql();
    try {
      query.check(rows(query.sql()), true);
    } catch (SQLException e) {
      if (query.error() == null || !query.error().sqlState().equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  void copyOut() throws SQLException, InterruptedException {
    copyOut(Duration.ZERO);
  }

  /** Leaves the rows in the socket, so that the server has to wait. */
  void readSlowly() throws SQLException, InterruptedException {
    copyOut(Duration.ofMillis(random.nextInt(3_000)));
  }

  /** Reads pages of a suspended portal or an SQL cursor, and perhaps not all. */
  void readInPages() throws SQLException {
    CheckedQuery query = answerable();
    int most = random.nextInt(3) == 0 ? random.nextInt(3 * PAGE_ROWS) : Integer.MAX_VALUE;
    List<List<@Nullable String>> rows = new ArrayList<>();
    connection.setAutoCommit(false);
    if (random.nextBoolean()) {
      execute("DECLARE pages CURSOR FOR " + query.sql());
      boolean more = true;
      while (more && rows.size() < most) {
        more = rows.addAll(rows("FETCH " + PAGE_ROWS + " FROM pages"));
      }
    } else {
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(PAGE_ROWS);
        ResultSet portal = statement.executeQuery(query.sql());
        while (rows.size() < most && portal.next()) {
          List<@Nullable String> row = new ArrayList<>();
          for (int column = 1; column <= portal.getMetaData().getColumnCount(); column++) {
            row.add(portal.getString(column));
          }
          rows.add(row);
        }
      }
    }
    query.check(rows, rows.size() < most);
    connection.commit();
  }

  void write() throws SQLException {
    String own = " WHERE client = " + number;
    connection.setAutoCommit(false);
    execute("UPDATE counters SET n = n + 1" + own);
    execute("SAVEPOINT before");
    execute("UPDATE counters SET n = -1" + own);
    execute("ROLLBACK TO before");
    if (random.nextBoolean()) {
      connection.commit();
      counter++;
    } else {
      connection.rollback();
    }
    expect("SELECT n FROM counters" + own, counter);
  }

  void copyIn() throws SQLException, IOException {
    int rows = 1 + random.nextInt(2_000);
    String lines =
        IntStream.rangeClosed(1, rows).mapToObj(n -> n + "\n").collect(Collectors.joining());
    execute("CREATE TEMPORARY TABLE loaded (n int)");
    extensions().getCopyAPI().copyIn("COPY loaded FROM STDIN", new StringReader(lines));
    expect("SELECT sum(n) FROM loaded", rows * (rows + 1) / 2);
    execute("DROP TABLE loaded");
  }

  /** The first read must hold all that was committed, and the second no more than the first. */
  void readRepeatably() throws SQLException, InterruptedException {
    reading = Bank.TOTALS;
    long committed = server.bank().committed();
    connection.setAutoCommit(false);
    execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    long first = Bank.check(rows(Bank.TOTALS));
    Thread.sleep(random.nextInt(600));
    long second = Bank.check(rows(Bank.TOTALS));
    connection.commit();
    checkState(
        committed <= first && first == second,
        "After %s transfers, a transaction saw %s and then %s.",
        committed,
        first,
        second);
  }

  /** Adds up the view's changes until they have brought transfers that were still to be made. */
  void subscribe() throws SQLException, InterruptedException {
    reading = Bank.TOTALS;
    long wanted = server.bank().committed() + 1 + random.nextInt(20);
    int pause = random.nextInt(5) == 0 ? 1_000 : 0;
    Multiset<List<@Nullable String>> view = HashMultiset.create();
    CopyOut changes = startCopy("SUBSCRIBE totals WITH (PROGRESS)");
    long seen = -1;
    while (seen < wanted) {
      List<@Nullable String> change = fields(requireNonNull(changes.readFromCopy()));
      int diff = Integer.parseInt(requireNonNull(change.get(1)));
      List<@Nullable String> row = change.subList(2, change.size());
      checkState(view.count(row) + diff >= 0, "A subscription removed %s, which it lacked.", row);
      view.setCount(row, view.count(row) + diff);
      if (diff == 0) {
        long now = Bank.check(view);
        checkState(now >= seen, "A subscription went back from %s to %s.", seen, now);
        Thread.sleep(seen < 0 ? pause : 0);
        seen = now;
      }
    }
    if (isUnreliable()) {
      reconnectAbruptly();
    } else {
      extensions().cancelQuery();
      expectCancel(
          () -> {
            while (changes.readFromCopy() != null) {}
          });
    }
    checkState(Bank.check(rows("TABLE totals")) >= seen, "A view is behind its subscription.");
  }

  /** Has another session cancel a query on which a source would work for hours. */
  void cancel() throws SQLException {
    reading = Mix.silentOn(anySite()).sql();
    String cancel =
        "SELECT pg_cancel_backend(pid) FROM accio.queries WHERE state = 'running' AND pid = "
            + extensions().getBackendPID();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    CompletableFuture<Void> canceller =
        CompletableFuture.runAsync(
            () -> {
              while (!ended.copy().completeOnTimeout(false, 200, TimeUnit.MILLISECONDS).join()
                  && account.query(cancel).isEmpty()) {}
            },
            task -> new Thread(task).start());
    try {
      expectCancel(() -> rows(reading));
    } finally {
      ended.complete(true);
      canceller.join();
    }
  }

  /** Vanishes in the middle of a result, a source's work or a transaction. */
  void disconnect() throws SQLException {
    switch (random.nextInt(3)) {
      case 0 -> startCopy(answerable().sql());
      case 1 -> {
        reading = Mix.silentOn(anySite()).sql();
        connection.setNetworkTimeout(Runnable::run, 1 + random.nextInt(300));
        try {
          throw new IllegalStateException(reading + " gave " + rows(reading));
        } catch (SQLException e) {
          if (!connection.isClosed()) {
            reconnectAbruptly();
            throw e;
          }
        }
      }
      default -> {
        connection.setAutoCommit(false);
        execute("CREATE TEMPORARY TABLE abandoned AS SELECT 1 AS n");
        execute("UPDATE counters SET n = -1 WHERE client = " + number);
      }
    }
    reconnectAbruptly();
    expect("SELECT n FROM counters WHERE client = " + number, counter);
  }

  void readCatalog() throws SQLException {
    reading = "depot.items";
    expect(
        "SELECT count(*) FROM information_schema.columns"
            + " WHERE table_schema = 'depot' AND table_name = 'items'",
        3,
        server.wasDisturbed(reading, System.nanoTime() - Clients.PATIENCE.toNanos()));
    expect(
        "SELECT pid FROM pg_stat_activity WHERE pid = pg_backend_pid() AND state = 'active'",
        extensions().getBackendPID());
  }

  /** The others keep their connections for the whole run, which must not make those grow. */
  boolean isUnreliable() {
    return number % 3 == 0;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private interface Work {
    void run() throws SQLException;
  }

  private void expectCancel(Work work) throws SQLException {
    try {
      work.run();
      throw new IllegalStateException(reading + " ended without an error, though cancelled.");
    } catch (SQLException e) {
      if (!CANCELLED.equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  private void copyOut(Duration pause) throws SQLException, InterruptedException {
    CheckedQuery query = answerable();
    CopyOut copy = startCopy(query.sql());
    Thread.sleep(pause.toMillis());
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
      rows.add(fields(line));
    }
    query.check(rows, true);
  }

  private CopyOut startCopy(String query) throws SQLException {
    return extensions().getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT");
  }

  /** No value here needs an escape. */
  private static List<@Nullable String> fields(byte[] line) {
    List<@Nullable String> fields = new ArrayList<>();
    for (String field : Splitter.on('\t').split(new String(line, 0, line.length - 1, UTF_8))) {
      fields.add(field.equals("\\N") ? null : field);
    }
    return fields;
  }

  private CheckedQuery answerable() {
    CheckedQuery query = server.mix().on(anySite(), random);
    reading = query.sql();
    return query;
  }

  private SourceServer anySite() {
    List<SourceServer> sites = server.mixSites();
    return sites.get(random.nextInt(sites.size()));
  }

  private void expect(String sql, int value) throws SQLException {
    expect(sql, value, false);
  }

  /** A source that is down is left out of the catalog. */
  private void expect(String sql, int value, boolean orZero) throws SQLException {
    List<List<@Nullable String>> rows = rows(sql);
    checkState(
        rows.equals(List.of(List.of("" + value))) || (orZero && rows.equals(List.of(List.of("0")))),
        "%s gave %s, not %s.",
        sql,
        rows,
        value);
  }

  private List<List<@Nullable String>> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return Database.rowsOf(statement.executeQuery(sql));
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private PGConnection extensions() throws SQLException {
    return connection.unwrap(PGConnection.class);
  }

  private void reconnectAbruptly() throws SQLException {
    connection.abort(Runnable::run);
    connection = connect();
  }

  private Connection connect() throws SQLException {
    Connection opened = account.connect();
    opened.setNetworkTimeout(Runnable::run, (int) Clients.PATIENCE.toMillis());
    return opened;
  }
}
