package io.accio.function;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The functions that are called for what they do. A plan may compute an expression early, twice or
 * not at all, so these are never in one: the session calls them for each row of its query's answer.
 */
public enum EffectFunction {
  PG_CANCEL_BACKEND(SqlType.BOOLEAN, SqlType.INTEGER),
  PG_TERMINATE_BACKEND(SqlType.BOOLEAN, SqlType.INTEGER),
  PG_RELOAD_CONF(SqlType.BOOLEAN),
  SET_CONFIG(SqlType.TEXT, SqlType.TEXT, SqlType.TEXT, SqlType.BOOLEAN);

  private static final ImmutableMap<String, EffectFunction> BY_NAME =
      Maps.uniqueIndex(Arrays.asList(values()), EffectFunction::toString);

  @SuppressWarnings("ImmutableEnumChecker") // A type never changes.
  private final SqlType result;

  @SuppressWarnings("ImmutableEnumChecker")
  private final ImmutableList<SqlType> parameters;

  EffectFunction(SqlType result, SqlType... parameters) {
    this.result = result;
    this.parameters = ImmutableList.copyOf(parameters);
  }

  public static Optional<EffectFunction> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public SqlType result() {
    return result;
  }

  public List<SqlType> parameters() {
    return parameters;
  }

  /** The refusal of a call in any other place than the one where it can be run. */
  public AccioException misplaced() {
    return new AccioException(
            ErrorCode.UNSUPPORTED,
            this + " is supported only as a whole column of a SELECT that a session runs.")
        .withHint("It cannot be explained, sorted by, or put in an expression, sub-query or view.");
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
