package io.accio.engine.meaning.random;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.accio.engine.Accio;
import io.accio.engine.meaning.Verdict;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;

/**
 * The trials numbered from {@code fuzz.seed} on, {@code fuzz.count} of them, on {@code
 * fuzz.threads} threads. {@code fuzz.show} names verdicts to print reproducers for besides the
 * faults. With {@code fuzz.rows} the tables have indexes, and up to that many rows.
 */
public final class Run {
  private static final int TRIALS_IN_A_REPORT = 5000;
  private static final int MOST_REPRODUCERS = 25;

  private final long first;
  private final long end;
  private final int mostRows;
  private final int trialsInAWorld;
  private final List<String> shown = List.of(System.getProperty("fuzz.show", "").split(",", -1));
  private final AtomicLong nextWorld;
  private final Tally tally = new Tally();
  private BiFunction<Accio, Closer, Database> server;

  Run() {
    this(
        Long.getLong("fuzz.seed", 0),
        Long.getLong("fuzz.count", 750),
        Integer.getInteger("fuzz.rows", 0));
  }

  Run(long first, long count, int mostRows) {
    this.first = first;
    this.end = first + count;
    this.mostRows = mostRows;
    // Large tables take long to load.
    this.trialsInAWorld = mostRows == 0 ? 250 : 500;
    this.nextWorld = new AtomicLong(Math.floorDiv(first, trialsInAWorld));
  }

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    Tally tally = new Run().all();
    System.out.print(tally.report());
    System.exit(tally.passes() ? 0 : 1);
  }

  /**
   * For the server's tests, which alone can start one.
   *
   * @param start starts a server, and has the closer stop it
   */
  public static void throughServer(long usualCount, BiFunction<Accio, Closer, Database> start)
      throws InterruptedException, ExecutionException {
    Run run =
        new Run(
            Long.getLong("fuzz.seed", 0),
            Long.getLong("fuzz.count", usualCount),
            Integer.getInteger("fuzz.rows", 0));
    run.server = start;
    Tally tally = run.all();
    System.out.print(tally.summary());
    assertThat(tally.faults()).as(tally.summary()).isZero();
    assertThat(tally.verdicts.count(Verdict.REFUSED))
        .isLessThanOrEqualTo(2 + tally.verdicts.size() / 100);
    assertThat(tally.verdicts.count(Verdict.SAME_ROWS))
        .isGreaterThanOrEqualTo(tally.verdicts.size() * 85 / 100);
  }

  Tally all() throws InterruptedException, ExecutionException {
    int count = Integer.getInteger("fuzz.threads", 1);
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      for (Future<Tally> worker :
          threads.invokeAll(Collections.<Callable<Tally>>nCopies(count, this::work))) {
        worker.get();
      }
      return tally;
    } finally {
      threads.shutdown();
    }
  }

  private Tally work() throws IOException, SQLException {
    Servers servers = Servers.create();
    for (long seed = nextWorld.getAndIncrement();
        seed * trialsInAWorld < end;
        seed = nextWorld.getAndIncrement()) {
      try (World world = new World(seed, mostRows, servers)) {
        if (server != null) {
          world.serve(servers, server);
        }
        long last = Math.min(end, (seed + 1) * trialsInAWorld);
        for (long number = Math.max(first, seed * trialsInAWorld); number < last; number++) {
          record(new Trial(world, number));
        }
        if (last % TRIALS_IN_A_REPORT == 0) {
          System.err.println("Up to " + last + ": " + tally.verdicts);
        }
      }
    }
    return tally;
  }

  private void record(Trial trial) throws IOException {
    tally.add(trial);
    Verdict verdict = trial.verdict();
    if ((verdict.isFault() || shown.contains(verdict.name()))
        && tally.verdicts.count(verdict) <= MOST_REPRODUCERS) {
      String reproducer = trial.reproducer();
      System.out.println(mostRows == 0 ? reproducer : saved(reproducer));
    }
  }

  /** The rows of large tables would bury the rest of the report. */
  private static String saved(String reproducer) throws IOException {
    Path file = Files.writeString(Files.createTempFile("accio-reproducer-", ".sql"), reproducer);
    return reproducer.replaceAll("(?m)^INSERT .*\n", "") + "-- With its rows in " + file + "\n";
  }
}
