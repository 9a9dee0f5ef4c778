package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Description;
import io.accio.parse.CursorStatement;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.OptionalLong;

/** Runs DECLARE, FETCH, MOVE and CLOSE. */
final class CursorStatements {
  private CursorStatements() {}

  static Outcome declare(CursorStatement.Declare declare, StatementContext context) {
    if (!declare.hold() && !context.transactions().current().isBlock()) {
      throw TransactionStatements.noTransaction("DECLARE CURSOR")
          .withHint("Or declare it WITH HOLD.");
    }
    context.session().cursors().declare(declare, context);
    return Outcome.Done.of("DECLARE CURSOR");
  }

  static Description describeDeclare(CursorStatement.Declare declare, StatementContext context) {
    return new Description(
        context.executor().describe(declare.query(), context.cancellation()).parameters(),
        List.of());
  }

  static Outcome fetch(CursorStatement.Fetch fetch, StatementContext context) {
    Cursor cursor = readable(context.session().cursors().get(fetch.name().text()));
    long count = position(cursor, fetch, context.cancellation());
    if (fetch.count() == 0 && cursor.isOnRow()) {
      throw backward(fetch);
    }
    return new Outcome.Result(
        cursor.page(count, context.cancellation()), false, "FETCH", cursor.isBinary());
  }

  /** As in PostgreSQL, there are no columns while there is no such cursor. */
  static Description describeFetch(CursorStatement.Fetch fetch, StatementContext context) {
    return new Description(
        List.of(),
        context
            .session()
            .cursors()
            .find(fetch.name().text())
            .map(cursor -> readable(cursor).columns())
            .orElse(List.of()));
  }

  static Outcome move(CursorStatement.Move move, StatementContext context) {
    CursorStatement.Fetch fetch = move.fetch();
    Cursor cursor = readable(context.session().cursors().get(fetch.name().text()));
    long moved =
        cursor.skip(position(cursor, fetch, context.cancellation()), context.cancellation());
    return new Outcome.Done(
        "MOVE", OptionalLong.of(fetch.count() == 0 && cursor.isOnRow() ? 1 : moved), List.of());
  }

  static Outcome close(CursorStatement.Close close, StatementContext context) {
    Cursors cursors = context.session().cursors();
    if (close.name() == null) {
      cursors.closeAll();
      return Outcome.Done.of("CLOSE CURSOR ALL");
    }
    if (!cursors.close(close.name().text())) {
      throw cursors.unknown(close.name().text());
    }
    return Outcome.Done.of("CLOSE CURSOR");
  }

  /** Moves the cursor to just before the rows that are asked for, and tells how many those are. */
  private static long position(
      Cursor cursor, CursorStatement.Fetch fetch, Cancellation cancellation) {
    long passed = cursor.settle(cancellation);
    if (fetch.direction() == CursorStatement.Direction.FORWARD) {
      return fetch.count();
    }
    long ahead = fetch.count();
    if (fetch.direction() == CursorStatement.Direction.ABSOLUTE) {
      ahead -= passed;
      if (ahead <= 0 && passed > 0) {
        throw backward(fetch);
      }
    }
    cursor.skip(Math.max(0, ahead - 1), cancellation);
    return Math.min(ahead, 1);
  }

  /** Portals could otherwise read one another in a circle. */
  private static Cursor readable(Cursor cursor) {
    if (cursor.readsAnother()) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Fetching from a portal that is itself a FETCH is not supported.")
          .withHint("Fetch from the cursor that it names.");
    }
    return cursor;
  }

  private static AccioException backward(CursorStatement.Fetch fetch) {
    return new AccioException(
            ErrorCode.UNSUPPORTED,
            "Going back to a row that the cursor " + fetch.name() + " has passed is not supported.")
        .withHint("A cursor only moves forward. Declare it again to start over.");
  }
}
