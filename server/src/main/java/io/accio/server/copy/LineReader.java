package io.accio.server.copy;

import com.google.common.base.Ascii;
import io.accio.catalog.Column;
import io.accio.engine.RowLoader;
import io.accio.server.format.ClientText;
import java.util.List;

/** Reads COPY's text and CSV formats: finds each line, and gives its fields to their columns. */
final class LineReader extends CopyReader {
  /** The first line's ending must be that of all, so that a stray one is not taken for data. */
  private enum Ending {
    UNKNOWN,
    NEWLINE,
    RETURN,
    BOTH
  }

  private final CopyOptions options;
  private final boolean csv;
  private final List<String> names;
  private final boolean[] forceNotNull;
  private final boolean[] forceNull;
  private final LineFields fields;

  /** By its unsigned value, whether a byte can bear on where a line ends. */
  private final boolean[] significant = new boolean[256];

  private Ending ending = Ending.UNKNOWN;
  private boolean ended;

  LineReader(CopyInput input, RowLoader rows, CopyOptions options) {
    super(input, rows);
    this.options = options;
    this.csv = options.format == CopyOptions.Format.CSV;
    this.names = rows.columns().stream().map(Column::name).toList();
    this.forceNotNull = options.named("force_not_null", names);
    this.forceNull = options.named("force_null", names);
    this.fields = new LineFields(options, names.size());
    significant['\n'] = true;
    significant['\r'] = true;
    significant['\\'] = true;
    significant[options.quote] |= csv;
    significant[options.escape] |= csv;
  }

  @Override
  void readRows() {
    if (options.header != CopyOptions.Header.NONE) {
      readHeader();
    }
    while (!ended) {
      int length = nextLine();
      if (length > 0 || !ended) {
        fields.split(input.array(), input.start(), length);
        addRow();
      }
      skipLine(length);
    }
  }

  private void readHeader() {
    int length = nextLine();
    if (options.header == CopyOptions.Header.MATCH) {
      fields.split(input.array(), input.start(), length);
      require(
          fields.count() == names.size(),
          "wrong number of fields in header line: got %s, expected %s"
              .formatted(fields.count(), names.size()));
      for (int i = 0; i < names.size(); i++) {
        String name = ClientText.decode(input.array(), fields.start(i), fields.length(i));
        require(
            !fields.isNull(i) && name.equals(names.get(i)),
            "column name mismatch in header line field %s: got \"%s\", expected \"%s\""
                .formatted(i + 1, Ascii.truncate(name, 100, "…"), names.get(i)));
      }
    }
    skipLine(length);
  }

  private void addRow() {
    require(fields.count() <= names.size(), "extra data after last expected column");
    byte[] bytes = input.array();
    for (column = 0; column < names.size(); column++) {
      if (column == fields.count()) {
        throw malformed("missing data for column \"" + names.get(column) + "\"");
      }
      int start = fields.start(column);
      int length = fields.length(column);
      if (fields.isNull(column)
          ? !forceNotNull[column]
          : forceNull[column] && fields.isNullText(bytes, start, start + length)) {
        rows.addNull(column);
      } else {
        ClientText.check(bytes, start, length);
        rows.add(column, bytes, start, length);
      }
    }
    column = NO_COLUMN;
    rows.endRow();
  }

  private void skipLine(int length) {
    input.skip(length + (ended ? 0 : ending == Ending.BOTH ? 2 : 1));
  }

  /** Waits for the line that starts the input, and gives its length without its ending. */
  private int nextLine() {
    line++;
    boolean quoted = false;
    for (int at = nextSignificant(0); ; at = nextSignificant(at + 1)) {
      int next = input.peek(at);
      if (next < 0) {
        ended = true;
        return at;
      } else if (next == '\\' && (!csv || at == 0) && isEndMarker(at)) {
        ended = true;
        return at;
      } else if (!csv && next == '\\') {
        at += input.has(at + 2) ? 1 : 0;
      } else if (quoted && next == options.escape && next != options.quote) {
        int escaped = input.peek(at + 1);
        at += escaped == options.quote || escaped == options.escape ? 1 : 0;
      } else if (csv && next == options.quote) {
        quoted = !quoted;
      } else if (quoted) {
        line += next == (ending == Ending.RETURN ? '\r' : '\n') ? 1 : 0;
      } else if (next == '\n' || next == '\r') {
        noteEnding(at);
        return at;
      }
    }
  }

  /** The first place from this one on that must be looked at, or is not at hand yet. */
  private int nextSignificant(int from) {
    byte[] bytes = input.array();
    int start = input.start();
    int end = start + input.available();
    int at = start + from;
    while (at < end && !significant[bytes[at] & 0xff]) {
      at++;
    }
    return at - start;
  }

  private void noteEnding(int at) {
    Ending found = endingAt(at);
    if (ending != Ending.UNKNOWN && found != ending) {
      boolean newline = found == Ending.NEWLINE;
      String name = newline ? "newline" : "carriage return";
      throw malformed((csv ? "unquoted " : "literal ") + name + " found in data")
          .withHint(
              "End every line alike. Within a value, "
                  + (csv ? "put it in quotes." : newline ? "write \\n." : "write \\r."));
    }
    ending = found;
  }

  /** UNKNOWN if no line can end there. */
  private Ending endingAt(int at) {
    return switch (input.peek(at)) {
      case '\n' -> Ending.NEWLINE;
      case '\r' ->
          ending != Ending.RETURN && input.peek(at + 1) == '\n' ? Ending.BOTH : Ending.RETURN;
      default -> Ending.UNKNOWN;
    };
  }

  /**
   * Whether a backslash starts the line {@code \.} that ends the data. PostgreSQL before 18 also
   * takes one at the end of a longer line, and drops the rest of the file in silence.
   */
  private boolean isEndMarker(int at) {
    if (input.peek(at + 1) != '.') {
      return false;
    }
    Ending found = endingAt(at + 2);
    boolean alone =
        found == Ending.UNKNOWN
            ? !csv && input.peek(at + 2) < 0
            : ending == Ending.UNKNOWN || found == ending;
    if (!csv && (!alone || at > 0)) {
      throw malformed("end-of-copy marker is not alone on its line")
          .withHint("Within a value, write a backslash as \\\\.");
    }
    return alone;
  }
}
