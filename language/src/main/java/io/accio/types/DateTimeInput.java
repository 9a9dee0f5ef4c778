package io.accio.types;

import static io.accio.types.Interval.MICROS_PER_DAY;
import static io.accio.types.Interval.MICROS_PER_SECOND;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times as PostgreSQL does with {@code DateStyle = 'ISO, MDY'}. It knows the forms
 * that are a date, a time and a zone in that order, and rejects the rest.
 */
final class DateTimeInput {
  private static final String WEEKDAY =
      "(?:(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?[\\s,]+)?";
  private static final String FIELD = "(\\d{1,9}+|[a-z]{3,9}+)";
  private static final String DATE =
      "(?:"
          + FIELD
          + "([-/.]|[\\s,]++)"
          + FIELD
          + "([-/.]|[\\s,]++)"
          + FIELD
          + "|(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?!\\d))";
  private static final String TIME =
      "(?<clock>\\d{1,9}:\\d{1,9}(?::\\d{1,9}(?:\\.\\d*)?)?|\\d{6}(?:\\.\\d+)?|\\d{4})(?!\\d)"
          + "(?:\\s*(?<half>am|pm)(?![^\\s+]))?";
  private static final String ZONE =
      "(?:\\s*(?!(?:bc|ad)$)(?<zone>[+-]\\s*\\d[\\d:]*+|[a-z][a-z0-9_/+-]*+))?";
  private static final String ERA = "(?:\\s*(?<era>bc|ad))?";
  private static final Pattern DATE_FIRST =
      Pattern.compile(WEEKDAY + DATE + "(?:(?:[\\s,]+|t)" + TIME + ")?" + ZONE + ERA);
  private static final Pattern TIME_ALONE = Pattern.compile(TIME + ZONE + ERA);
  private static final Set<String> RELATIVE = Set.of("now", "today", "tomorrow", "yesterday");

  private final String type;
  private final String input;
  private final String text;

  DateTimeInput(Kind kind, String input) {
    this.type = kind == Kind.TIMESTAMPTZ ? "timestamp with time zone" : kind.sqlName();
    this.input = input;
    this.text = StringText.folded(input);
  }

  LocalDate date() {
    LocalDateTime named = named();
    if (named != null) {
      return named.toLocalDate();
    }
    Matcher parts = match(DATE_FIRST);
    checkTimeAndZone(parts);
    return DateTimeText.checked(day(parts));
  }

  LocalTime time() {
    if (text.equals("allballs")) {
      return LocalTime.MIDNIGHT;
    }
    Matcher parts = TIME_ALONE.matcher(text);
    if (!parts.matches()) {
      parts = match(DATE_FIRST);
      DateTimeText.checked(day(parts));
    }
    if (parts.group("clock") == null) {
      throw InputErrors.syntax(type, input);
    }
    return DateTimeText.time(checkTimeAndZone(parts));
  }

  /** A zone whose offset changes needs a date beside it. */
  OffsetTime timeWithOffset(Zone session) {
    LocalTime time = time();
    if (text.equals("allballs")) {
      return time.atOffset(ZoneOffset.UTC);
    }
    Matcher alone = TIME_ALONE.matcher(text);
    boolean dated = !alone.matches();
    Matcher parts = dated ? match(DATE_FIRST) : alone;
    boolean own = parts.group("zone") != null;
    Zone zone = own ? new Zone(input, input, zone(parts).getRules()) : session;
    if (!dated && !zone.isFixed()) {
      // PostgreSQL takes today's offset, which no plan or view could keep.
      throw own
          ? InputErrors.syntax(type, input)
          : new AccioException(
                  ErrorCode.UNSUPPORTED,
                  "A timetz with no offset is not supported in the time zone " + session + ".")
              .withHint("Give its offset, as in '12:00+02'.");
    }
    LocalDateTime local = (dated ? day(parts) : LocalDate.EPOCH).atTime(time);
    return time.atOffset(
        ZoneOffset.ofTotalSeconds((int) ChronoUnit.SECONDS.between(zone.toUtc(local), local)));
  }

  /** With {@code toUtc} the zone in the text counts; without, it is only checked. */
  LocalDateTime timestamp(boolean toUtc) {
    LocalDateTime named = named();
    if (named != null) {
      return named;
    }
    Matcher parts = match(DATE_FIRST);
    LocalDateTime local = day(parts).atStartOfDay().plusNanos(micros(parts) * 1000);
    ZoneId zone = zone(parts);
    return DateTimeText.checked(
        toUtc
            ? DateTimeText.toUtc(local.atZone(zone).withLaterOffsetAtOverlap().toOffsetDateTime())
            : local);
  }

