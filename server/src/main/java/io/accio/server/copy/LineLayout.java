package io.accio.server.copy;

import io.accio.server.format.OutputBuffer;
import io.accio.server.format.PackedBytes;
import io.accio.server.format.RowLayout;
import java.util.Arrays;
import java.util.List;

/** Makes a line of the text or the CSV format of each row, in a CopyData message of its own. */
final class LineLayout implements RowLayout {
  /** The control characters that the text format writes as a backslash and a letter. */
  static final String CONTROLS = "\b\f\n\r\t\u000b";

  static final String CONTROL_LETTERS = "bfnrtv";

  private static final byte[] END_MARKER = {'\\', '.'};

  private final CopyOptions options;
  private final boolean csv;
  private final boolean[] forceQuote;

  /** By its unsigned value, whether a byte has to be escaped or quoted. */
  private final boolean[] special = new boolean[256];

  private final OutputBuffer plain = new OutputBuffer();

  LineLayout(CopyOptions options, boolean[] forceQuote) {
    this.options = options;
    this.csv = options.format == CopyOptions.Format.CSV;
    this.forceQuote = forceQuote;
    (csv ? "\n\r" + (char) options.quote : CONTROLS + "\\").chars().forEach(c -> special[c] = true);
    special[options.delimiter] = true;
  }

  /** FORCE_QUOTE does not apply to the names. */
  static void header(CopyOptions options, List<String> names, OutputBuffer out) {
    Values row =
        new Values() {
          @Override
          public int count() {
            return names.size();
          }

          @Override
          public boolean isNull(int column) {
            return false;
          }

          @Override
          public void write(int column, OutputBuffer target) {
            target.text(names.get(column));
          }
        };
    new LineLayout(options, new boolean[names.size()]).write(row, out);
  }

  @Override
  public void write(Values row, OutputBuffer out) {
    int message = out.startMessage('d');
    for (int column = 0; column < forceQuote.length; column++) {
      if (column > 0) {
        out.int8(options.delimiter);
      }
      if (row.isNull(column)) {
        out.bytes(options.nullText);
      } else {
        int start = out.size();
        row.write(column, out);
        if (hasSpecial(out, start) || (csv && (forceQuote[column] || isAmbiguous(out, start)))) {
          rewrite(out, start);
        }
      }
    }
    out.int8('\n');
    out.endMessage(message);
  }

  private boolean hasSpecial(OutputBuffer out, int start) {
    byte[] bytes = out.array();
    int end = out.size();
    int at = start;
    // The last word reaches past the value, so what follows that is made plain.
    PackedBytes.set(bytes, end, -1);
    while (at < end && isPlain(PackedBytes.get(bytes, at))) {
      at += Long.BYTES;
    }
    for (; at < end; at++) {
      if (special[bytes[at] & 0xff]) {
        return true;
      }
    }
    return false;
  }

  private boolean isPlain(long word) {
    return !PackedBytes.hasByteBelow(word, '\r' + 1)
        && !PackedBytes.hasByte(word, options.delimiter)
        && !PackedBytes.hasByte(word, csv ? options.quote : '\\');
  }

  /** Whether, with no quotes, it would be read as NULL or as the end of the data. */
  private boolean isAmbiguous(OutputBuffer out, int start) {
    return is(options.nullText, out, start)
        || (forceQuote.length == 1 && is(END_MARKER, out, start));
  }

  private static boolean is(byte[] text, OutputBuffer out, int start) {
    return out.size() - start == text.length
        && Arrays.equals(out.array(), start, out.size(), text, 0, text.length);
  }

  private void rewrite(OutputBuffer out, int start) {
    plain.truncate(0);
    plain.bytes(out.array(), start, out.size() - start);
    out.truncate(start);
    if (csv) {
      quote(plain.array(), plain.size(), out);
    } else {
      escape(plain.array(), plain.size(), out);
    }
  }

  private void quote(byte[] value, int length, OutputBuffer out) {
    out.int8(options.quote);
    for (int at = 0; at < length; at++) {
      if (value[at] == options.quote || value[at] == options.escape) {
        out.int8(options.escape);
      }
      out.int8(value[at]);
    }
    out.int8(options.quote);
  }

  private void escape(byte[] value, int length, OutputBuffer out) {
    for (int at = 0; at < length; at++) {
      byte next = value[at];
      if (special[next & 0xff]) {
        int control = CONTROLS.indexOf(next);
        out.int8('\\');
        out.int8(control < 0 ? next : CONTROL_LETTERS.charAt(control));
      } else {
        out.int8(next);
      }
    }
  }
}
