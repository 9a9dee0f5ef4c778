package io.accio.types;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which types convert to which, and the type in which values of several types meet. */
public final class Coercion {
  private static final Set<Kind> INCOMPARABLE = Set.of(Kind.JSON, Kind.JSONPATH, Kind.OPAQUE);

  private Coercion() {}

  /**
   * The type of a CASE, UNION, VALUES or COALESCE over these types. An unknown among them takes the
   * modifiers away, as a quoted constant might not fit them, so leave bare NULLs out of the list.
   */
  public static Optional<SqlType> common(List<SqlType> types) {
    List<SqlType> known = types.stream().filter(type -> type.kind() != Kind.UNKNOWN).toList();
    if (known.isEmpty()) {
      return Optional.of(SqlType.TEXT);
    }
    SqlType chosen = known.get(0);
    for (SqlType type : known) {
      if (implicit(chosen, type) && !implicit(type, chosen)) {
        chosen = type;
      }
    }
    SqlType target = chosen;
    // A time converts to an interval, a "char" to text and text to a regclass, across categories.
    boolean mixesCategories =
        (target.kind() == Kind.INTERVAL && known.contains(SqlType.TIME))
            || (target.kind().isString() && known.contains(CatalogTypes.BYTE_CHAR))
            || (target.kind() == Kind.REG
                && known.stream().anyMatch(type -> type.kind().isString()));
    if (mixesCategories || !known.stream().allMatch(type -> implicit(type, target))) {
      return Optional.empty();
    }
    if (types.stream().allMatch(target::equals)) {
      return Optional.of(target);
    }
    if (target.kind() == Kind.NUMERIC
        && types.stream().allMatch(type -> type.scale() == target.scale())) {
      return commonFixed(types).or(() -> Optional.of(SqlType.NUMERIC));
    }
    return Optional.of(target.isVarchar() ? SqlType.VARCHAR : withoutModifiers(target));
  }

  /**
   * The type in which {@code =} and {@code <} compare two values. It is {@link #common} but where
   * PostgreSQL's choice of an operator differs: a char(n) meets text as text and a varchar as
   * bpchar, a real meets any other number as double precision, and a regclass is compared by oid.
   */
  public static Optional<SqlType> comparison(SqlType left, SqlType right) {
    if (left.kind() != right.kind() && left.kind().isString() && right.kind().isString()) {
      SqlType text = left.kind() == Kind.TEXT ? left : right;
      return Optional.of(text.isVarchar() ? SqlType.of(Kind.CHAR) : SqlType.TEXT);
    }
    if (left.kind() != right.kind()
        && implicit(left, SqlType.TEXT)
        && implicit(right, SqlType.TEXT)
        && (left.kind().hasCodec() || right.kind().hasCodec())) {
      return Optional.of(SqlType.TEXT);
    }
    if (left.kind() == Kind.REG || right.kind() == Kind.REG) {
      return Optional.of(SqlType.OID).filter(oid -> implicit(left, oid) && implicit(right, oid));
    }
    boolean mixedNumbers =
        left.kind() != right.kind() && left.kind().isNumber() && right.kind().isNumber();
    if (mixedNumbers && (left.kind().isFloat() || right.kind().isFloat())) {
      return Optional.of(SqlType.DOUBLE);
    }
    return common(List.of(left, right));
  }

  /** The fixed numeric that holds every value of these integers and fixed numerics, if one does. */
  public static Optional<SqlType> commonFixed(List<SqlType> types) {
    int whole = 0;
    int scale = 0;
    for (SqlType type : types) {
      SqlType numeric = castResult(type, SqlType.NUMERIC);
      if (!numeric.isFixedNumeric()) {
        return Optional.empty();
      }
      whole = Math.max(whole, numeric.precision() - numeric.scale());
      scale = Math.max(scale, numeric.scale());
    }
    return Optional.of(SqlType.numeric(whole + scale, scale)).filter(SqlType::isFixedNumeric);
  }

