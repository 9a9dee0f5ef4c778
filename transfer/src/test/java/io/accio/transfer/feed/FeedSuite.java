package io.accio.transfer.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.workload.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every kind of feed promises. */
abstract class FeedSuite {
  final Database database;
  final Follower follower;

  FeedSuite(Database database) {
    this.database = database;
    this.follower = new Follower(database);
    database.execute(
        "CREATE TABLE item (id int PRIMARY KEY, name varchar(20), stock int)",
        "INSERT INTO item VALUES (1, 'nut', 10), (2, 'bolt', 20), (3, NULL, 30)");
  }

  /** A FROM item whose column {@code n} counts from 1. */
  abstract String numbers(int count);

  /** Ends the replication connection from the server's side. */
  abstract void killLogReader();

  @AfterEach
  void close() {
    follower.close();
  }

  @Test
  void followsInsertsUpdatesDeletesAndKeyChanges() throws SQLException {
    follower.follow("item");
    database.execute(
        "INSERT INTO item VALUES (4, 'it''s ☃', NULL)", "DELETE FROM item WHERE id = 3");
    assertThat(follower.verify()).isEmpty();
    transaction(
        "UPDATE item SET id = 9 WHERE id = 1",
        "UPDATE item SET id = 1, stock = 0 WHERE id = 2",
        "UPDATE item SET id = 2 WHERE id = 9",
        "SAVEPOINT s",
        "DELETE FROM item",
        "ROLLBACK TO SAVEPOINT s",
        "INSERT INTO item VALUES (5, 'gone', 1)",
        "DELETE FROM item WHERE id = 5");
    assertThat(follower.verify()).isEmpty();
    assertThat(follower.copies.rows("item"))
        .hasSize(3)
        .contains(List.of(1, "bolt", 0), List.of(2, "nut", 10));
  }

  @Test
  void aTruncatedTableEmpties() {
    follower.follow("item");
    database.execute(
        "INSERT INTO item VALUES (4, 'a', 1)",
        "TRUNCATE item",
        "INSERT INTO item VALUES (5, 'b', 2)");
    follower.verify();
    assertThat(follower.copies.rows("item")).containsExactly(List.of(5, "b", 2));
  }

  @Test
  void tablesAndColumnsThatJoinUnderWritesMeetTheLogExactly() {
    for (String table : List.of("a", "b")) {
      database.execute(
          "CREATE TABLE " + table + " (id int PRIMARY KEY, amount int, moves int)",
          "INSERT INTO " + table + " SELECT n, 100, 0 FROM " + numbers(2000));
    }
    List<Integer> totals = Collections.synchronizedList(new ArrayList<>());
    follower.copies.afterCommit =
        () -> {
          if (follower.copies.tables().size() == 2) {
            totals.add(total("a") + total("b"));
          }
        };
    AtomicBoolean done = new AtomicBoolean();
    List<CompletableFuture<Void>> writers = List.of(transfers(0, done), transfers(1, done));
    try {
      follower.follow("a", "amount");
      for (int round = 0; round < 3; round++) {
        follower.follow("b", "amount");
        follower.follow("b", "amount", "moves");
        follower.catchUp();
      }
    } finally {
      done.set(true);
    }
    writers.forEach(CompletableFuture::join);
    assertThat(follower.verify()).isEmpty();
    assertThat(totals).hasSizeGreaterThan(5).containsOnly(400_000);
  }

  @Test
  void aLargeTransactionComesWholeInBoundedBatches() {
    follower.follow("item");
    List<Integer> sizes = new ArrayList<>();
    follower.copies.afterCommit = () -> sizes.add(follower.copies.rows("item").size());
    database.execute("INSERT INTO item SELECT n + 3, 'x', n FROM " + numbers(40_000));
    assertThat(follower.verify()).isEmpty();
    assertThat(sizes).containsExactly(40_003);
    assertThat(follower.copies.largestBatch).isLessThan(40_000);
  }

  @Test
  void resumesFromAStoredPositionWithoutACopy() {
    follower.follow("item");
    database.execute("UPDATE item SET stock = 11 WHERE id = 1");
    follower.catchUp().stop();
    database.execute("UPDATE item SET id = 7 WHERE id = 2", "DELETE FROM item WHERE id = 3");
    assertThat(follower.start().verify()).isEmpty();
  }

  @Test
  void reconnectsWithoutACopy() {
    follower.follow("item");
    killLogReader();
    database.execute("DELETE FROM item WHERE id = 3");
    assertThat(follower.verify())
        .isNotEmpty()
        .allMatch(note -> note.startsWith("failed: Source shop"));
  }

