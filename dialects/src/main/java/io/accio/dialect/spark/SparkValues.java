package io.accio.dialect.spark;

import io.accio.dialect.Templates;
import io.accio.function.Builtin;
import io.accio.function.resolve.Builtins;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import io.accio.types.TypeCode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Values in Spark's SQL: constants, and the way to canonical text and back. Besides what is stored
 * as text, times and intervals are held as text: Spark's have no 24:00 and cannot mix units.
 */
final class SparkValues {
  /** What Spark's parser would interpret, and what could be mistaken for a call of a builtin. */
  private static final Pattern SPECIAL =
      Pattern.compile("['\\\\\\p{Cntrl}]|(?<=\\$)\\{|(?<=accio)_");

  private SparkValues() {}

  static boolean isText(SqlType type) {
    Kind kind = type.stored().kind();
    return kind == Kind.TEXT || kind == Kind.TIME || kind == Kind.INTERVAL;
  }

  static String typeName(SqlType type) {
    return isText(type)
        ? "STRING"
        : switch (type.stored().kind()) {
          case NUMERIC -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
          case INTEGER -> "INT";
          case BYTEA -> "BINARY";
          case REAL -> "FLOAT";
          case TIMESTAMP -> "TIMESTAMP_NTZ";
          default -> type.stored().kind().name();
        };
  }

  static String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + typeName(type) + ")";
  }

  static String constant(SqlType type, @Nullable String text) {
    if (text == null) {
      return cast("NULL", type);
    } else if (isText(type)) {
      return quote(text);
    }
    return switch (type.stored().kind()) {
      case BOOLEAN -> TextForm.parse(type, text).equals(true) ? "TRUE" : "FALSE";
      case SMALLINT -> text + "S";
      case INTEGER -> text;
      case BIGINT -> text + "L";
      case NUMERIC -> text + "BD";
      case BYTEA -> "X'" + text.substring(2) + "'";
      case DATE, TIMESTAMP -> SparkDates.constant(type, text);
      default -> cast(quote(text), type);
    };
  }

  /** A text constant as a piece of a template. */
  static String literal(String text) {
    return Templates.escape(quote(text));
  }

  /** A type as the argument by which a template tells it to a builtin. */
  static String code(SqlType type) {
    return literal(TypeCode.of(type));
  }

  /** A template for the canonical text of a template's value. */
  static String toText(SqlType type, String value) {
    if (isText(type)) {
      return value;
    }
    String text = cast(value, SqlType.TEXT);
    return switch (type.stored().kind()) {
      case BOOLEAN -> "left(" + text + ", 1)";
      case REAL, DOUBLE -> builtin(Builtins.CAST, text, code(SqlType.TEXT), code(type));
      case BYTEA -> "concat(" + literal("\\x") + ", lower(hex(" + value + ")))";
      case DATE, TIMESTAMP -> SparkDates.toText(type, value);
      default -> text;
    };
  }

  /** A template for the value whose canonical text a template gives. */
  static String fromText(SqlType type, String text) {
    return isText(type)
        ? text
        : switch (type.stored().kind()) {
          case BYTEA -> "unhex(substr(" + text + ", 3))";
          case DATE, TIMESTAMP -> SparkDates.fromText(type, text);
          default -> cast(text, type);
        };
  }

  /** A template that applies a builtin to templates for texts. */
  static String builtin(Builtin builtin, String... texts) {
    return SparkTarget.BUILTIN
        + ("(array(" + String.join(", ", texts) + ")")
        + endOfCall(builtin.name());
  }

  static String endOfCall(String builtin) {
    return ", '" + builtin + "')";
  }

  /**
   * A template that computes a value once and gives it a name. Ours start with an underscore, so
   * that they hide no table's alias.
   */
  static String let(String name, String value, String body) {
    return "element_at(transform(array(" + value + "), " + name + " -> " + body + "), 1)";
  }

  static String error(String message) {
    return "raise_error(" + literal(message) + ")";
  }

  private static String quote(String text) {
    return "'" + SPECIAL.matcher(text).replaceAll(found -> escaped(found.group().charAt(0))) + "'";
  }

  private static String escaped(char special) {
    return Matcher.quoteReplacement(
        special == '\'' || special == '\\'
            ? "\\" + special
            : String.format(Locale.ROOT, "\\u%04X", (int) special));
  }
}
