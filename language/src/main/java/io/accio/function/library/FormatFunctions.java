package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.BIGINT;
import static io.accio.function.TypePattern.DATE;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.INTERVAL;
import static io.accio.function.TypePattern.NUMERIC;
import static io.accio.function.TypePattern.REAL;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TIMESTAMP;
import static io.accio.function.TypePattern.TIMESTAMPTZ;
import static io.accio.function.library.FunctionDefinition.function;
import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.picture.DateReader;
import io.accio.function.picture.DateWriter;
import io.accio.function.picture.NumberPicture;
import io.accio.function.picture.NumberReader;
import io.accio.parse.Keywords;
import io.accio.types.Interval;
import io.accio.types.TextForm;
import io.accio.types.Zone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions that turn values into text by a format, and back. */
final class FormatFunctions {
  private static final int REAL_DIGITS = 6;
  private static final int DOUBLE_DIGITS = 15;
  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
  private static final BigDecimal NEXT_SIZE_UNIT = BigDecimal.valueOf(10_240);
  private static final Pattern SPECIFIER =
      Pattern.compile(
          "%(?:%|(?:(?<position>\\d{1,9})\\$)?(?<left>-*)(?<width>\\d{1,9})?(?<type>.?))");

  private FormatFunctions() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        function("concat", ANY).variadic().seeingNulls().gives(TEXT, in -> join(in.from(0), "")),
        function("concat_ws", TEXT, ANY)
            .variadic()
            .seeingNulls()
            .gives(TEXT, in -> in.textOrNull(0) == null ? null : join(in.from(1), in.text(0))),
        function("format", TEXT).gives(TEXT, FormatFunctions::format),
        function("format", TEXT, ANY).variadic().seeingNulls().gives(TEXT, FormatFunctions::format),
        function("quote_literal", TEXT).gives(TEXT, in -> literal(in.text(0))),
        function("quote_nullable", TEXT).seeingNulls().gives(TEXT, in -> literal(in.textOrNull(0))),
        function("quote_ident", TEXT).gives(TEXT, in -> identifier(in.text(0))),
        function("pg_size_pretty", BIGINT).gives(TEXT, in -> size(in.text(0))),
        function("pg_size_pretty", NUMERIC).gives(TEXT, in -> size(in.text(0))),
        function("to_hex", INTEGER).gives(TEXT, in -> Integer.toHexString(in.integer(0))),
        function("to_hex", BIGINT).gives(TEXT, in -> Long.toHexString(Long.parseLong(in.text(0)))),
        function("to_char", TIMESTAMP, TEXT).gives(TEXT, in -> timestamp(in, null)),
        function("to_char", TIMESTAMPTZ, TEXT).gives(TEXT, in -> timestamp(in, Zone.UTC)),
        function("to_char", INTERVAL, TEXT).gives(TEXT, FormatFunctions::interval),
        function("to_char", INTEGER, TEXT).gives(TEXT, FormatFunctions::exact),
        function("to_char", BIGINT, TEXT).gives(TEXT, FormatFunctions::exact),
        function("to_char", NUMERIC, TEXT).gives(TEXT, FormatFunctions::exact),
        function("to_char", REAL, TEXT)
            .gives(TEXT, in -> picture(in).write(Float.parseFloat(in.text(0)), REAL_DIGITS)),
        function("to_char", DOUBLE, TEXT)
            .gives(TEXT, in -> picture(in).write(in.real(0), DOUBLE_DIGITS)),
        function("to_number", TEXT, TEXT)
            .gives(
                NUMERIC,
                in -> in.text(1).isEmpty() ? null : NumberReader.read(in.text(0), in.text(1))),
        function("to_date", TEXT, TEXT).gives(DATE, in -> DateReader.date(in.text(0), in.text(1))),
        function("to_timestamp", TEXT, TEXT)
            .gives(TIMESTAMPTZ, in -> DateReader.timestamp(in.text(0), in.text(1), Zone.UTC)));
  }

  private static String join(List<@Nullable String> texts, String separator) {
    return texts.stream().filter(Objects::nonNull).collect(joining(separator));
  }

  private static @Nullable String format(CallArguments in) {
    if (in.textOrNull(0) == null) {
      return null;
    }
    StringBuilder out = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(in.text(0));
    int position = 0;
    while (specifier.find()) {
      specifier.appendReplacement(out, "");
      if (specifier.group("type") == null) {
        out.append('%');
        continue;
      }
      String chosen = specifier.group("position");
      position = chosen == null ? position + 1 : Integer.parseInt(chosen);
      FunctionErrors.require(
          position > 0 && position < in.size(), "too few arguments for format()");
      String text = converted(specifier.group("type"), in.textOrNull(position));
      int width = Integer.parseInt(Objects.requireNonNullElse(specifier.group("width"), "0"));
      boolean padOnLeft = specifier.group("left").isEmpty();
      out.append(Texts.pad(text, Math.max(width, Texts.length(text)), " ", padOnLeft));
      Texts.checkLength(width == 0 ? 0 : out.length());
    }
    return specifier.appendTail(out).toString();
  }

  private static String converted(String type, @Nullable String value) {
    return switch (type) {
      case "s" -> value == null ? "" : value;
      case "L" -> literal(value);
      case "I" -> identifier(value);
      case "*" ->
          throw FunctionErrors.unsupported("A width of * is not supported in format(). Use lpad.");
      default ->
          throw FunctionErrors.invalid(
              "unrecognized format() type specifier \"" + type + "\". For a single % write %%.");
    };
  }

  /** In the first unit of which there are fewer than 10240, once rounded. */
  private static String size(String bytes) {
    if (!TextForm.isFinite(bytes)) {
      return bytes + " PB";
    }
    BigDecimal exact = new BigDecimal(bytes);
    BigDecimal shown = exact;
    int unit = 0;
    while (unit + 1 < SIZE_UNITS.size() && shown.abs().compareTo(NEXT_SIZE_UNIT) >= 0) {
      shown = exact.divide(BigDecimal.valueOf(1024).pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return shown.toPlainString() + " " + SIZE_UNITS.get(unit);
  }

  private static String literal(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  private static String identifier(@Nullable String name) {
    if (name == null) {
      throw new AccioException(
          ErrorCode.NULL_ARGUMENT, "null values cannot be formatted as an SQL identifier");
    }
    return Keywords.isPlain(name) ? name : Keywords.quote(name);
  }

  static @Nullable String timestamp(CallArguments in, @Nullable Zone zone) {
    LocalDateTime value = in.timestamp(0);
    return Timestamps.isFinite(value) && !in.text(1).isEmpty()
        ? DateWriter.of(value, zone).write(in.text(1))
        : null;
  }

  private static @Nullable String interval(CallArguments in) {
    Interval value = in.interval(0);
    return in.text(1).isEmpty()
        ? null
        : DateWriter.ofInterval(value.months(), value.days(), value.micros()).write(in.text(1));
  }

  private static String exact(CallArguments in) {
    return picture(in).write(new BigDecimal(in.text(0)));
  }

  private static NumberPicture picture(CallArguments in) {
    if (!TextForm.isFinite(in.text(0))) {
      throw FunctionErrors.unsupported(
          "to_char is not supported for " + in.text(0) + ". Filter it out, or cast it to text.");
    }
    return NumberPicture.of(in.text(1));
  }
}
