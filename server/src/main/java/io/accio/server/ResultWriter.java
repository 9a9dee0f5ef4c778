package io.accio.server;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.engine.Notice;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.server.format.RowEncoder;
import io.accio.server.format.ValueFormat;
import io.accio.server.protocol.BackendMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.BackendMessages.Field;
import io.accio.server.protocol.FormatCodes;
import io.accio.server.protocol.Interrupts;
import io.accio.server.protocol.MessageStream;
import io.accio.types.PgType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sends what a statement gives. Each method returns the statement's CommandComplete unsent, as a
 * commit may have to come first.
 */
final class ResultWriter {
  private final Session session;
  private final MessageStream stream;
  private final Interrupts interrupts;

  ResultWriter(Session session, MessageStream stream, Interrupts interrupts) {
    this.session = session;
    this.stream = stream;
    this.interrupts = interrupts;
  }

  static List<Field> fields(List<PlanColumn> columns) {
    if (columns.size() > Short.MAX_VALUE) {
      throw new AccioException(
          ErrorCode.TOO_LARGE, "A result can have at most " + Short.MAX_VALUE + " columns.");
    }
    return columns.stream().map(ResultWriter::field).toList();
  }

  static ValueFormat format(FormatCodes formats, int index) {
    return formats.isBinary(index) ? ValueFormat.BINARY : ValueFormat.TEXT;
  }

  BackendMessage sendNotices(Outcome.Done done) {
    send(session.takeWarnings());
    send(done.messages());
    return BackendMessages.commandComplete(done.tag());
  }

  /** Goes at the client's pace. The caller closes the result. */
  BackendMessage sendRows(Outcome.Result rows, FormatCodes formats) {
    QueryResult result = rows.result();
    RowEncoder encoder =
        RowEncoder.dataRows(
            result.columns(),
            IntStream.range(0, result.columns().size()).mapToObj(i -> format(formats, i)).toList(),
            session);
    // A shutdown would wait in vain for a subscription to end.
    interrupts.setBusy(!rows.endless());
    long count = 0;
    while (true) {
      if (rows.endless()) {
        stream.flush();
      }
      int more = encoder.encode(result, stream.output(), Long.MAX_VALUE);
      if (more == 0) {
        send(session.takeWarnings());
        return BackendMessages.commandComplete(rows.tag(count));
      }
      count += more;
      stream.flushIfFull();
    }
  }

  private void send(List<Notice> notices) {
    for (Notice notice : notices) {
      stream.send(
          BackendMessages.notice(notice.severity().name(), notice.sqlState(), notice.message()));
    }
  }

  private static Field field(PlanColumn column) {
    PgType type = PgType.of(column.type());
    return new Field(column.name(), type.oid(), type.length(), PgType.modifierOf(column.type()));
  }
}
