package io.accio.server;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.parse.Script;
import io.accio.server.format.RowEncoder;
import io.accio.server.format.ValueFormat;
import io.accio.server.protocol.BackendMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.FormatCodes;
import io.accio.server.protocol.FrontendMessage;
import io.accio.server.protocol.Interrupts;
import io.accio.server.protocol.MessageStream;
import io.accio.transfer.Cancellation;
import io.accio.types.PgType;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Answers the messages of one client that has logged in, in their order. */
final class Backend {
  private final Session session;
  private final MessageStream stream;
  private final Interrupts interrupts;
  private volatile boolean answering;

  Backend(Session session, MessageStream stream, Interrupts interrupts) {
    this.session = session;
    this.stream = stream;
    this.interrupts = interrupts;
  }

  /** What the client is told of anything that was thrown. */
  static AccioException failure(Throwable thrown) {
    AccioException failure = new Cancellation().fail(thrown);
    if (failure.code() == ErrorCode.INTERNAL) {
      EventLog.warn("A client's request met an internal error", thrown);
    }
    return failure;
  }

  boolean isAnswering() {
    return answering;
  }

  /** Returns when the client says goodbye, and throws if the connection ends in any other way. */
  void run(BackendMessage keyData) {
    Map.of(
            "server_version",
            "15.0",
            "client_encoding",
            "UTF8",
            "DateStyle",
            "ISO, MDY",
            "integer_datetimes",
            "on",
            "standard_conforming_strings",
            "on")
        .forEach((name, value) -> stream.send(BackendMessages.parameterStatus(name, value)));
    stream.send(keyData);
    while (true) {
      stream.send(BackendMessages.readyForQuery(session.inTransaction() ? 'T' : 'I'));
      answering = false;
      stream.flush();
      interrupts.setBusy(session.inTransaction());
      FrontendMessage message = stream.read();
      if (message.type() == 'X') {
        return;
      } else if (message.type() != 'Q') {
        throw new AccioException(ErrorCode.UNSUPPORTED, message + " is not supported.");
      }
      answering = true;
      interrupts.setBusy(true);
      try {
        interrupts.run(cancellation -> query(message.string(), cancellation));
      } catch (RuntimeException | Error e) {
        interrupts.checkTerminated();
        stream.send(BackendMessages.error(failure(e)));
      }
    }
  }

  private void query(String sql, Cancellation request) {
    List<Script.Step> steps = Script.of(sql).all();
    if (steps.isEmpty()) {
      stream.send(BackendMessages.EMPTY_QUERY_RESPONSE);
    }
    for (Script.Step step : steps) {
      Cancellation own = new Cancellation();
      try (Cancellation.Registration unused = request.onCancel(own::cancel)) {
        Outcome outcome = session.execute(step.text(), List.of(), own);
        stream.send(
            BackendMessages.commandComplete(
                outcome instanceof Outcome.Result rows
                    ? "SELECT " + send(rows)
                    : ((Outcome.Done) outcome).tag()));
      } catch (AccioException e) {
        throw step.locate(e);
      }
    }
  }

  private long send(Outcome.Result rows) {
    try (QueryResult result = rows.result()) {
      List<BackendMessages.Field> fields =
          result.columns().stream()
              .map(
                  column ->
                      new BackendMessages.Field(
                          column.name(),
                          PgType.of(column.type()).oid(),
                          PgType.of(column.type()).length(),
                          PgType.modifierOf(column.type())))
              .toList();
      stream.send(BackendMessages.rowDescription(fields, FormatCodes.TEXT));
      RowEncoder encoder =
          RowEncoder.dataRows(
              result.columns(),
              Collections.nCopies(fields.size(), ValueFormat.TEXT),
              session.settings());
      long count = 0;
      for (int more; (more = encoder.encode(result, stream.output(), Long.MAX_VALUE)) > 0; ) {
        count += more;
        if (rows.endless()) {
          stream.flush();
        }
        stream.flushIfFull();
      }
      return count;
    }
  }
}
