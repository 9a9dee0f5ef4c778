package io.accio.server.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.types.Interval;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;

/**
 * The values of one Arrow vector, read at their addresses, as its own getters check at each call
 * that it is still alive. So this must be used only while the result's lock is held, and on rows
 * that the vector has.
 */
final class StoredColumn {
  /** Up to here, copying word by word is quicker than a call. */
  private static final int SHORT_STRING = 64;

  private final long validity;
  private final long data;
  private final long dataCapacity;
  private final long offsets;

  StoredColumn(FieldVector vector) {
    this.validity = vector.getValidityBufferAddress();
    this.data = vector.getDataBufferAddress();
    this.dataCapacity = vector.getDataBuffer().capacity();
    this.offsets = vector instanceof BaseVariableWidthVector ? vector.getOffsetBufferAddress() : 0;
  }

  boolean isNull(int row) {
    return !bit(validity, row);
  }

  boolean bool(int row) {
    return bit(data, row);
  }

  short int16(int row) {
    return MemoryUtil.getShort(data + (long) row * Short.BYTES);
  }

  int int32(int row) {
    return MemoryUtil.getInt(data + (long) row * Integer.BYTES);
  }

  long int64(int row) {
    return MemoryUtil.getLong(data + (long) row * Long.BYTES);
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
    return MemoryUtil.getInt(offsets + (long) row * Integer.BYTES);
  }

  byte byteAt(int index) {
    return MemoryUtil.getByte(data + index);
  }

  /** Whether any string in a range of rows has one. */
  boolean hasZeroByte(int from, int to) {
    int end = start(to);
    int at = start(from);
    while (end - at >= Long.BYTES && !PackedBytes.hasByteBelow(MemoryUtil.getLong(data + at), 1)) {
      at += Long.BYTES;
    }
    for (int row = from; at < end; at++) {
      if (byteAt(at) == 0) {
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

  void copy(int row, OutputBuffer out) {
    int start = start(row);
    int length = start(row + 1) - start;
    int place = out.extend(length);
    byte[] target = out.array();
    if (length <= SHORT_STRING && start <= dataCapacity - SHORT_STRING) {
      for (int at = 0; at < length; at += Long.BYTES) {
        PackedBytes.set(target, place + at, MemoryUtil.getLong(data + start + at));
      }
    } else {
      MemoryUtil.copyFromMemory(data + start, target, place, length);
    }
  }

  String text(int row) {
    byte[] bytes = new byte[start(row + 1) - start(row)];
    MemoryUtil.copyFromMemory(data + start(row), bytes, 0, bytes.length);
    return new String(bytes, UTF_8);
  }

  private static boolean bit(long bits, int index) {
    return (MemoryUtil.getByte(bits + (index >> 3)) >> (index & 7) & 1) != 0;
  }
}
