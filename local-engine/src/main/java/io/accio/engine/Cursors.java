package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.parse.CursorStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session's open cursors, by name. Each is closed with its transaction, unless it is held. */
public final class Cursors {
  private static final int MAX_CURSORS = 1000;
  private static final long MAX_CHARACTERS = 16 << 20;
  private static final int MAX_NAME_LENGTH = 1000;

  private final StatementExecutor executor;
  private final Map<String, Cursor> byName = new ConcurrentHashMap<>();
  private long opened;

  Cursors(StatementExecutor executor) {
    this.executor = executor;
  }

  /** Opens one that has not yet run. The empty name may be given again, and no other. */
  public Cursor open(String name, Prepared statement, List<@Nullable Object> parameters) {
    statement.requireRunnable();
    if (name.isEmpty()) {
      close(name);
    }
    return add(name, () -> new Cursor(executor, opened++, statement, parameters));
  }

  public Cursor get(String name) {
    Cursor cursor = byName.get(name);
    if (cursor == null) {
      executor.transactions().requireNotFailed();
      throw unknown(name);
    }
    return cursor;
  }

  /** Tells whether there was one. */
  public boolean close(String name) {
    Cursor cursor = byName.remove(name);
    if (cursor != null) {
      cursor.close();
    }
    return cursor != null;
  }

  void declare(CursorStatement.Declare declare, StatementContext context) {
    add(declare.name().text(), () -> new Cursor(opened++, declare, context));
  }

  Map<String, Cursor> all() {
    return new TreeMap<>(byName);
  }

  Optional<Cursor> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** How many there have been. */
  long opened() {
    return opened;
  }

  void closeAll() {
    closeSince(0);
  }

  /** Closes all but those among the first so many that there have been. */
  void closeSince(long count) {
    closeIf(cursor -> cursor.serial() >= count);
  }

  void closeUnlessHeld() {
    closeIf(cursor -> !cursor.isHeld());
  }

  AccioException unknown(String name) {
    return new AccioException(ErrorCode.UNKNOWN_CURSOR, "There is no cursor " + name + ".")
        .withHint(Suggestions.didYouMean(name, byName.keySet()));
  }

  private void closeIf(Predicate<Cursor> doomed) {
    byName.forEach(
        (name, cursor) -> {
          if (doomed.test(cursor)) {
            close(name);
          }
        });
  }

  private Cursor add(String name, Supplier<Cursor> opening) {
    if (byName.containsKey(name)) {
      throw new AccioException(
              ErrorCode.DUPLICATE_CURSOR, "There is already a cursor " + name + ".")
          .withHint("CLOSE it first.");
    } else if (byName.size() >= MAX_CURSORS || name.length() > MAX_NAME_LENGTH) {
      throw new AccioException(
              ErrorCode.TOO_LARGE,
              "A session may have at most %s cursors open, with names of up to %s characters."
                  .formatted(MAX_CURSORS, MAX_NAME_LENGTH))
          .withHint("CLOSE those that are no longer needed.");
    } else if (byName.values().stream().mapToLong(Cursor::characters).sum() > MAX_CHARACTERS) {
      throw new AccioException(
              ErrorCode.TOO_LARGE, "The open cursors hold over 16 MiB of queries and values.")
          .withHint("CLOSE those that are no longer needed.");
    }
    Cursor cursor = opening.get();
    byName.put(name, cursor);
    return cursor;
  }
}