  /** A timestamptz in UTC, which is taken to be in this zone unless its text names one. */
  LocalDateTime instant(Zone session) {
    return named() == null && match(DATE_FIRST).group("zone") == null
        ? DateTimeText.checked(session.toUtc(timestamp(false)))
        : timestamp(true);
  }

  private @Nullable LocalDateTime named() {
    return switch (text) {
      case "infinity" -> LocalDateTime.MAX;
      case "-infinity" -> LocalDateTime.MIN;
      case "epoch" -> LocalDate.EPOCH.atStartOfDay();
      default -> null;
    };
  }

  private Matcher match(Pattern pattern) {
    if (RELATIVE.contains(text)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED, "'" + text + "' is not supported as a " + type + ".")
          .withHint("Use now() or current_date.");
    }
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw InputErrors.syntax(type, input);
    }
    return parts;
  }

  private long checkTimeAndZone(Matcher parts) {
    zone(parts);
    return micros(parts);
  }

  private LocalDate day(Matcher parts) {
    boolean beforeChrist = "bc".equals(parts.group("era"));
    if (parts.group(1) == null) {
      return day(parts.group(6), Integer.parseInt(parts.group(7)), parts.group(8), beforeChrist);
    }
    String separators = (parts.group(2) + parts.group(4)).replaceAll("[\\s,]+", " ");
    if (separators.chars().distinct().count() > 1) {
      throw InputErrors.syntax(type, input);
    }
    List<String> fields = new ArrayList<>(List.of(parts.group(1), parts.group(3), parts.group(5)));
    List<String> words = fields.stream().filter(field -> field.charAt(0) > '9').toList();
    if (words.size() > 1) {
      throw InputErrors.syntax(type, input);
    }
    int month;
    if (words.isEmpty()) {
      month = Integer.parseInt(fields.remove(fields.get(0).length() > 2 ? 1 : 0));
    } else {
      fields.remove(words.get(0));
      month = month(words.get(0));
    }
    int year = fields.get(0).length() > 2 ? 0 : 1;
    return day(fields.get(year), month, fields.get(1 - year), beforeChrist);
  }

  private LocalDate day(String yearDigits, int month, String dayDigits, boolean beforeChrist) {
    int year = Integer.parseInt(yearDigits);
    if (yearDigits.length() <= 2 && !beforeChrist) {
      year += year < 70 ? 2000 : 1900;
    }
    if (year == 0) {
      throw fieldOutOfRange();
    }
    try {
      return LocalDate.of(beforeChrist ? 1 - year : year, month, Integer.parseInt(dayDigits));
    } catch (DateTimeException noSuchDay) {
      throw fieldOutOfRange();
    }
  }

  private int month(String word) {
    for (Month month : Month.values()) {
      String name = month.name().toLowerCase(Locale.ROOT);
      if (name.equals(word)
          || (name.startsWith(word) && (word.length() == 3 || word.equals("sept")))) {
        return month.getValue();
      }
    }
    throw InputErrors.syntax(type, input);
  }

  private long micros(Matcher parts) {
    String clock = parts.group("clock");
    if (clock == null) {
      return 0;
    }
    int point = clock.indexOf('.');
    String whole = point < 0 ? clock : clock.substring(0, point);
    String[] fields = whole.split(whole.contains(":") ? ":" : "(?<=\\G..)(?=.)", -1);
    long hour = Long.parseLong(fields[0]);
    long minute = Long.parseLong(fields[1]);
    long second = fields.length > 2 ? Long.parseLong(fields[2]) : 0;
    double fraction = point < 0 ? 0 : Double.parseDouble("0" + clock.substring(point));
    String half = parts.group("half");
    if (half != null && hour > 12) {
      throw fieldOutOfRange();
    }
    if (half != null) {
      hour = hour % 12 + (half.equals("pm") ? 12 : 0);
    }
    long micros =
        ((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND
            + (long) Math.rint(fraction * MICROS_PER_SECOND);
    if (minute > 59 || second > 60 || micros > MICROS_PER_DAY) {
      throw fieldOutOfRange();
    }
    return micros;
  }

  private ZoneId zone(Matcher parts) {
    String zone = parts.group("zone");
    if (zone == null) {
      return ZoneOffset.UTC;
    }
    if (zone.charAt(0) == '+' || zone.charAt(0) == '-') {
      return TimeZones.offset(zone)
          .orElseThrow(
              () ->
                  InputErrors.invalid(
                      ErrorCode.INVALID_ZONE_OFFSET, "time zone displacement out of range", input));
    }
    return TimeZones.named(zone).orElseThrow(() -> InputErrors.syntax(type, input));
  }

  private AccioException fieldOutOfRange() {
    return new AccioException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        "date/time field value out of range: " + InputErrors.quote(input));
  }
}