  @Test
  void aListenerThatFailsGetsTheTransactionAgain() {
    follower.follow("item");
    follower.copies.beforeChange =
        () -> {
          follower.copies.beforeChange = () -> {};
          throw new IllegalStateException("disk full");
        };
    database.execute("UPDATE item SET id = id + 10");
    assertThat(follower.verify()).singleElement().asString().contains("disk full");
  }

  @Test
  void copiesAgainAfterAFailover() {
    follower.follow("item");
    follower.catchUp().stop();
    Position stored = Objects.requireNonNull(follower.copies.position());
    follower.copies.moveTo(new Position("another server", stored.offset(), stored.marks()));
    assertThat(follower.start().verify())
        .singleElement()
        .asString()
        .contains("copied item", "failed over");
  }

  @Test
  void copiesAgainAColumnThatWasReplacedWhileStopped() {
    follower.follow("item");
    follower.catchUp().stop();
    database.execute(
        "ALTER TABLE item DROP COLUMN stock", "ALTER TABLE item ADD COLUMN stock int DEFAULT 7");
    assertThat(follower.start().verify()).containsExactly("copied item: its definition changed");
  }

  @Test
  void losesADroppedOrAlteredTableAndGoesOnWithTheRest() {
    database.execute(
        "CREATE TABLE gone (id int PRIMARY KEY)", "CREATE TABLE thin (id int PRIMARY KEY, x int)");
    List.of("item", "gone", "thin").forEach(follower::follow);
    database.execute(
        "DROP TABLE gone",
        "ALTER TABLE thin DROP COLUMN x",
        "INSERT INTO thin VALUES (1)",
        "DELETE FROM item WHERE id = 1");
    assertThat(follower.verify())
        .satisfiesExactlyInAnyOrder(
            note -> assertThat(note).startsWith("lost gone: Source shop no longer has the table"),
            note -> assertThat(note).startsWith("lost thin"));
    assertThat(follower.copies.rows("item")).hasSize(2);
  }

  @Test
  void refusesATableWithNoKeyAndAView() {
    database.execute("CREATE TABLE heap (x int)", "CREATE VIEW v AS SELECT * FROM item");
    assertThat(follower.refusal("heap")).contains("shop.heap cannot be followed", "primary key");
    assertThat(follower.refusal("v")).contains("shop.v cannot be followed");
    assertThat(follower.log.lacks(follower.source)).isEmpty();
  }

  void transaction(String... statements) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
      connection.commit();
    }
  }

  /** Makes a table with a row for each value, the first half before it is followed. */
  void assertValuesMatchQueries(String[][] typesAndValues) {
    List<String> columns = new ArrayList<>();
    int rows = 0;
    for (String[] column : typesAndValues) {
      columns.add("c" + columns.size() + " " + column[0]);
      rows = Math.max(rows, column.length);
    }
    database.execute("CREATE TABLE every (id int PRIMARY KEY, " + String.join(", ", columns) + ")");
    follower.follow("every");
    List<String> inserts = new ArrayList<>();
    for (int row = 1; row <= rows; row++) {
      List<String> values = new ArrayList<>(List.of("" + row));
      for (String[] column : typesAndValues) {
        values.add(row < column.length ? column[row] : "NULL");
      }
      inserts.add("INSERT INTO every VALUES (" + String.join(", ", values) + ")");
    }
    database.execute(inserts);
    assertThat(follower.verify()).isEmpty();
    database.execute("UPDATE every SET id = id + 100");
    assertThat(follower.verify()).isEmpty();
    assertThat(follower.copies.rows("every")).hasSize(rows);
  }

  private int total(String table) {
    return follower.copies.rows(table).stream()
        .mapToInt(row -> (Integer) Objects.requireNonNull(row.get(0)))
        .sum();
  }

  /** Moves amounts from one table to the other, and rows to other keys and back. */
  private CompletableFuture<Void> transfers(int parity, AtomicBoolean done) {
    return CompletableFuture.runAsync(
        () -> {
          Random random = new Random(parity);
          try (Connection connection = database.connect();
              Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            int[] signs = new int[2001];
            Arrays.fill(signs, 1);
            while (!done.get()) {
              int id = 1 + parity + 2 * random.nextInt(20);
              statement.execute("UPDATE a SET amount = amount - 1 WHERE id = " + id);
              statement.execute(
                  "UPDATE b SET amount = amount + 1, moves = moves + 1, id = -id WHERE id = "
                      + id * signs[id]);
              signs[id] = -signs[id];
              connection.commit();
            }
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        },
        work -> new Thread(work).start());
  }
}
