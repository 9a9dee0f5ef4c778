package io.accio.engine.delta;

import static io.accio.engine.meaning.random.RandomViews.MARIADB;
import static io.accio.engine.meaning.random.RandomViews.POSTGRES;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.accio.engine.meaning.Answer;
import io.accio.engine.meaning.random.RandomViews;
import io.accio.engine.meaning.random.RandomViews.Change;
import io.accio.workload.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Random transactions, and what one PostgreSQL answers to some queries after each. */
final class History {
  /** Its bodies are stored out of line, and so left out of the log unless they change. */
  static final String DOCUMENTS =
      """
      CREATE TABLE %1$s (id int PRIMARY KEY, n int, body text);
      ALTER TABLE %1$s ALTER body SET STORAGE EXTERNAL;
      INSERT INTO %1$s SELECT i, i, repeat(md5(i::text), 500) FROM generate_series(0, 5) AS i
      """;

  private static final List<String> DOCUMENT_CHANGES =
      List.of(
          "UPDATE %s SET n = n + 1 WHERE id %% 3 = %d",
          "UPDATE %s SET id = id + 6 WHERE id = %d",
          "UPDATE %s SET body = body || n WHERE id %% 3 = %d");
  private static final int TRANSACTIONS_IN_A_BURST = 3;
  private static final String KEY_TAKEN = "23505";

  /** Transactions on one source, each a list of statements. */
  record Burst(String source, List<List<String>> transactions) {}

  private final List<Burst> bursts = new ArrayList<>();
  private final Map<String, List<Multiset<List<String>>>> answers = new LinkedHashMap<>();
  private final SplittableRandom random;
  private final RandomViews world;
  private final Connection judge;

  History(long seed, RandomViews world, Database database, List<String> queries, int rounds)
      throws SQLException {
    this.random = new SplittableRandom(seed);
    this.world = world;
    world.loadJudge(database);
    database.execute(DOCUMENTS.formatted(POSTGRES + ".document"));
    queries.forEach(query -> answers.put(query, new ArrayList<>()));
    try (Connection connection = database.connect()) {
      this.judge = connection;
      run("SET jit = off; SET statement_timeout = '1s'");
      ask();
      for (int round = 0; round < rounds; round++) {
        for (String source : List.of(POSTGRES, MARIADB)) {
          bursts.add(followed(source, round == 1));
          if (round < rounds - 1) {
            // A table with no key is compared on REFRESH, and so must change alone to have a place.
            bursts.add(new Burst(source, List.of(transaction(changes(source, false)))));
          }
        }
      }
    }
  }

  List<Burst> bursts() {
    return bursts;
  }

  /** The queries that never fail and whose answer changes more than once. */
  List<String> livelyQueries() {
    return answers.keySet().stream().filter(sql -> Set.copyOf(answers(sql)).size() > 2).toList();
  }

  /** A query's answer at the start, and after each transaction. */
  List<Multiset<List<String>>> answers(String query) {
    return answers.get(query);
  }

  private Burst followed(String source, boolean truncates) throws SQLException {
    List<List<String>> transactions = new ArrayList<>();
    if (truncates) {
      // In MariaDB it is a transaction of its own.
      transactions.add(transaction(List.of(world.truncation(source))));
    }
    while (transactions.size() < TRANSACTIONS_IN_A_BURST) {
      List<Change> changes = changes(source, true);
      if (source.equals(POSTGRES)) {
        changes.add(documentChange(transactions.size()));
      }
      transactions.add(transaction(changes));
    }
    return new Burst(source, transactions);
  }

  private List<Change> changes(String source, boolean keyed) {
    List<Change> changes = new ArrayList<>();
    for (int count = random.nextInt(2, 7); changes.size() < count; ) {
      changes.add(world.change(source, keyed));
    }
    return changes;
  }

  /** Runs changes in the judge, and gives the source's statements for those that it accepts. */
  private List<String> transaction(List<Change> changes) throws SQLException {
    List<String> accepted = new ArrayList<>();
    for (Change change : changes) {
      if (run(change.judgeSql())) {
        accepted.add(change.sql());
      }
    }
    ask();
    return accepted;
  }

  private Change documentChange(int kind) {
    String form = DOCUMENT_CHANGES.get(kind);
    int id = random.nextInt(3);
    return new Change(form.formatted("document", id), form.formatted(POSTGRES + ".document", id));
  }

  private boolean run(String sql) throws SQLException {
    try (Statement statement = judge.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      return true;
    } catch (SQLException e) {
      if (KEY_TAKEN.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  private void ask() {
    for (String query : List.copyOf(answers.keySet())) {
      Answer answer = Answer.of(judge, query);
      if (answer.error() == null) {
        answers.get(query).add(HashMultiset.create(answer.rows()));
      } else {
        answers.remove(query);
      }
    }
  }
}
