package io.accio.jdbc.internal;

import com.google.common.base.Suppliers;
import io.accio.config.AccioException;
import io.accio.types.SqlType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement with {@code ?} parameters. It keeps nothing but the text and the values, so it cannot
 * go stale when a table changes. Plans are kept by the engine.
 */
final class AccioPreparedStatement extends AccioStatement {
  private static final Set<String> VALUE_SETTERS =
      Set.of(
          "setBoolean",
          "setByte",
          "setShort",
          "setInt",
          "setLong",
          "setFloat",
          "setDouble",
          "setBigDecimal",
          "setString",
          "setNString",
          "setBytes",
          "setDate",
          "setTime",
          "setTimestamp",
          "setArray",
          "setBinaryStream",
          "setCharacterStream",
          "setNCharacterStream",
          "setBlob",
          "setClob",
          "setNClob");

  private final String sql;
  private final SortedMap<Integer, Parameter> parameters = new TreeMap<>();

  AccioPreparedStatement(AccioConnection connection, String sql) {
    super(PreparedStatement.class, connection);
    this.sql = sql;
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    if (arguments.length < 2 || !(arguments[0] instanceof Integer number)) {
      return super.otherwise(method, arguments);
    }
    if (number < 1) {
      throw Failures.badArgument("There is no parameter " + number + ". They count from 1.");
    }
    parameters.put(
        number,
        switch (method.getName()) {
          case "setNull" -> new Parameter(null);
          case "setObject" -> converted(arguments);
          default -> plain(method, arguments);
        });
    return null;
  }

  /** After the value there may be a calendar, or how much of a stream to read. */
  private static Parameter plain(Method method, @Nullable Object[] arguments) throws SQLException {
    if (!VALUE_SETTERS.contains(method.getName())) {
      throw Failures.unsupported("PreparedStatement." + method.getName());
    }
    Object extra = arguments.length > 2 ? arguments[2] : null;
    Parameter parameter = Parameter.of(arguments[1], extra instanceof Calendar zone ? zone : null);
    return extra instanceof Number length ? parameter.first(length.longValue()) : parameter;
  }

  /** After the value there may be a target type, and then a scale. */
  private static Parameter converted(@Nullable Object[] arguments) throws SQLException {
    Parameter parameter = Parameter.of(arguments[1], null);
    Object target = arguments.length > 2 ? arguments[2] : null;
    if ((target instanceof SQLType type ? type.getVendorTypeNumber() : target)
        instanceof Integer code) {
      parameter = parameter.as(code);
    }
    return arguments.length > 3
            && arguments[3] instanceof Integer scale
            && parameter.value() instanceof BigDecimal decimal
        ? new Parameter(decimal.setScale(scale, RoundingMode.HALF_UP))
        : parameter;
  }

  public void clearParameters() {
    parameters.clear();
  }

  @Override
  @Nullable Object call(String method, @Nullable Object[] arguments) throws SQLException {
    if (arguments.length > 0) {
      throw Failures.wrongState("A prepared statement runs only its own SQL.");
    }
    List<@Nullable Object> values = values();
    Object answer = run(method, sql, values);
    if (getResultSet() == null || method.equals("addBatch")) {
      return answer;
    }
    // The run may have found that a timestamp's column has gained or lost its time zone.
    List<@Nullable Object> now = values();
    return now.equals(values) ? answer : run(method, sql, now);
  }

  private List<@Nullable Object> values() throws SQLException {
    Supplier<List<SqlType>> places = Suppliers.memoize(this::typesOfPlaces);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      int index = i;
      Parameter parameter = parameters.get(index + 1);
      if (parameter == null) {
        throw new SQLException("Parameter " + (index + 1) + " has no value.", "07001");
      }
      values.add(
          parameter.resolve(
              () -> index < places.get().size() ? places.get().get(index) : SqlType.UNKNOWN));
    }
    return values;
  }

  /** Empty if only the values can settle the types. Running the query reports any other fault. */
  private List<SqlType> typesOfPlaces() {
    try {
      return connection().session().describe(sql).parameters();
    } catch (AccioException e) {
      return switch (e.code()) {
        case TYPE_MISMATCH, UNKNOWN_FUNCTION, AMBIGUOUS_NAME -> List.of();
        default -> throw e;
      };
    }
  }

  public @Nullable ResultSetMetaData getMetaData() {
    List<ResultColumn> columns = ResultColumn.of(connection().session().describe(sql).columns());
    return columns.isEmpty() ? null : new AccioResultSetMetaData(columns).api();
  }

  public ParameterMetaData getParameterMetaData() {
    return new AccioParameterMetaData(connection().session().describe(sql).parameters()).api();
  }
}
