package io.accio.server.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.IntMath;
import io.accio.engine.RowLoader;
import io.accio.server.format.BinaryInput;
import io.accio.server.format.ClientText;
import io.accio.types.SqlType;

/** Reads COPY's binary format. */
final class BinaryCopyReader extends CopyReader {
  private static final String CUT_SHORT = "unexpected EOF in COPY data";

  /** How many bytes of the row at hand have been read. */
  private int read;

  BinaryCopyReader(CopyInput input, RowLoader rows) {
    super(input, rows);
  }

  @Override
  void readRows() {
    readHeader();
    int width = rows.columns().size();
    for (line = 1; input.has(1); line++) {
      read = 0;
      int count = (short) integer(Short.BYTES, CUT_SHORT);
      if (count == BinaryLayout.TRAILER) {
        require(!input.has(read + 1), "received copy data after EOF marker");
        return;
      } else if (count != width) {
        throw malformed("row field count is %s, expected %s".formatted(count, width));
      }
      for (column = 0; column < width; column++) {
        readValue();
      }
      column = NO_COLUMN;
      rows.endRow();
      input.skip(read);
    }
  }

  private void readHeader() {
    read = BinaryLayout.SIGNATURE.length();
    require(
        input.has(read)
            && new String(input.array(), input.start(), read, ISO_8859_1)
                .equals(BinaryLayout.SIGNATURE),
        "COPY file signature not recognized");
    int flags = integer(Integer.BYTES, "invalid COPY file header (missing flags)");
    require(flags >>> Short.SIZE == 0, "unrecognized critical flags in COPY file header");
    int extension = integer(Integer.BYTES, "invalid COPY file header (missing length)");
    require(extension >= 0 && hasMore(extension), "invalid COPY file header (wrong length)");
    input.skip(read + extension);
  }

  private void readValue() {
    int length = integer(Integer.BYTES, CUT_SHORT);
    if (length == -1) {
      rows.addNull(column);
      return;
    }
    require(length >= 0, "invalid field size");
    require(hasMore(length), CUT_SHORT);
    SqlType type = rows.columns().get(column).type();
    int from = input.start() + read;
    if (type.kind().isString()) {
      ClientText.check(input.array(), from, length);
      rows.add(column, input.array(), from, length);
    } else {
      byte[] text = BinaryInput.read(type, input.array(), from, length, "").getBytes(UTF_8);
      rows.add(column, text, 0, text.length);
    }
    read += length;
  }

  private int integer(int size, String ifMissing) {
    require(hasMore(size), ifMissing);
    int value = 0;
    for (int i = 0; i < size; i++) {
      value = value << Byte.SIZE | input.peek(read++);
    }
    return value;
  }

  private boolean hasMore(int count) {
    return input.has(IntMath.saturatedAdd(read, count));
  }
}
