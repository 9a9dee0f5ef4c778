package io.accio.jdbc.internal;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.engine.Rows;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A forward-only, read-only cursor. */
final class AccioResultSet extends JdbcObject<ResultSet> {
  private enum Position {
    BEFORE_FIRST,
    /** Before the first row for the caller, while {@code rows} is already on it. */
    LOOKED_AHEAD,
    ON_ROW,
    AFTER_LAST
  }

  private static final Map<Class<?>, Object> ZEROES =
      Map.of(
          boolean.class,
          false,
          byte.class,
          (byte) 0,
          short.class,
          (short) 0,
          int.class,
          0,
          long.class,
          0L,
          float.class,
          0f,
          double.class,
          0d);

  private final @Nullable Statement statement;
  private final List<ResultColumn> columns;
  private final Rows rows;
  private final Runnable onClose;
  private final Map<String, Integer> exactLabels = new HashMap<>();
  private final Map<String, Integer> foldedLabels = new HashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private Position position = Position.BEFORE_FIRST;
  private @Nullable RuntimeException failure;
  private long rowNumber;
  private boolean wasNull;

  AccioResultSet(
      @Nullable Statement statement, List<ResultColumn> columns, Rows rows, Runnable onClose) {
    super(ResultSet.class);
    this.statement = statement;
    this.columns = columns;
    this.rows = rows;
    this.onClose = onClose;
    for (int i = 0; i < columns.size(); i++) {
      exactLabels.putIfAbsent(columns.get(i).name(), i + 1);
      foldedLabels.putIfAbsent(columns.get(i).name().toLowerCase(Locale.ROOT), i + 1);
    }
  }

  @Override
  boolean closed() {
    return closed.get();
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    if (arguments.length > 0 && method.getName().startsWith("get")) {
      return get(method.getReturnType(), arguments);
    }
    return switch (method.getName()) {
      case "getType" -> ResultSet.TYPE_FORWARD_ONLY;
      case "getConcurrency" -> ResultSet.CONCUR_READ_ONLY;
      case "getHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getFetchDirection" -> ResultSet.FETCH_FORWARD;
      case "getFetchSize" -> 0;
      case "rowDeleted", "rowInserted", "rowUpdated" -> false;
      case "getWarnings", "clearWarnings", "setFetchSize", "setFetchDirection" -> null;
      default -> super.otherwise(method, arguments);
    };
  }

  /** Every getter takes a position or a label, and perhaps a class, a calendar or a scale. */
  private @Nullable Object get(Class<?> returned, @Nullable Object[] arguments)
      throws SQLException {
    int number = arguments[0] instanceof Integer given ? given : findColumn("" + arguments[0]);
    int index = Failures.checkedIndex("column", number, columns.size());
    if (position != Position.ON_ROW) {
      throw new SQLException("The result set is not on a row. Call next() first.", "24000");
    }
    Object extra = arguments.length > 1 ? arguments[1] : null;
    Class<?> wanted = extra instanceof Class<?> type ? type : returned;
    Object value = wanted == String.class ? rows.text(index) : rows.value(index);
    wasNull = value == null;
    if (value == null || wanted == String.class) {
      return wasNull ? ZEROES.get(wanted) : value;
    }
    Object converted =
        new Cell(columns.get(index), value)
            .as(wanted, extra instanceof Calendar zone ? zone : null);
    return extra instanceof Integer scale && converted instanceof BigDecimal decimal
        ? decimal.setScale(scale, RoundingMode.HALF_UP)
        : converted;
  }

  public int findColumn(String label) {
    Integer number = exactLabels.get(label);
    if (number == null) {
      number = foldedLabels.get(label.toLowerCase(Locale.ROOT));
    }
    if (number == null) {
      throw new AccioException(
          ErrorCode.UNKNOWN_COLUMN,
          "The result has no column "
              + label
              + "."
              + Suggestions.didYouMean(label, exactLabels.keySet()));
    }
    return number;
  }

  public boolean next() {
    boolean found =
        position == Position.LOOKED_AHEAD || (position != Position.AFTER_LAST && advance());
    if (!found && failure != null) {
      throw failure;
    }
    position = found ? Position.ON_ROW : Position.AFTER_LAST;
    rowNumber += found ? 1 : 0;
    return found;
  }

  /** Keeps a failure, so that a caller who tries again does not see a short answer end well. */
  private boolean advance() {
    position = Position.AFTER_LAST;
    try {
      return rows.next();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  public boolean isBeforeFirst() {
    if (position == Position.BEFORE_FIRST && advance()) {
      position = Position.LOOKED_AHEAD;
    }
    return position == Position.LOOKED_AHEAD;
  }

  public boolean isFirst() {
    return getRow() == 1;
  }

  public boolean isAfterLast() {
    return position == Position.AFTER_LAST && rowNumber > 0;
  }

  public int getRow() {
    return position == Position.ON_ROW ? (int) Math.min(rowNumber, Integer.MAX_VALUE) : 0;
  }

  public boolean wasNull() {
    return wasNull;
  }

  public ResultSetMetaData getMetaData() {
    return new AccioResultSetMetaData(columns).api();
  }

  public @Nullable Statement getStatement() {
    return statement;
  }

  public boolean isClosed() {
    return closed();
  }

  public void close() {
    if (closed.compareAndSet(false, true)) {
      onClose.run();
    }
  }
}
