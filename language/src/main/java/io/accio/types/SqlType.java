package io.accio.types;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The logical type of a value: what PostgreSQL would call it. {@link #stored} gives the physical
 * type in which it travels and is held.
 *
 * <p>A numeric is <em>fixed</em> when it has at most 38 digits and every value shows exactly {@code
 * scale} decimals. Any other numeric, such as a bare {@code numeric} column or a quotient, is
 * <em>free</em>: each value has its own scale, and is held as its text.
 *
 * @param precision the digits of a numeric or the length of a string; 0 when unbounded
 * @param element the type of an array's elements, or of a range's bounds
 * @param labels an enum's values in their order, the names of a row's fields, or the mark of {@link
 *     #VARCHAR}, {@link #NAME}, {@link #FLAG} and their like
 * @param name SQL for a type that its kind does not name, as its source spells it, or a string's
 *     {@link Collation}; otherwise empty
 * @param fields the types of a row's fields
 */
public record SqlType(
    Kind kind,
    int precision,
    int scale,
    @Nullable SqlType element,
    List<String> labels,
    String name,
    List<SqlType> fields)
    implements Serializable {
  public static final int MAX_FIXED_DIGITS = 38;

  /** The most digits that any numeric has before its point. */
  public static final int MAX_WHOLE_DIGITS = 131_072;

  /** The most digits that any numeric has after its point. */
  public static final int MAX_DECIMALS = 16_383;

  /** Each level of rows within rows doubles the quotes in the text of a value. */
  public static final int MAX_ROW_DEPTH = 6;

  public static final SqlType BOOLEAN = of(Kind.BOOLEAN);
  public static final SqlType SMALLINT = of(Kind.SMALLINT);
  public static final SqlType INTEGER = of(Kind.INTEGER);
  public static final SqlType BIGINT = of(Kind.BIGINT);
  public static final SqlType NUMERIC = of(Kind.NUMERIC);
  public static final SqlType REAL = of(Kind.REAL);
  public static final SqlType DOUBLE = of(Kind.DOUBLE);
  public static final SqlType TEXT = of(Kind.TEXT);
  public static final SqlType BYTEA = of(Kind.BYTEA);
  public static final SqlType UUID = of(Kind.UUID);
  public static final SqlType JSON = of(Kind.JSON);
  public static final SqlType JSONB = of(Kind.JSONB);
  public static final SqlType JSONPATH = of(Kind.JSONPATH);
  public static final SqlType DATE = of(Kind.DATE);
  public static final SqlType TIME = of(Kind.TIME);
  public static final SqlType TIMESTAMP = of(Kind.TIMESTAMP);
  public static final SqlType TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
  public static final SqlType INTERVAL = of(Kind.INTERVAL);
  public static final SqlType CITEXT = of(Kind.CITEXT);
  public static final SqlType INET = of(Kind.INET);
  public static final SqlType CIDR = of(Kind.CIDR);
  public static final SqlType MONEY = of(Kind.MONEY);
  public static final SqlType OID = of(Kind.OID);
  public static final SqlType UNKNOWN = of(Kind.UNKNOWN);

  /** The built-in types of range. */
  public static final List<SqlType> RANGES =
      List.of(
          range("int4range", INTEGER),
          range("int8range", BIGINT),
          range("numrange", NUMERIC),
          range("daterange", DATE),
          range("tsrange", TIMESTAMP),
          range("tstzrange", TIMESTAMPTZ));

  /** An opaque type of a source that cannot be asked about it. */
  public static final SqlType FOREIGN = of(Kind.OPAQUE);

  /** A varchar with no length. It is text, except that it meets a char(n) as a varchar(n) does. */
  public static final SqlType VARCHAR = markedText("varchar");

  /** The catalog's kind of string. It is text, except that a cast to it keeps only 63 bytes. */
  public static final SqlType NAME = markedText("name");

  /**
   * MariaDB's BOOLEAN: a smallint that also converts to a boolean, which is true unless it is 0.
   */
  public static final SqlType FLAG = new SqlType(Kind.SMALLINT, 0, 0, null, List.of("flag"));

  public SqlType {
    labels = List.copyOf(labels);
    // A store leaves these two out where they are empty.
    name = Objects.requireNonNullElse(name, "");
    fields = List.copyOf(Objects.requireNonNullElse(fields, List.of()));
  }

  public SqlType(
      Kind kind, int precision, int scale, @Nullable SqlType element, List<String> labels) {
    this(kind, precision, scale, element, labels, "", List.of());
  }

  /** The kind with no modifiers. */
  public static SqlType of(Kind kind) {
    return new SqlType(kind, 0, 0, null, List.of());
  }

  /** Text that clients are told is of the type with this name. */
  static SqlType markedText(String name) {
    return new SqlType(Kind.TEXT, 0, 0, null, List.of(name));
  }

  public static SqlType numeric(int precision, int scale) {
    return new SqlType(Kind.NUMERIC, precision, scale, null, List.of());
  }

  public static SqlType varchar(int length) {
    return new SqlType(Kind.TEXT, length, 0, null, List.of());
  }

  public static SqlType character(int length) {
    return new SqlType(Kind.CHAR, length, 0, null, List.of());
  }

  /** A {@code bit} or {@code varbit}. */
  public static SqlType bits(Kind kind, int length) {
    return new SqlType(kind, length, 0, null, List.of());
  }

  private static SqlType range(String name, SqlType bound) {
    return new SqlType(Kind.RANGE, 0, 0, bound, List.of(), name, List.of());
  }

  public static SqlType enumOf(List<String> labels) {
    return new SqlType(Kind.ENUM, 0, 0, null, labels);
  }

  /** A type that only a PostgreSQL source knows, by its name in that source's SQL. */
  public static SqlType opaque(String name) {
    return FOREIGN.named(name);
  }

  public static SqlType arrayOf(SqlType element) {
    boolean marked = element.equals(VARCHAR) || element.equals(FLAG);
    return new SqlType(Kind.ARRAY, 0, 0, marked ? of(element.kind) : element, List.of());
  }

  public static SqlType rowOf(List<String> names, List<SqlType> fields) {
    return new SqlType(Kind.ROW, 0, 0, null, names, "", fields);
  }

  /** A row whose fields are called {@code f1}, {@code f2} and so on. */
  public static SqlType rowOf(List<SqlType> fields) {
    return rowOf(IntStream.rangeClosed(1, fields.size()).mapToObj(i -> "f" + i).toList(), fields);
  }

  /** The row that a function with several columns gives. */
  public static SqlType recordOf(List<String> names, List<SqlType> fields) {
    return rowOf(names, fields).named(Kind.ROW.sqlName());
  }

  /** Whether it was made by {@link #recordOf}. */
  public boolean isRecord() {
    return kind == Kind.ROW && name.equals(Kind.ROW.sqlName());
  }

  /** Whether it is a row of a type that its source has a {@link #name} for. */
  public boolean isComposite() {
    return kind == Kind.ROW && !name.isEmpty() && !isRecord();
  }

  /** How many rows lie one within another in it. */
  public int rowDepth() {
    return kind == Kind.ROW
        ? 1 + fields.stream().mapToInt(SqlType::rowDepth).max().orElse(0)
        : element == null ? 0 : element.rowDepth();
  }

  /** Whether it passes the test, or the type of an element or field at any depth does. */
  public boolean contains(Predicate<SqlType> test) {
    return test.test(this)
        || (element != null && element.contains(test))
        || fields.stream().anyMatch(field -> field.contains(test));
  }

  /** The same type under the name that its source has for it. */
  public SqlType named(String sql) {
    return new SqlType(kind, precision, scale, element, labels, sql, fields);
  }

  /** The type of an array's elements, or of a range's bounds. */
  public SqlType elementType() {
    return Objects.requireNonNull(element, "not an array");
  }

  public boolean isVarchar() {
    return kind == Kind.TEXT && (precision > 0 || equals(VARCHAR));
  }

  /** The type of an array's elements, or else this one. */
  public SqlType scalar() {
    return kind == Kind.ARRAY ? elementType() : this;
  }

  public boolean isFixedNumeric() {
    return kind == Kind.NUMERIC
        && precision > 0
        && precision <= MAX_FIXED_DIGITS
        && scale >= 0
        && scale <= precision;
  }

  /** Whether values that are equal are also shown alike, as 1.0 and 1.00, or 0 and -0, are not. */
  public boolean hasOneSpelling() {
    return switch (kind) {
      case NUMERIC, CHAR -> precision > 0;
      case REAL, DOUBLE, INTERVAL, JSON, JSONB -> false;
      case OPAQUE -> OpaqueTypes.isEqualAsText(this);
      case ARRAY -> elementType().hasOneSpelling();
      default -> !kind.hasCodec() || Codec.of(this).hasOneSpelling(this);
    };
  }

  public boolean isFreeNumeric() {
    return kind == Kind.NUMERIC && !isFixedNumeric();
  }

  /**
   * The type in which a pushdown delivers this one and the local engine holds it: a timestamp in
   * UTC for a timestamptz, and PostgreSQL's text form for whatever has no exact columnar type.
   */
  public SqlType stored() {
    return switch (kind) {
      case TEXT, CHAR, ENUM, UUID, JSON, JSONB, ARRAY, OPAQUE, UNKNOWN -> TEXT;
      case NUMERIC -> isFixedNumeric() ? this : TEXT;
      case TIMESTAMPTZ -> TIMESTAMP;
      case SMALLINT -> SMALLINT;
      case OID -> BIGINT;
      default -> kind.hasCodec() ? TEXT : this;
    };
  }

  /** The name as PostgreSQL spells it in a cast. */
  @Override
  public String toString() {
    return switch (kind) {
      case NUMERIC -> precision == 0 ? "numeric" : "numeric(" + precision + "," + scale + ")";
      case TEXT -> precision == 0 ? "text" : "varchar(" + precision + ")";
      case CHAR -> precision == 0 ? "bpchar" : "char(" + precision + ")";
      case ARRAY -> elementType() + "[]";
      // Without its quotes, a bit of no length would have one of 1.
      case BIT -> precision == 0 ? "\"bit\"" : "bit(" + precision + ")";
      case VARBIT -> precision == 0 ? "varbit" : "varbit(" + precision + ")";
      case ENUM, UNKNOWN -> kind.sqlName();
      case COLLATED -> elementType().toString();
      case ROW ->
          IntStream.range(0, fields.size())
              .mapToObj(i -> labels.get(i) + " " + fields.get(i))
              .collect(Collectors.joining(", ", "record(", ")"));
      default -> name.isEmpty() ? kind.sqlName() : name;
    };
  }
}
