package io.accio.transfer;

import io.accio.catalog.SqlFunction;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a REPEATABLE READ transaction has seen of each source, from its first read of that source
 * until this is closed. Where it can, it keeps a {@link HeldSnapshot}. For all else, {@link
 * TableVersions} fails a read that might differ. Statements start one at a time.
 */
public final class SourceSnapshots implements AutoCloseable {
  private final Executor threads;
  private final BiConsumer<Source, String> onRelease;
  private final Map<String, TableVersions> versions = new ConcurrentHashMap<>();
  private final Map<String, HeldSnapshot> held = new ConcurrentHashMap<>();

  /** The sources that have turned out to have no snapshot that can be held. */
  private final Set<String> unheld = ConcurrentHashMap.newKeySet();

  /**
   * @param threads must start every task without waiting for another to end
   * @param onRelease is told the source and the reason, when an unused snapshot has been given up
   *     for the sake of others
   */
  public SourceSnapshots(Executor threads, BiConsumer<Source, String> onRelease) {
    this.threads = threads;
    this.onRelease = onRelease;
  }

  /** The failure of a transaction that can no longer be shown what it has seen. */
  public static AccioException conflict(String problem) {
    return new AccioException(ErrorCode.SERIALIZATION, problem)
        .withHint("Roll the transaction back, and run it again.");
  }

  /** Plans a query on this thread, asking each source that has a held snapshot through that. */
  public <T> T planning(Cancellation stop, Supplier<T> work) {
    Supplier<T> whole = work;
    for (HeldSnapshot snapshot : held.values()) {
      if (snapshot.isOpen()) {
        Supplier<T> rest = whole;
        whole = () -> snapshot.source().withConnection(() -> snapshot.forPlanning(stop), rest);
      }
    }
    return whole.get();
  }

  /** Whether it has a transaction open on any source. */
  public boolean holdsAny() {
    return held.values().stream().anyMatch(HeldSnapshot::isOpen);
  }

  /** A snapshot that is still being read is released when that read ends. */
  @Override
  public void close() {
    held.values().forEach(snapshot -> snapshot.end("its transaction has ended"));
  }

  /** All attempts at one statement count as one read. */
  FirstConnection.Lender forStatement() {
    Object statement = new Object();
    return (source, reader, fetches, stop) -> lend(source, reader, fetches, stop, statement);
  }

  private FirstConnection lend(
      Source source, Reader reader, List<Fetch> fetches, Cancellation stop, Object statement) {
    TableVersions seen = versions.computeIfAbsent(source.name(), name -> new TableVersions(source));
    if (!seen.source().equals(source)) {
      throw conflict(
              "Source %s has been changed in the configuration since this transaction read it."
                  .formatted(source.name()))
          .withSource(source.name());
    }
    HeldSnapshot snapshot = held.get(source.name());
    if (snapshot == null || snapshot.endedUnread()) {
      Connection connection =
          stop.interruptibly(
              unheld.contains(source.name())
                  ? source::detachedConnection
                  : source::connectionToHold);
      snapshot = unheld.contains(source.name()) ? null : hold(source, reader, connection);
      if (snapshot == null) {
        unheld.add(source.name());
        return FirstConnection.of(
            connection,
            seen.checking(open(source, reader, connection), connection, statement, false));
      }
      held.put(source.name(), snapshot);
    }
    HeldSnapshot.Turn turn = snapshot.take(fetches, stop);
    return FirstConnection.of(
        turn.connection(), seen.checking(turn, turn.connection(), statement, true));
  }

  private @Nullable HeldSnapshot hold(Source source, Reader reader, Connection connection) {
    return orGiveBack(
            source,
            connection,
            own -> {
              HeldSnapshot snapshot = new HeldSnapshot(source, reader, own, threads);
              if (!snapshot.hold()) {
                return Optional.<HeldSnapshot>empty();
              }
              IdleSnapshotGuard.start(snapshot, onRelease, threads);
              return Optional.of(snapshot);
            })
        .orElse(null);
  }

  private static Reader.Transaction open(Source source, Reader reader, Connection connection) {
    return orGiveBack(source, connection, reader::open);
  }

  private static <T> T orGiveBack(
      Source source, Connection connection, SqlFunction<Connection, T> work) {
    try {
      try {
        return work.apply(connection);
      } catch (SQLException | RuntimeException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw source.failure(e);
    }
  }
}
