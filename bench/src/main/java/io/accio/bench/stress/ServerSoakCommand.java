package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.AtomicLongMap;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs in rounds, each with a reload and a restart, and between them looks at what is held. */
@Command(
    name = "server-soak",
    description = "Many clients use accio serve; nothing may be wrong, stick or grow.")
public final class ServerSoakCommand implements Callable<Integer> {
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final int FAULTS_SHOWN = 5;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec command;

  @Option(names = "--clients", paramLabel = "N", description = "Connections that stay open.")
  private int clientCount = 200;

  @Option(names = "--seconds", paramLabel = "N", description = "How long they work, in all.")
  private int seconds = 1800;

  @Option(names = "--think", paramLabel = "MS", description = "A client's mean pause after work.")
  private int thinkMillis = 8000;

  @Option(names = "--rounds", paramLabel = "N", description = "The first third are the warm-up.")
  private int rounds = 12;

  @Option(names = "--heap", paramLabel = "SIZE", description = "The server's heap.")
  private String heap = "512m";

  @Option(names = "--seed", description = "Decides what each client does.")
  private long seed = 1;

  private final AtomicLongMap<SoakAction> done = AtomicLongMap.create();
  private final AtomicLongMap<SoakAction> disturbed = AtomicLongMap.create();
  private final AtomicLongMap<SoakAction> faults = AtomicLongMap.create();
  private final Map<String, Integer> mostSessions = new TreeMap<>();
  private String stacksAtFirstFault = "";

  @Override
  public Integer call() throws Exception {
    checkArgument(rounds > 0 && clientCount > 0, "--rounds and --clients must be 1 or more.");
    PrintWriter out = command.commandLine().getOut();
    try (StressServers servers = new StressServers();
        SoakedServer server = new SoakedServer(servers, clientCount, heap);
        Clients threads = new Clients()) {
      try {
        soak(server, threads, out);
      } catch (ExecutionException | IllegalStateException e) {
        Path report = Files.createTempFile("accio-soak-", ".txt");
        Files.writeString(
            report,
            Throwables.getStackTraceAsString(e)
                + server.process().output()
                + noteFirstFault(server));
        throw new IllegalStateException(
            e.getMessage() + "\nThe server's log and threads are in " + report + ".", e);
      }
    }
    return 0;
  }

