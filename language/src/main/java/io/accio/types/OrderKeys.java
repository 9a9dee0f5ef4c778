package io.accio.types;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.HexFormat;

/**
 * ASCII texts that are equal, and sort, just as the values they stand for. No key is the start of
 * another of its type, so the keys of an array's elements can be strung together.
 */
public final class OrderKeys {
  /** Added to a decimal exponent, it always gives six digits. */
  private static final int EXPONENT_BIAS = 500_000;

  private OrderKeys() {}

  /** The key of a value in canonical form. */
  public static String of(SqlType type, String value) {
    return switch (type.kind()) {
      case BOOLEAN -> StringText.parseBoolean(value) ? "1" : "0";
      case SMALLINT, INTEGER, BIGINT, OID, NUMERIC, REAL, DOUBLE -> number(value);
      case TEXT, UUID, BYTEA, UNKNOWN -> text(value);
      case CHAR -> text(StringText.withoutPadding(value));
      case ENUM -> number(type.labels().indexOf(value));
      case DATE -> number(((LocalDate) TextForm.parse(type, value)).toEpochDay());
      case TIME -> number(((LocalTime) TextForm.parse(type, value)).toNanoOfDay());
      case TIMESTAMP, TIMESTAMPTZ -> instant(new DateTimeInput(type.kind(), value).timestamp(true));
      case INTERVAL -> number(new BigDecimal(IntervalInput.parse(value).span()));
      case ARRAY -> array(type.elementType(), ArrayText.parse(value));
      // A quirk that PostgreSQL keeps for its indexes' sake.
      case JSONB -> value.equals("[]") ? "0" : jsonb(Jsonb.parse(value));
      case JSON ->
          throw new AccioException(
              ErrorCode.UNKNOWN_FUNCTION, "could not identify a comparison function for type json");
      default -> Codec.of(type).orderKey(type, value);
    };
  }

  private static String number(String value) {
    return switch (value) {
      case "-Infinity" -> "1";
      case "Infinity" -> "5";
      case "NaN" -> "6";
      default -> number(new BigDecimal(value));
    };
  }

  static String number(long value) {
    return number(BigDecimal.valueOf(value));
  }

  private static String number(BigDecimal value) {
    if (value.signum() == 0) {
      return "3";
    }
    String digits = value.unscaledValue().abs().toString();
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    String magnitude = (EXPONENT_BIAS + digits.length() - value.scale()) + digits.substring(0, end);
    if (value.signum() > 0) {
      return "4" + magnitude + "!";
    }
    StringBuilder reversed = new StringBuilder("2");
    magnitude.chars().forEach(digit -> reversed.append((char) ('0' + '9' - digit)));
    return reversed.append('~').toString();
  }

  static String text(String value) {
    return HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "!";
  }

  private static String instant(LocalDateTime value) {
    return number(value.toEpochSecond(ZoneOffset.UTC))
        + number(value.get(ChronoField.NANO_OF_SECOND));
  }

  private static String array(SqlType elementType, ArrayText array) {
    StringBuilder key = new StringBuilder();
    for (String element : array.elements()) {
      key.append(element == null ? "2" : "1" + of(elementType, element));
    }
    key.append('0').append(array.lengths().size());
    array.lengths().forEach(length -> key.append(number(length)));
    array.lowerBounds().forEach(bound -> key.append(number(bound)));
    return key.toString();
  }

  private static String jsonb(Jsonb value) {
    StringBuilder key = new StringBuilder();
    if (value instanceof Jsonb.Text string) {
      key.append('2').append(text(string.value()));
    } else if (value instanceof Jsonb.Numeric numeric) {
      key.append('3').append(number(numeric.value()));
    } else if (value instanceof Jsonb.Truth truth) {
      key.append(truth.value() ? "41" : "40");
    } else if (value instanceof Jsonb.Items items) {
      key.append('5').append(number(items.values().size()));
      items.values().forEach(item -> key.append(jsonb(item)));
    } else if (value instanceof Jsonb.Fields fields) {
      key.append('6').append(number(fields.values().size()));
      fields.values().forEach((name, field) -> key.append(text(name)).append(jsonb(field)));
    } else {
      key.append('1');
    }
    return key.toString();
  }
}