  /** Whether a value is converted without being asked to. Modifiers play no part. */
  public static boolean implicit(SqlType from, SqlType to) {
    Kind target = to.kind();
    if (hasCast(from, to, Codec.Context.IMPLICIT)) {
      return true;
    }
    return switch (from.kind()) {
      case UNKNOWN -> true;
      case SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE ->
          target.isNumber()
              ? from.kind().compareTo(target) <= 0
              : (target == Kind.BOOLEAN && from.equals(SqlType.FLAG))
                  || (from.kind().isInteger() && to.equals(SqlType.OID));
      case TEXT, CHAR -> target.isString();
      case ENUM -> target == Kind.ENUM && from.labels().equals(to.labels());
      case DATE -> target == Kind.DATE || isTimestamp(target);
      case TIMESTAMP -> isTimestamp(target);
      case TIME -> target == Kind.TIME || target == Kind.INTERVAL;
      case ARRAY -> target == Kind.ARRAY && implicit(from.elementType(), to.elementType());
      default -> withoutModifiers(from).equals(withoutModifiers(to));
    };
  }

  /** Whether CAST converts the one to the other. */
  public static boolean explicit(SqlType from, SqlType to) {
    Kind target = to.kind();
    if (implicit(from, to)
        || from.kind().isString()
        || target.isString()
        || hasCast(from, to, Codec.Context.EXPLICIT)) {
      return true;
    }
    return switch (from.kind()) {
      case BOOLEAN -> target == Kind.INTEGER;
      case INTEGER -> target.isNumber() || target == Kind.BOOLEAN;
      case SMALLINT, BIGINT, NUMERIC, REAL, DOUBLE -> target.isNumber();
      case TIMESTAMP, TIMESTAMPTZ ->
          isTimestamp(target) || target == Kind.DATE || target == Kind.TIME;
      case INTERVAL -> target == Kind.TIME;
      case OID -> from.equals(SqlType.OID) && Oids.convertsTo(to);
      case JSON -> target == Kind.JSONB;
      case JSONB -> target == Kind.JSON || target == Kind.BOOLEAN || target.isNumber();
      case ARRAY -> target == Kind.ARRAY && explicit(from.elementType(), to.elementType());
      default -> false;
    };
  }

  /** The type that a cast gives: {@code to}, except that what can stay a fixed numeric does. */
  public static SqlType castResult(SqlType from, SqlType to) {
    if (!to.equals(SqlType.NUMERIC)) {
      return to;
    }
    return switch (from.kind()) {
      case SMALLINT -> SqlType.numeric(5, 0);
      case INTEGER -> SqlType.numeric(10, 0);
      case BIGINT -> SqlType.numeric(19, 0);
      default -> from.isFixedNumeric() ? from : to;
    };
  }

  /** The narrowest fixed numeric that shows this value as it is, or else the free numeric. */
  public static SqlType numericOf(BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    long whole = value.signum() == 0 ? 0 : Math.max((long) value.precision() - value.scale(), 0);
    return whole + scale > SqlType.MAX_FIXED_DIGITS
        ? SqlType.NUMERIC
        : SqlType.numeric(Math.max((int) whole + scale, 1), scale);
  }

  /** Whether values of this type can be compared, sorted and grouped. */
  public static boolean comparable(SqlType type) {
    return !type.contains(part -> INCOMPARABLE.contains(part.kind()));
  }

  /** The type with no length, precision or scale. */
  public static SqlType withoutModifiers(SqlType type) {
    return switch (type.kind()) {
      case ENUM, OPAQUE, OID -> type;
      // The marks of the catalog's strings are no modifiers.
      case TEXT -> type.labels().isEmpty() || isVarchar(type) ? SqlType.TEXT : type.named("");
      case ARRAY -> SqlType.arrayOf(withoutModifiers(type.elementType()));
      case ROW ->
          SqlType.rowOf(
              type.labels(), type.fields().stream().map(Coercion::withoutModifiers).toList());
      default ->
          type.kind().hasCodec()
              ? new SqlType(
                  type.kind(), 0, 0, type.element(), type.labels(), type.name(), type.fields())
              : SqlType.of(type.kind());
    };
  }

  private static boolean hasCast(SqlType from, SqlType to, Codec.Context context) {
    Optional<Codec.Context> wanted = Optional.of(context);
    return (from.kind().hasCodec() && Codec.of(from).castContext(from, to).equals(wanted))
        || (to.kind().hasCodec() && Codec.of(to).castContext(from, to).equals(wanted));
  }

  private static boolean isVarchar(SqlType type) {
    return Collation.without(type).isVarchar();
  }

  private static boolean isTimestamp(Kind kind) {
    return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }
}
