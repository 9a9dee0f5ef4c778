package io.accio.engine;

import static java.util.Objects.requireNonNull;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.executor.ResultPage;
import io.accio.executor.ResultStream;
import io.accio.executor.WaitLimit;
import io.accio.parse.CursorStatement;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose rows are read in parts: what DECLARE opens, and what the server's protocol
 * calls a portal. Each part has its own cancellation and time limit. If either fires, the cursor's
 * statement ends too.
 */
public final class Cursor {
  private final StatementExecutor executor;
  private final Function<Cancellation, Outcome> statement;
  private final @Nullable Prepared prepared;
  private final CursorStatement.@Nullable Declare declaration;
  private final long serial;
  private final String sql;
  private final long characters;
  private final Cancellation lifetime = new Cancellation();
  private boolean started;
  private boolean drained;
  private Outcome.@Nullable Result whole;

  /** The last part that was handed out, with what it was asked for. */
  private record Part(StreamedResult result, ResultPage rows, long size) {}

  private @Nullable Part part;
  private long passed;

  /** A portal, whose statement runs when it is first read. */
  Cursor(
      StatementExecutor executor,
      long serial,
      Prepared prepared,
      List<@Nullable Object> parameters) {
    this.executor = executor;
    this.serial = serial;
    this.sql = prepared.sql();
    this.characters = characters(sql, parameters);
    this.prepared = prepared;
    this.declaration = null;
    this.statement = stop -> prepared.execute(parameters, stop);
  }

  /** A cursor of DECLARE, whose query starts at once. */
  Cursor(long serial, CursorStatement.Declare declaration, StatementContext context) {
    this.executor = context.executor();
    this.serial = serial;
    this.sql = declaration.query() instanceof Statement.Select select ? select.text().sql() : "";
    this.characters = characters(sql, context.parameters());
    this.prepared = null;
    this.declaration = declaration;
    this.statement = stop -> executor.run(declaration.query(), context.parameters(), stop);
    start(context.cancellation());
  }

  /** None if its statement gives no rows. */
  public List<PlanColumn> columns() {
    return whole == null ? requireNonNull(prepared).describe().columns() : whole.result().columns();
  }

  boolean isBinary() {
    return declaration != null && declaration.binary();
  }

  /** Whether a part has met the end of its rows. */
  public boolean isAtEnd() {
    return drained || (part != null && part.rows().isLast());
  }

  /**
   * Runs the statement if it has not run, and gives its next rows, which the caller must close.
   *
   * @param rows how many at most, or zero for all; a subscription gives what it has, once it has
   *     any
   */
  public Outcome fetch(long rows, Cancellation cancellation) {
    if (!started && (rows == 0 || !requireNonNull(prepared).givesRows())) {
      started = true;
      drained = true;
      return keep(statement.apply(cancellation));
    }
    Session session = executor.session();
    WaitLimit limit =
        new WaitLimit(
            Duration.ZERO, session.settings().get(Settings.STATEMENT_TIMEOUT), cancellation);
    return session.failOnError(
        () -> limit.await(() -> session.locked(cancellation, () -> nextPart(rows, limit))));
  }

  String sql() {
    return sql;
  }

  long serial() {
    return serial;
  }

  /** How much text it holds on to. */
  long characters() {
    return characters;
  }

  /** Whether it is a portal whose own statement is a FETCH. */
  boolean readsAnother() {
    return prepared != null && prepared.statement() instanceof CursorStatement.Fetch;
  }

  boolean isHeld() {
    return declaration != null && declaration.hold();
  }

  /** Whether it has given a row, and not gone past the last. */
  boolean isOnRow() {
    return passed > 0 && !isAtEnd();
  }

  /** Passes what the last part has left unread, and tells how many rows are then behind it. */
  long settle(Cancellation cancellation) {
    if (!started && requireNonNull(prepared).givesRows()) {
      start(cancellation);
    }
    boolean endless = rows().endless();
    Part last = part;
    if (last != null) {
      last.result().close();
      part = null;
      passed += last.rows().taken();
      drained |= last.rows().isLast();
      if (!endless) {
        skip(last.size() - last.rows().taken(), cancellation);
      }
    }
    return passed;
  }

  /** Gives up to so many of the next rows. It must have been settled. */
  StreamedResult page(long size, Cancellation cancellation) {
    return page(size, false, cancellation);
  }

  /** Passes up to so many rows, and tells how many they were. It must have been settled. */
  long skip(long size, Cancellation cancellation) {
    if (size == 0 || drained) {
      return 0;
    }
    try (StreamedResult result = page(size, cancellation)) {
      long count = 0;
      while (result.next()) {
        count++;
      }
      passed += count;
      drained = isAtEnd();
      return count;
    } finally {
      part = null;
    }
  }

  void close() {
    lifetime.cancel(new AccioException(ErrorCode.CANCELLED, "The cursor has been closed."));
    if (whole != null) {
      whole.result().close();
    }
  }

  private Outcome nextPart(long rows, WaitLimit limit) {
    executor.transactions().requireNotFailed();
    Outcome first = started ? null : start(limit.cancellation());
    if (first != null && !(first instanceof Outcome.Result)) {
      drained = true;
      return first;
    }
    settle(limit.cancellation());
    StreamedResult result =
        page(rows == 0 ? Long.MAX_VALUE : rows, rows == 0, limit.cancellation());
    result.stream().limitWaits(limit);
    return new Outcome.Result(result, rows().endless(), rows().command(), isBinary());
  }

  private StreamedResult page(long size, boolean waits, Cancellation cancellation) {
    StreamedResult all = (StreamedResult) rows().result();
    long wanted = drained ? 0 : size;
    AtomicReference<ResultPage> page = new AtomicReference<>();
    ResultStream stream =
        executor.accio().runner().stream(
            all.plan(),
            Duration.ZERO,
            cancellation,
            (allocator, stop) -> {
              page.set(new ResultPage(all.stream(), lifetime, wanted, waits, allocator, stop));
              return page.get();
            });
    StreamedResult result = new StreamedResult(stream, executor.current().timeZone());
    part = new Part(result, requireNonNull(page.get()), wanted);
    return result;
  }

  private Outcome start(Cancellation cancellation) {
    started = true;
    Cancellation.Registration link =
        cancellation.onCancel(() -> lifetime.cancel(requireNonNull(cancellation.reason())));
    Outcome outcome = keep(statement.apply(lifetime));
    if (whole != null) {
      link.close();
      ((StreamedResult) whole.result())
          .stream().limitWaits(new WaitLimit(Duration.ZERO, Duration.ZERO, lifetime));
    }
    return outcome;
  }

  private Outcome keep(Outcome outcome) {
    if (outcome instanceof Outcome.Result result) {
      whole = result;
    }
    return outcome;
  }

  private static long characters(String sql, List<@Nullable Object> parameters) {
    return sql.length()
        + parameters.stream()
            .mapToLong(value -> value instanceof String text ? 1 + text.length() : 1)
            .sum();
  }

  private Outcome.Result rows() {
    if (whole == null) {
      throw new AccioException(ErrorCode.NOT_CURRENT, "This portal has no rows to read.");
    }
    return whole;
  }
}
