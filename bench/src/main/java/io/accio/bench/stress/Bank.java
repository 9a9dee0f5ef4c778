package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.accio.workload.server.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source that changes all the time, and whose every state can still be checked. Its rows say how
 * many transfers have been made, and that number decides all the balances.
 */
final class Bank {
  static final String NAME = "bank";
  static final String TOTALS =
      "SELECT branch, sum(balance) AS balance, sum(moves) AS moves FROM bank.accounts GROUP BY 1";

  private static final int BRANCHES = 10;
  private static final int ACCOUNTS = 1000;
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final SourceServer site;
  private volatile long committed;

  Bank(SourceServer site) {
    this.site = site;
    site.data()
        .execute(
            "CREATE TABLE accounts (id int PRIMARY KEY, branch int, balance int, moves int)",
            "INSERT INTO accounts SELECT i, i %% %s, 0, 0 FROM generate_series(0, %s) i"
                .formatted(BRANCHES, ACCOUNTS - 1),
            "ALTER TABLE accounts OWNER TO reader",
            "GRANT CREATE ON DATABASE data TO reader",
            "ALTER ROLE reader REPLICATION");
  }

  /** How many transfers have been committed, at least. */
  long committed() {
    return committed;
  }

  /** Makes transfers until it is interrupted, and goes on after its server's restarts. */
  boolean transferForever() throws InterruptedException {
    while (true) {
      try {
        transferWhileUp(site.data());
      } catch (SQLException down) {
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  /** Checks rows of {@link #TOTALS}, and gives the number of transfers that they show. */
  static long check(Collection<List<@Nullable String>> rows) {
    long transfers =
        rows.stream().mapToLong(row -> Long.parseLong(requireNonNull(row.get(2)))).sum() / 2;
    long[] balances = new long[BRANCHES];
    long[] moves = new long[BRANCHES];
    for (long transfer = 0; transfer < transfers; transfer++) {
      balances[payer(transfer) % BRANCHES] -= amount(transfer);
      balances[payee(transfer) % BRANCHES] += amount(transfer);
      moves[payer(transfer) % BRANCHES]++;
      moves[payee(transfer) % BRANCHES]++;
    }
    Set<List<String>> right = new HashSet<>();
    IntStream.range(0, BRANCHES)
        .forEach(at -> right.add(List.of("" + at, "" + balances[at], "" + moves[at])));
    checkState(
        rows.size() == BRANCHES && right.equals(new HashSet<>(rows)),
        "The bank never had the totals %s.",
        rows);
    return transfers;
  }

  private void transferWhileUp(Database data) throws SQLException, InterruptedException {
    try (Connection connection = data.connect();
        Statement statement = connection.createStatement()) {
      try (ResultSet made = statement.executeQuery("SELECT sum(moves) / 2 FROM accounts")) {
        made.next();
        committed = made.getLong(1);
      }
      for (long next = committed; ; next++) {
        statement.execute(
            ("UPDATE accounts SET moves = moves + 1, balance = balance"
                    + " + CASE id WHEN %1$s THEN -%3$s ELSE %3$s END WHERE id IN (%1$s, %2$s)")
                .formatted(payer(next), payee(next), amount(next)));
        committed = next + 1;
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  private static int payer(long transfer) {
    return (int) (transfer * 37 % ACCOUNTS);
  }

  private static int payee(long transfer) {
    return (int) ((payer(transfer) + 1 + transfer % 97) % ACCOUNTS);
  }

  private static long amount(long transfer) {
    return 1 + transfer % 89;
  }
}
