package io.accio.workload;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When two values, given as text, count as the same. */
record ValueMatch(double tolerance, boolean rounding, boolean ignorePadding) {
  static final ValueMatch EXACT = new ValueMatch(0, false, false);

  // No database prints a number with a leading zero, so 007 is text.
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,3})?");

  /** A form in which rows are equal if they match with no rounding and no tolerance. */
  List<@Nullable Object> canonical(List<@Nullable String> row) {
    List<@Nullable Object> canonical = new ArrayList<>(row.size());
    for (String text : row) {
      Object value = parse(text);
      canonical.add(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }
    return canonical;
  }

  boolean match(List<@Nullable String> left, List<@Nullable String> right) {
    return left.size() == right.size()
        && IntStream.range(0, left.size())
            .allMatch(column -> matchValues(parse(left.get(column)), parse(right.get(column))));
  }

  private boolean matchValues(@Nullable Object left, @Nullable Object right) {
    if (!(left instanceof BigDecimal first && right instanceof BigDecimal second)) {
      return Objects.equals(left, right);
    }
    BigDecimal allowed = first.abs().max(second.abs()).multiply(BigDecimal.valueOf(tolerance));
    if (rounding) {
      int places = Math.min(first.scale(), second.scale());
      allowed = allowed.max(BigDecimal.valueOf(5, places + 1));
    }
    return first.subtract(second).abs().compareTo(allowed) <= 0;
  }

  private @Nullable Object parse(@Nullable String text) {
    if (text == null) {
      return null;
    }
    String trimmed = ignorePadding ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    return NUMBER.matcher(trimmed).matches() ? new BigDecimal(trimmed) : trimmed;
  }
}
