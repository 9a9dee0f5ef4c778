package io.accio.engine.allowlist;

import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Awkward values of one type in canonical form, the first of them NULL. */
public record Edges(SqlType type, List<String> values) {
  static final SqlType MOOD = SqlType.enumOf(List.of("sad", "it's {0}", "Happy", "1"));
  static final SqlType MONEY = SqlType.numeric(15, 2);

  /** A type of each kind, and one for each modifier that some template treats apart. */
  static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(Kind.values())
                  .filter(kind -> !kind.hasCodec() && kind != Kind.OPAQUE)
                  .filter(kind -> kind != Kind.ENUM && kind != Kind.ARRAY && kind != Kind.UNKNOWN)
                  .map(SqlType::of),
              Stream.of(
                  MONEY,
                  SqlType.numeric(3, 3),
                  SqlType.numeric(38, 0),
                  SqlType.numeric(38, 20),
                  SqlType.numeric(50, 2),
                  SqlType.varchar(3),
                  SqlType.character(3),
                  MOOD,
                  SqlType.arrayOf(SqlType.INTEGER),
                  SqlType.arrayOf(SqlType.NUMERIC),
                  SqlType.arrayOf(SqlType.TEXT)))
          .toList();

  /** The types that are held as text and known to a codec. Few functions treat them apart. */
  static final List<SqlType> CODED =
      Stream.concat(
              SqlType.RANGES.stream(),
              Stream.of(
                  SqlType.CITEXT,
                  SqlType.INET,
                  SqlType.CIDR,
                  SqlType.of(Kind.MACADDR),
                  SqlType.MONEY,
                  SqlType.of(Kind.TIMETZ),
                  SqlType.of(Kind.BIT),
                  SqlType.bits(Kind.BIT, 3),
                  SqlType.of(Kind.VARBIT),
                  SqlType.bits(Kind.VARBIT, 3),
                  SqlType.of(Kind.BYTE_CHAR)))
          .toList();

  static final List<SqlType> ALL = Stream.concat(TYPES.stream(), CODED.stream()).toList();

  /** For the server's tests. */
  public static Map<SqlType, List<String>> byType() {
    Map<SqlType, List<String>> values = new LinkedHashMap<>();
    ALL.forEach(type -> values.put(type, of(type).values()));
    return values;
  }

  static Edges of(SqlType type) {
    return of(type, inputs(type));
  }

  /** The inputs are separated by bars. */
  static Edges of(SqlType type, String inputs) {
    List<String> values = new ArrayList<>();
    values.add(null);
    Stream.of(inputs.split("\\|", -1))
        .map(input -> TextForm.canonical(type, input))
        .distinct()
        .forEach(values::add);
    return new Edges(type, values);
  }

  int size() {
    return values.size();
  }

  private static String inputs(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "t|f";
      case SMALLINT -> "0|1|-1|7|-7|200|32767|-32768";
      case INTEGER -> "0|1|-1|2|-7|33|16777217|2147483647|-2147483648";
      case BIGINT ->
          "0|1|-1|-7|4294967296|9007199254740993|9223372036854775807|-9223372036854775808";
      case NUMERIC -> numerics(type);
      case REAL ->
          "0|-0|1|-2.5|0.1|3.5|1234567|2147483648|3.4028235e38|1e-45|NaN|Infinity|-Infinity";
      case DOUBLE ->
          "0|-0|1|-2.5|0.1|0.25|3.5|-0.4|0.49999999999999994|32767.5|1e15|1e23|0.30000000000000004"
              + "|9223372036854775808|1.7976931348623157e308|5e-324|NaN|Infinity|-Infinity";
      case TEXT, CHAR ->
          "| |a|a |A|B|ab|a\t|é|ß😀x́yz|�|😀|it's \\ {0} ?|1| 12 |1.50|t|sad|2024-02-29|{NULL,1}";
      case ENUM -> String.join("|", type.labels());
      case BYTEA -> "\\x|\\x00|\\x61|\\x6100|\\x5c27|\\xff";
      case UUID ->
          "0".repeat(32) + "|7" + "f".repeat(31) + "|8" + "0".repeat(31) + "|" + "a0".repeat(16);
      case JSON, JSONB ->
          "null|true|1.0|1|-2.5|\"a\"|\"B\"|[]|[1, \"é\\n\", null]|[2]|{}"
              + "|{\"b\": 1, \"a\": {\"a\": [2]}, \"b\": null}";
      case DATE ->
          "1970-01-01|2024-02-29|1999-12-31|1582-10-10|0001-01-01|0044-03-15 BC|12345-06-07"
              + "|infinity|-infinity";
      case TIMESTAMP, TIMESTAMPTZ ->
          "1970-01-01|2024-02-29 23:59:59.999999|1969-12-31 23:59:59.5|2021-01-03 02:30"
              + "|0044-03-15 12:00:00.25 BC|12345-06-07 08:09|infinity|-infinity";
      case TIME -> "00:00|00:00:00.000001|12:34:56.5|23:59:59.999999|24:00";
      case INTERVAL ->
          "0|1 mon|30 days|720 hours|1 day -1 hour|23 hours|-1 mon 31 days|-0.000001 s|1 mon -1 us"
              + "|1 year 2 mons -3 days 04:05:06.5|-14 mons -25 hours";
      case CITEXT -> "|a|A|a |B|ab|aB|é|É|ß|İ|i|Σ|ς|_|1|it's \\ {0} ?|t|😀";
      case RANGE -> ranges(type.elementType());
      case INET ->
          "10.0.0.9|10.0.0.10|10.0.0.9/8|10.0.0.0/8|10.0.0.0/9|9.255.255.255|0.0.0.0/0|255.255.255.255"
              + "|::|::2|::1.2.3.4|::ffff:1.2.3.4/120|1:0:0:2:0:0:0:3|1:0:2::/33|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff";
      case CIDR -> "10|10.0.0.0/9|10.0.0.9|192.168.1|0.0.0.0/0|::/0|1:0:2::/48|::1";
      case MACADDR -> "08002b010203|08:00:2b:01:02:0A|ff-0-0-0-0-1";
      case MONEY ->
          "0|0.01|-0.05|9|10|1234.5|-1234567.89|92233720368547758.07|-92233720368547758.08";
      case TIMETZ -> "00:00+00|24:00+00|12:00+02|10:00+00|09:00:00.5-05:30|01:00+15:59:01";
      case BIT, VARBIT -> "|0|1|10|010|101|0110|" + "1".repeat(32) + "|" + "10".repeat(32);
      case OID -> "0|1|16384|2147483648|4294967295";
      case VECTOR -> "|1|1 2|2|10 1|1 2 3";
      case REG -> throw new IllegalArgumentException("each database has its own objects");
      case BYTE_CHAR -> "|a|A| |1|\\|é";
      case ARRAY -> arrays(type.elementType());
      case JSONPATH -> LibrarySamples.PATHS;
      case ROW -> throw new IllegalArgumentException("rows are tried in rows.sql");
      case COLLATED -> inputs(type.elementType());
      case OPAQUE, UNKNOWN -> throw new IllegalArgumentException("no column is of unknown type");
    };
  }

  private static String numerics(SqlType type) {
    if (type.precision() == 0) {
      return "0|0.00|1|1.0|-1|2.5|-0.05|10|100.10|0.3333333333333333|32767.5|9999.99|1e40|1e-45"
          + "|-123456789012345678901234567890.123456789012345678901234567890|NaN|Infinity|-Infinity";
    }
    int whole = type.precision() - type.scale();
    String greatest = "9".repeat(whole) + "." + "9".repeat(type.scale());
    String common = "0|0.5|-0.05|0.0123456789012345678901|" + greatest + "|-" + greatest;
    return whole < 5 ? common : common + "|1|-2.5|3|12345.675";
  }

  /** Each letter stands for a value, and they rise. */
  private static String ranges(SqlType bound) {
    String values =
        switch (bound.kind()) {
          case INTEGER, BIGINT -> "-1|2|3|10";
          case NUMERIC -> "-1.5|2|2.00|NaN";
          case DATE -> "0044-03-15 BC|2024-02-28|2024-02-29|infinity";
          default -> "-infinity|2024-02-28|2024-02-28 00:00:00.5|infinity";
        };
    String ranges = "empty|(,)|[A,B)|[A,B]|(A,C)|[B,B]|[B,C)|(B,D]|[C,D)|(,B)|[B,)|(C,)";
    return Pattern.compile("[A-D]")
        .matcher(ranges)
        .replaceAll(letter -> values.split("\\|", -1)[letter.group().charAt(0) - 'A']);
  }

  private static String arrays(SqlType element) {
    String common = "{}|{NULL}|{1}|{1,2}|{10}|{1,NULL}|{{1,2},{3,4}}|[0:1]={1,2}";
    return switch (element.kind()) {
      case TEXT -> common + "|{a,\"\",\"NULL\",\"x,\\\"y\"}|{B}";
      case NUMERIC -> common + "|{1.0}|{-0.5,NaN}";
      default -> common;
    };
  }
}
