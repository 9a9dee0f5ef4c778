package io.accio.function;

import io.accio.types.CatalogTypes;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types that a parameter of an overload, or an entry of an allow-list, stands for. */
public enum TypePattern {
  BOOLEAN(SqlType.BOOLEAN),
  SMALLINT(SqlType.SMALLINT),
  INTEGER(SqlType.INTEGER),
  BIGINT(SqlType.BIGINT),
  /** Fixed or free. An argument keeps its precision and scale. */
  NUMERIC(SqlType.NUMERIC),
  REAL(SqlType.REAL),
  DOUBLE(SqlType.DOUBLE),
  TEXT(SqlType.TEXT),
  CHAR(SqlType.of(Kind.CHAR)),
  BYTEA(SqlType.BYTEA),
  UUID(SqlType.UUID),
  JSON(SqlType.JSON),
  JSONB(SqlType.JSONB),
  JSONPATH(SqlType.JSONPATH),
  DATE(SqlType.DATE),
  TIMESTAMP(SqlType.TIMESTAMP),
  TIMESTAMPTZ(SqlType.TIMESTAMPTZ),
  TIME(SqlType.TIME),
  INTERVAL(SqlType.INTERVAL),
  INET(SqlType.INET),
  CIDR(SqlType.CIDR),
  MONEY(SqlType.MONEY),
  TIMETZ(SqlType.of(Kind.TIMETZ)),
  BIT(SqlType.of(Kind.BIT)),
  VARBIT(SqlType.of(Kind.VARBIT)),
  OID(SqlType.OID),
  OIDVECTOR(CatalogTypes.OIDVECTOR),
  INTEGER_ARRAY(SqlType.arrayOf(SqlType.INTEGER)),
  TEXT_ARRAY(SqlType.arrayOf(SqlType.TEXT)),

  /** Any type, each argument its own; an unknown becomes text. */
  ANY(type -> true),
  /** As {@link #ANY}, but not an array. */
  NON_ARRAY(type -> type.kind() != Kind.ARRAY),
  /** Any type; all such arguments, and the elements of {@link #ARRAY}s, meet in a common type. */
  ELEMENT(type -> true),
  ARRAY(type -> type.kind() == Kind.ARRAY),
  ROW(type -> type.kind() == Kind.ROW),
  /** Any range; all such arguments are of one type. */
  RANGE(type -> type.kind() == Kind.RANGE),
  /** The type of the bounds of the call's {@link #RANGE}. */
  BOUND(
      type -> SqlType.RANGES.stream().anyMatch(range -> range.elementType().kind() == type.kind())),

  // The rest are for allow-lists, and convert no argument.
  ENUM(type -> type.kind() == Kind.ENUM),
  CITEXT(type -> type.kind() == Kind.CITEXT),
  INTEGRAL(type -> type.kind().isInteger()),
  FLOAT(type -> type.kind().isFloat()),
  FIXED(SqlType::isFixedNumeric),
  FREE(SqlType::isFreeNumeric),
  /** An integer or a fixed numeric. */
  EXACT(type -> type.kind().isInteger() || type.isFixedNumeric()),
  NUMBER(type -> type.kind().isNumber()),
  STRING(type -> type.kind().isString());

  @SuppressWarnings("ImmutableEnumChecker") // A record of immutable parts.
  private final @Nullable SqlType type;

  @SuppressWarnings("ImmutableEnumChecker") // A lambda that captures nothing mutable.
  private final Predicate<SqlType> test;

  TypePattern(SqlType type) {
    this.type = type;
    this.test = other -> sameKind(type, other);
  }

  TypePattern(Predicate<SqlType> test) {
    this.type = null;
    this.test = test;
  }

  public boolean matches(SqlType other) {
    return test.test(other);
  }

  /** The one type that it names, if it names just one. */
  public Optional<SqlType> type() {
    return Optional.ofNullable(type);
  }

  /** Whether the call's arguments match these; when variadic, the last may repeat. */
  public static boolean matchAll(List<TypePattern> patterns, boolean variadic, Call call) {
    int count = call.arguments().size();
    return (variadic ? count >= patterns.size() : count == patterns.size())
        && IntStream.range(0, count)
            .allMatch(i -> patterns.get(Math.min(i, patterns.size() - 1)).matches(call.type(i)));
  }

  private static boolean sameKind(SqlType left, SqlType right) {
    // An xid is no oid, and an int2vector no oidvector.
    boolean byName = left.kind() == Kind.OID || left.kind() == Kind.VECTOR;
    return left.kind() == right.kind()
        && (!byName || left.equals(right))
        && (left.kind() != Kind.ARRAY || sameKind(left.elementType(), right.elementType()));
  }
}
