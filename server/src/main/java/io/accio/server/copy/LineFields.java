package io.accio.server.copy;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Cuts a line of the text or the CSV format into fields, and undoes their escapes where they lie.
 */
final class LineFields {
  private final CopyOptions options;
  private final int[] starts;
  private final int[] lengths;
  private final boolean[] nulls;
  private int count;

  private byte[] bytes = {};
  private int next;
  private int end;

  /** Where the next byte of the value goes, which is never after {@link #next}. */
  private int written;

  /**
   * @param width how many fields it keeps; any others are only counted
   */
  LineFields(CopyOptions options, int width) {
    this.options = options;
    this.starts = new int[width];
    this.lengths = new int[width];
    this.nulls = new boolean[width];
  }

  void split(byte[] line, int from, int length) {
    boolean csv = options.format == CopyOptions.Format.CSV;
    bytes = line;
    end = from + length;
    count = 0;
    for (next = from; next <= end; next++) {
      int start = next;
      boolean isNull = seesNull();
      if (isNull) {
        next += options.nullText.length;
        written = next;
      } else {
        skipPlain(csv ? options.quote : (byte) '\\');
        while (next < end && bytes[next] != options.delimiter) {
          takeNext(csv);
        }
      }
      if (count < starts.length) {
        starts[count] = start;
        lengths[count] = written - start;
        nulls[count] = isNull;
      }
      count++;
    }
  }

  int count() {
    return count;
  }

  int start(int field) {
    return starts[field];
  }

  /** Of the text for NULL, if it is that. */
  int length(int field) {
    return lengths[field];
  }

  boolean isNull(int field) {
    return nulls[field];
  }

  boolean isNullText(byte[] text, int from, int to) {
    return Arrays.equals(text, from, to, options.nullText, 0, options.nullText.length);
  }

  /** NULL is its text as it stands, before any escape is undone. */
  private boolean seesNull() {
    int after = next + options.nullText.length;
    return after <= end
        && (after == end || bytes[after] == options.delimiter)
        && isNullText(bytes, next, after);
  }

  private void skipPlain(byte special) {
    int at = next;
    while (at < end && bytes[at] != options.delimiter && bytes[at] != special) {
      at++;
    }
    next = at;
    written = at;
  }

  private void takeNext(boolean csv) {
    byte first = bytes[next++];
    if (csv && first == options.quote) {
      takeQuoted();
    } else if (csv || first != '\\') {
      bytes[written++] = first;
    } else if (next < end) {
      byte escaped = (byte) escaped();
      bytes[written++] = escaped;
    }
  }

  private void takeQuoted() {
    while (true) {
      CopyReader.require(next < end, "unterminated CSV quoted field");
      byte first = bytes[next++];
      if (first == options.escape
          && next < end
          && (bytes[next] == options.escape || bytes[next] == options.quote)) {
        bytes[written++] = bytes[next++];
      } else if (first == options.quote) {
        return;
      } else {
        bytes[written++] = first;
      }
    }
  }

  /** What follows a backslash. */
  private int escaped() {
    if (seesDigit(8)) {
      return number(8, 3);
    }
    byte first = bytes[next++];
    if (first == 'x' && seesDigit(16)) {
      return number(16, 2);
    }
    int control = LineLayout.CONTROL_LETTERS.indexOf(first);
    return control < 0 ? first : LineLayout.CONTROLS.charAt(control);
  }

  private int number(int radix, int maxDigits) {
    int value = 0;
    for (int i = 0; i < maxDigits && seesDigit(radix); i++) {
      value = value * radix + HexFormat.fromHexDigit(bytes[next++]);
    }
    return value;
  }

  private boolean seesDigit(int radix) {
    return next < end && bytes[next] > 0 && Character.digit(bytes[next], radix) >= 0;
  }
}
