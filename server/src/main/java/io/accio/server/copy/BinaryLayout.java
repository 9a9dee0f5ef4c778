package io.accio.server.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.accio.server.format.OutputBuffer;
import io.accio.server.format.RowLayout;

/**
 * Makes a CopyData message of each row in the binary format. The header shares the first message,
 * as it does in PostgreSQL, on which some clients rely.
 */
final class BinaryLayout implements RowLayout {
  static final String SIGNATURE = "PGCOPY\n\377\r\n\0";
  static final int TRAILER = -1;

  private boolean started;

  @Override
  public void write(Values row, OutputBuffer out) {
    int message = startMessage(out);
    RowLayout.writeWithLengths(row, out);
    out.endMessage(message);
  }

  void writeTrailer(OutputBuffer out) {
    int message = startMessage(out);
    out.int16(TRAILER);
    out.endMessage(message);
  }

  private int startMessage(OutputBuffer out) {
    int message = out.startMessage('d');
    if (!started) {
      started = true;
      out.bytes(SIGNATURE.getBytes(ISO_8859_1));
      // It has no flags, and no extension.
      out.int64(0);
    }
    return message;
  }
}
