package io.accio.server;

import static io.accio.server.protocol.FrontendMessage.violation;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Description;
import io.accio.engine.Cursor;
import io.accio.engine.Outcome;
import io.accio.engine.Prepared;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.parse.Statement;
import io.accio.server.format.ParameterDecoder;
import io.accio.server.protocol.BackendMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.FormatCodes;
import io.accio.server.protocol.FrontendMessage;
import io.accio.server.protocol.MessageStream;
import io.accio.transfer.Cancellation;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Parse, Bind, Describe, Execute and Close. Named statements and portals belong to the session,
 * which shares them with PREPARE and DECLARE and decides when they end. This only remembers what
 * the client knows of each, for as long as the session has it.
 */
final class ExtendedQueries {
  private static final String UNNAMED = "";
  private static final int MOST_PARAMETERS = 0xffff;

  /** What Bind has said of a cursor. */
  private record Portal(StatementDescription description, FormatCodes formats, boolean isEmpty) {}

  private final Session session;
  private final MessageStream stream;
  private final ResultWriter results;
  private final Map<Prepared, StatementDescription> descriptions = new WeakHashMap<>();
  private final Map<Cursor, Portal> portals = new WeakHashMap<>();
  private @Nullable Prepared unnamed;

  /** The portal whose Describe is answered by the Execute that follows it. */
  private @Nullable Portal undescribed;

  ExtendedQueries(Session session, MessageStream stream, ResultWriter results) {
    this.session = session;
    this.stream = stream;
    this.results = results;
  }

  void parse(FrontendMessage message, Cancellation cancellation) {
    String name = message.string();
    String sql = message.string();
    List<Integer> oids = new ArrayList<>();
    for (int left = message.int16(); left > 0; left--) {
      int oid = message.int32();
      oids.add(oid == PgType.named("unknown").orElseThrow().oid() ? 0 : oid);
    }
    message.end();
    if (name.equals(UNNAMED)) {
      unnamed = null;
    }
    Prepared statement = session.prepare(sql, oids.stream().map(ExtendedQueries::type).toList());
    if (statement.parameterCount() > MOST_PARAMETERS) {
      throw new AccioException(
          ErrorCode.TOO_LARGE, "A statement can have at most " + MOST_PARAMETERS + " parameters.");
    }
    descriptions.put(
        statement,
        new StatementDescription(statement.describe(cancellation), oids, statement.givesRows()));
    if (name.equals(UNNAMED)) {
      unnamed = statement;
    } else {
      session.statements().add(name, statement);
    }
    stream.send(BackendMessages.PARSE_COMPLETE);
  }

  void bind(FrontendMessage message, Cancellation cancellation) {
    String name = message.string();
    Prepared statement = statement(message.string());
    statement.requireRunnable();
    StatementDescription description = description(statement, cancellation);
    List<@Nullable Object> values = values(message, description.parameters());
    FormatCodes formats = FormatCodes.read(message);
    message.end();
    description.checkFormats(formats);
    portals.put(
        session.cursors().open(name, statement, values),
        new Portal(description, formats, statement.isEmpty()));
    stream.send(BackendMessages.BIND_COMPLETE);
  }

  void describe(FrontendMessage message, Cancellation cancellation) {
    boolean ofStatement = isAboutStatement(message);
    String name = message.string();
    message.end();
    if (ofStatement) {
      describeStatement(statement(name), cancellation);
      return;
    }
    Portal portal = portal(session.cursors().get(name));
    if (portal.description().givesRows() && stream.nextIsExecute(name)) {
      // The run may find that a source's table has changed, and the client can still be told.
      undescribed = portal;
    } else {
      stream.send(portal.description().describeRows(portal.formats()));
    }
  }

  void execute(FrontendMessage message, Cancellation cancellation) {
    try {
      String name = message.string();
      int maxRows = Math.max(0, message.int32());
      message.end();
      stream.send(fetch(session.cursors().get(name), maxRows, cancellation));
    } finally {
      sendOwedDescription();
    }
  }

  void close(FrontendMessage message) {
    boolean ofStatement = isAboutStatement(message);
    String name = message.string();
    message.end();
    if (!ofStatement) {
      session.cursors().close(name);
    } else if (name.equals(UNNAMED)) {
      unnamed = null;
    } else {
      session.statements().remove(name);
    }
    stream.send(BackendMessages.CLOSE_COMPLETE);
  }