  private void soak(SoakedServer server, Clients threads, PrintWriter out) throws Exception {
    Future<Boolean> transfers = threads.start(server.bank()::transferForever);
    Random seeds = new Random(seed);
    List<SoakClient> clients = new ArrayList<>();
    while (clients.size() < clientCount) {
      clients.add(new SoakClient(server, clients.size(), new Random(seeds.nextLong())));
    }
    for (SoakAction action : SoakAction.values()) {
      attempt(action, clients.get(0), server);
    }
    List<ServerFootprint> footprints = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      runRound(round, server, clients, threads, seeds);
      awaitRest(server, clientCount);
      footprints.add(ServerFootprint.of(server.process()));
      out.println(
          "Round %s: %s actions, %s s of CPU; %s"
              .formatted(
                  round + 1,
                  done.sum(),
                  server.metric("process_cpu_seconds"),
                  footprints.get(round)));
    }
    for (SoakClient client : clients) {
      client.close();
    }
    transfers.cancel(true);
    awaitRest(server, 0);
    server.process().signal("TERM");
    checkState(server.process().awaitExit() == 0, "The server did not stop cleanly.");
    SoakedServer.await(
        "The server has left a session on a source.",
        () -> server.sites().stream().allMatch(site -> site.sessions().isEmpty()));
    out.println("Right: " + new TreeMap<>(done.asMap()));
    out.println("Failed as they may: " + new TreeMap<>(disturbed.asMap()));
    out.println("Most sessions at once: " + mostSessions);
    checkState(faults.isEmpty(), "Wrong: %s", new TreeMap<>(faults.asMap()));
    for (SourceServer site : server.sites()) {
      checkState(
          mostSessions.getOrDefault(site.name(), 0) <= SoakedServer.cap(site),
          "%s had more than %s sessions.",
          site.name(),
          SoakedServer.cap(site));
    }
    ServerFootprint warm = footprints.get((rounds - 1) / 3);
    ServerFootprint last = footprints.get(rounds - 1);
    checkState(!last.hasGrownSince(warm), "Something leaks: from %s to %s.", warm, last);
    out.println("No wrong answer, no growth, and no source over its cap.");
  }

  private void runRound(
      int round, SoakedServer server, List<SoakClient> clients, Clients threads, Random seeds)
      throws Exception {
    Duration length = Duration.ofSeconds(seconds).dividedBy(rounds);
    long end = System.nanoTime() + length.toNanos();
    List<Future<Boolean>> working = new ArrayList<>();
    for (SoakClient client : clients) {
      Random random = new Random(seeds.nextLong());
      working.add(threads.start(() -> workUntil(end, client, server, random)));
    }
    working.add(threads.start(() -> disturb(server, round, length.dividedBy(4))));
    long limit = end + 2 * Clients.PATIENCE.toNanos();
    while (!working.isEmpty()) {
      checkState(System.nanoTime() < limit, "A client is stuck.");
      for (SourceServer site : server.sites()) {
        mostSessions.merge(site.name(), site.sessionsIfUp().size(), Math::max);
      }
      Map<Boolean, List<Future<Boolean>>> byEnd =
          working.stream().collect(Collectors.partitioningBy(Future::isDone));
      for (Future<Boolean> ended : byEnd.getOrDefault(true, List.of())) {
        ended.get();
      }
      working = byEnd.getOrDefault(false, List.of());
      Thread.sleep(GLANCE.toMillis());
    }
  }

  private boolean workUntil(long end, SoakClient client, SoakedServer server, Random random)
      throws Exception {
    while (true) {
      long pause = TimeUnit.MILLISECONDS.toNanos(random.nextInt(2 * thinkMillis + 1));
      if (System.nanoTime() + pause >= end) {
        return true;
      }
      TimeUnit.NANOSECONDS.sleep(pause);
      SoakAction action = SoakAction.draw(random, client);
      attempt(action, client, server);
    }
  }

  /** Each source has its turn at both. */
  private static boolean disturb(SoakedServer server, int round, Duration pause) throws Exception {
    List<SourceServer> sites = server.sites();
    Thread.sleep(pause.toMillis());
    server.reload(sites.get((round + 1) % sites.size()));
    Thread.sleep(pause.toMillis());
    server.restart(sites.get((round + sites.size() - 1) % sites.size()));
    return true;
  }

  private static void awaitRest(SoakedServer server, int sessions) throws Exception {
    SoakedServer.await(
        "A session has outlived its client, or is not idle.",
        () ->
            server.metric("accio_sessions{") == sessions
                && server.metric("accio_sessions{state=\"idle\"}") == sessions);
    SoakedServer.await("A query is still open.", () -> server.metric("accio_running_") == 0);
    SoakedServer.await(
        "A source still works for a client that has gone.",
        () -> server.mixSites().stream().noneMatch(SourceServer::isBusy));
  }

  /** Gives the server's threads as they were at the first call. */
  private synchronized String noteFirstFault(SoakedServer server) throws IOException {
    if (stacksAtFirstFault.isEmpty()) {
      stacksAtFirstFault = ServerFootprint.stacks(server.process());
    }
    return stacksAtFirstFault;
  }

  /** The run goes on after a fault, so that one long run shows them all. */
  private void attempt(SoakAction action, SoakClient client, SoakedServer server) throws Exception {
    try {
      (client.attempt(action) ? done : disturbed).incrementAndGet(action);
    } catch (SQLException | IllegalStateException e) {
      if (faults.incrementAndGet(action) <= FAULTS_SHOWN) {
        command
            .commandLine()
            .getOut()
            .println(
                Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + " "
                    + action
                    + ": "
                    + e.getMessage());
      }
      noteFirstFault(server);
      client.startOver();
    }
  }
}
