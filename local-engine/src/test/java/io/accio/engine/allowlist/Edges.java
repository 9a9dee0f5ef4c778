package io.accio.engine.allowlist;

import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Awkward values of one type in canonical form, the first of them NULL. */
record Edges(SqlType type, List<String> values) {
  static final SqlType MOOD = SqlType.enumOf(List.of("sad", "it's {0}", "Happy", "1"));
  static final SqlType MONEY = SqlType.numeric(15, 2);

  /** A type of each kind, and one for each modifier that some template treats apart. */
  static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(Kind.values())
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
      case ARRAY -> arrays(type.elementType());
      case UNKNOWN -> throw new IllegalArgumentException("no column is of unknown type");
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

  private static String arrays(SqlType element) {
    String common = "{}|{NULL}|{1}|{1,2}|{10}|{1,NULL}|{{1,2},{3,4}}|[0:1]={1,2}";
    return switch (element.kind()) {
      case TEXT -> common + "|{a,\"\",\"NULL\",\"x,\\\"y\"}|{B}";
      case NUMERIC -> common + "|{1.0}|{-0.5,NaN}";
      default -> common;
    };
  }
}