  /** A simple query takes the place of the unnamed statement and portal. */
  void closeUnnamed() {
    unnamed = null;
    session.cursors().close(UNNAMED);
  }

  private void describeStatement(Prepared statement, Cancellation cancellation) {
    if (statement.givesRows()) {
      statement.requireRunnable();
    }
    StatementDescription description = description(statement, cancellation);
    stream.send(description.describeParameters());
    stream.send(description.describeRows(FormatCodes.TEXT));
  }

  /** Sends the rows, and gives the message that ends them. */
  private BackendMessage fetch(Cursor cursor, int maxRows, Cancellation cancellation) {
    Portal portal = portal(cursor);
    if (portal.isEmpty()) {
      return BackendMessages.EMPTY_QUERY_RESPONSE;
    }
    Outcome outcome = cursor.fetch(maxRows, cancellation);
    if (!(outcome instanceof Outcome.Result rows)) {
      return results.sendNotices((Outcome.Done) outcome);
    }
    try (QueryResult result = rows.result()) {
      portal.description().admit(result.columns(), portal.formats());
      sendOwedDescription();
      BackendMessage complete = results.sendRows(rows, portal.formats());
      return cursor.isAtEnd() ? complete : BackendMessages.PORTAL_SUSPENDED;
    }
  }

  private void sendOwedDescription() {
    if (undescribed != null) {
      stream.send(undescribed.description().describeRows(undescribed.formats()));
      undescribed = null;
    }
  }

  private Prepared statement(String name) {
    if (!name.equals(UNNAMED)) {
      return session.statements().get(name);
    } else if (unnamed == null) {
      throw new AccioException(ErrorCode.UNKNOWN_PREPARED, "There is no unnamed statement.")
          .withHint("It lasts only until the next Parse or simple query.");
    }
    return unnamed;
  }

  /** A query keeps its columns, while those of FETCH or EXECUTE depend on what they name now. */
  private StatementDescription description(Prepared statement, Cancellation cancellation) {
    StatementDescription known =
        descriptions.computeIfAbsent(
            statement,
            made ->
                new StatementDescription(made.describe(cancellation), List.of(), made.givesRows()));
    return statement.statement() instanceof Statement.Select || !statement.givesRows()
        ? known
        : known.withColumns(statement.describe(cancellation).columns());
  }

  /** A cursor that Bind has not opened is one of DECLARE. */
  private Portal portal(Cursor cursor) {
    return portals.computeIfAbsent(
        cursor,
        declared ->
            new Portal(
                new StatementDescription(
                    new Description(List.of(), declared.columns()), List.of(), true),
                FormatCodes.TEXT,
                false));
  }

  private static List<@Nullable Object> values(FrontendMessage message, List<SqlType> types) {
    FormatCodes formats = FormatCodes.read(message);
    int count = message.int16();
    formats.check(count, "values");
    if (count != types.size()) {
      throw violation(
          "Bind has %s values for a statement with %s parameters.".formatted(count, types.size()));
    }
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int length = message.int32();
      values.add(
          length == -1
              ? null
              : ParameterDecoder.decode(
                  types.get(i), ResultWriter.format(formats, i), message.bytes(length), i + 1));
    }
    return values;
  }

  private static boolean isAboutStatement(FrontendMessage message) {
    int kind = message.int8();
    if (kind != 'S' && kind != 'P') {
      throw violation(message + " must be about a statement (S) or a portal (P).");
    }
    return kind == 'S';
  }

  private static SqlType type(int oid) {
    if (oid == 0) {
      return SqlType.UNKNOWN;
    }
    long number = Integer.toUnsignedLong(oid);
    return PgType.withOid(number)
        .flatMap(PgType::type)
        .orElseThrow(
            () ->
                new AccioException(
                        ErrorCode.UNSUPPORTED,
                        "A parameter of the type %s is not supported."
                            .formatted(
                                PgType.withOid(number)
                                    .map(PgType::sqlName)
                                    .orElse("with oid " + number)))
                    .withHint("Leave its type unspecified, and send its value as text."));
  }
}
