package io.accio.server.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.types.Interval;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;

/** The values of one Arrow vector, read through views that are cheaper than its own getters. */
final class StoredColumn {
  private final ByteBuffer validity;
  private final ByteBuffer data;
  private final ByteBuffer offsets;

  StoredColumn(FieldVector vector) {
    this.validity = view(vector.getValidityBuffer());
    this.data = view(vector.getDataBuffer());
    this.offsets =
        vector instanceof BaseVariableWidthVector ? view(vector.getOffsetBuffer()) : data;
  }

  boolean isNull(int row) {
    return !bit(validity, row);
  }

  boolean bool(int row) {
    return bit(data, row);
  }

  short int16(int row) {
    return data.getShort(row * Short.BYTES);
  }

  int int32(int row) {
    return data.getInt(row * Integer.BYTES);
  }

  long int64(int row) {
    return data.getLong(row * Long.BYTES);
  }

  float real(int row) {
    return Float.intBitsToFloat(int32(row));
  }

  double float8(int row) {
    return Double.longBitsToDouble(int64(row));
  }

  /** The lower half of a decimal's unscaled value. */
  long low(int row) {
    return int64(2 * row);
  }

  long high(int row) {
    return int64(2 * row + 1);
  }

  Interval interval(int row) {
    return new Interval(int32(4 * row), int32(4 * row + 1), high(row) / 1000);
  }

  /** Where a string's bytes start, which is where those of the row before end. */
  int start(int row) {
    return offsets.getInt(row * Integer.BYTES);
  }

  /** Whether any string in a range of rows has one. */
  boolean hasZeroByte(int from, int to) {
    int end = start(to);
    int at = start(from);
    // Nearly all text has none, so eight bytes are ruled out at a time.
    while (at + Long.BYTES <= end && !hasZeroByte(data.getLong(at))) {
      at += Long.BYTES;
    }
    for (int row = from; at < end; at++) {
      if (data.get(at) == 0) {
        while (start(row + 1) <= at) {
          row++;
        }
        if (!isNull(row)) {
          return true;
        }
      }
    }
    return false;
  }

  byte byteAt(int index) {
    return data.get(index);
  }

  void copy(int row, OutputBuffer out) {
    int start = start(row);
    out.bytes(data, start, start(row + 1) - start);
  }

  String text(int row) {
    byte[] bytes = new byte[start(row + 1) - start(row)];
    data.get(start(row), bytes);
    return new String(bytes, UTF_8);
  }

  /** Only a zero byte gains its top bit by the subtraction. */
  private static boolean hasZeroByte(long bytes) {
    return ((bytes - 0x0101010101010101L) & ~bytes & 0x8080808080808080L) != 0;
  }

  private static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index >> 3) >> (index & 7) & 1) != 0;
  }

  private static ByteBuffer view(ArrowBuf buffer) {
    return buffer
        .nioBuffer(0, (int) Math.min(buffer.capacity(), Integer.MAX_VALUE))
        .order(ByteOrder.nativeOrder());
  }
}
