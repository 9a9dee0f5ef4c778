package io.accio.types;

/** The input and the casts of {@code oid}, an unsigned number of 32 bits. */
final class Oids {
  private static final long GREATEST = 0xffff_ffffL;

  private Oids() {}

  /** A negative number stands for the one with the same bits. */
  static long parse(SqlType type, String input) {
    if (!StringText.trim(input).matches("[+-]?\\d+")) {
      throw InputErrors.syntax(type.toString(), input);
    }
    long value = NumberText.parseInteger(Kind.BIGINT, input);
    if (value < Integer.MIN_VALUE || value > GREATEST) {
      throw InputErrors.outOfRange(
          "value " + InputErrors.quote(input) + " is out of range for type " + type);
    }
    return value & GREATEST;
  }

  /** Whether a cast takes an oid to this type of number. */
  static boolean convertsTo(SqlType type) {
    return type.kind() == Kind.INTEGER || type.kind() == Kind.BIGINT;
  }

  /** A cast between an oid and an integer, either way. */
  static String cast(Kind from, Kind to, String value) {
    long number = Long.parseLong(value);
    if (from == Kind.BIGINT && (number < 0 || number > GREATEST)) {
      throw InputErrors.outOfRange("OID out of range");
    }
    return Long.toString(to == Kind.INTEGER ? (int) number : number & GREATEST);
  }
}
