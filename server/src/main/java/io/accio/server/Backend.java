package io.accio.server;

import com.google.common.collect.Maps;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.engine.Outcome;
import io.accio.engine.Prepared;
import io.accio.engine.Session;
import io.accio.engine.TransactionStatus;
import io.accio.server.protocol.BackendMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.FormatCodes;
import io.accio.server.protocol.FrontendMessage;
import io.accio.server.protocol.Interrupts;
import io.accio.server.protocol.MessageStream;
import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers the messages of one client that has logged in, in their order. */
final class Backend {
  /** What a client may still send for a COPY that has failed. */
  private static final String COPY_TYPES = "dcf";

  /** Query, Sync and FunctionCall, whose answers end with ReadyForQuery. */
  private static final String LAST_TYPES = "QSF";

  private final Session session;
  private final MessageStream stream;
  private final Interrupts interrupts;
  private final ResultWriter results;
  private final ExtendedQueries extended;
  private @Nullable Settings reported;
  private boolean skippingToSync;
  private volatile boolean answering;

  Backend(Session session, MessageStream stream, Interrupts interrupts) {
    this.session = session;
    this.stream = stream;
    this.interrupts = interrupts;
    this.results = new ResultWriter(session, stream, interrupts);
    this.extended = new ExtendedQueries(session, stream, results);
  }

  /** What the client is told of anything that was thrown. */
  static AccioException failure(Throwable thrown) {
    AccioException failure = new Cancellation().fail(thrown);
    if (!(thrown instanceof AccioException)) {
      EventLog.warn("A client's request failed unexpectedly", thrown);
    }
    return failure;
  }

  boolean isAnswering() {
    return answering;
  }

  /** Returns when the client says goodbye, and throws if the connection ends in any other way. */
  void run(BackendMessage keyData) {
    session.usePostgresRules();
    reportSettings();
    stream.send(keyData);
    readyForQuery();
    for (FrontendMessage next = stream.read(); next.type() != 'X'; next = stream.read()) {
      char type = next.type();
      skippingToSync &= type != 'S';
      if (type == 'H') {
        stream.flush();
      } else if (!skippingToSync && COPY_TYPES.indexOf(type) < 0) {
        answer(next);
      }
      interrupts.checkTerminated();
    }
  }

  private void answer(FrontendMessage message) {
    boolean last = LAST_TYPES.indexOf(message.type()) >= 0;
    answering = true;
    interrupts.setBusy(true);
    try {
      interrupts.run(cancellation -> dispatch(message, cancellation));
    } catch (RuntimeException | Error e) {
      interrupts.checkTerminated();
      AccioException failure = failure(e);
      if (failure.code() == ErrorCode.TERMINATED) {
        throw failure;
      }
      session.fail();
      stream.send(BackendMessages.error(failure));
      skippingToSync = !last;
    }
    if (last) {
      readyForQuery();
    } else if (skippingToSync) {
      stream.flush();
    } else {
      stream.flushIfFull();
    }
  }

  private void dispatch(FrontendMessage message, Cancellation cancellation) {
    switch (message.type()) {
      case 'Q' -> query(message, cancellation);
      case 'P' -> extended.parse(message, cancellation);
      case 'B' -> extended.bind(message, cancellation);
      case 'D' -> extended.describe(message, cancellation);
      case 'E' -> extended.execute(message, cancellation);
      case 'C' -> extended.close(message);
      case 'S' -> {
        message.end();
        session.sync(cancellation);
      }
      default ->
          throw new AccioException(
                  ErrorCode.UNSUPPORTED, "The protocol's FunctionCall is not supported.")
              .withHint("Call the function in a SELECT.");
    }
  }

  private void query(FrontendMessage message, Cancellation cancellation) {
    String sql = message.string();
    message.end();
    extended.closeUnnamed();
    Iterator<Prepared> statements = session.prepareScript(sql).iterator();
    BackendMessage end = BackendMessages.EMPTY_QUERY_RESPONSE;
    while (statements.hasNext()) {
      cancellation.check();
      Prepared statement = statements.next();
      if (statement.parameterCount() > 0) {
        throw new AccioException(
                ErrorCode.UNKNOWN_PARAMETER, "A simple query has no values for parameters.")
            .withHint("Use PREPARE, or the driver's own prepared statements.");
      }
      Outcome outcome = statement.execute(List.of(), cancellation);
      end =
          outcome instanceof Outcome.Result rows
              ? sendDescribed(rows)
              : results.sendNotices((Outcome.Done) outcome);
      if (statements.hasNext()) {
        stream.send(end);
        stream.flushIfFull();
      }
    }
    // If the commit fails, the client must not have heard that the last statement worked.
    session.sync(cancellation);
    stream.send(end);
  }

  private BackendMessage sendDescribed(Outcome.Result rows) {
    FormatCodes formats = rows.binary() ? FormatCodes.BINARY : FormatCodes.TEXT;
    try (var result = rows.result()) {
      stream.send(BackendMessages.rowDescription(ResultWriter.fields(result.columns()), formats));
      return results.sendRows(rows, formats);
    }
  }

  private void readyForQuery() {
    reportSettings();
    TransactionStatus status = session.transactionStatus();
    stream.send(
        BackendMessages.readyForQuery(
            switch (status) {
              case IDLE -> 'I';
              case OPEN -> 'T';
              case FAILED -> 'E';
            }));
    answering = false;
    stream.flush();
    interrupts.setBusy(status == TransactionStatus.OPEN);
  }

  private void reportSettings() {
    Settings now = session.settings();
    if (!now.equals(reported)) {
      Map<String, String> known = reported == null ? Map.of() : reported.reported();
      Maps.filterEntries(now.reported(), each -> !each.getValue().equals(known.get(each.getKey())))
          .forEach(this::report);
      reported = now;
    }
  }

  private void report(String name, String value) {
    stream.send(BackendMessages.parameterStatus(name, value));
  }
}
