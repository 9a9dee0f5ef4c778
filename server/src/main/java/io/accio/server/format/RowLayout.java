package io.accio.server.format;

/** Makes a message of a row's values: a DataRow, or the CopyData of one of COPY's formats. */
@FunctionalInterface
public interface RowLayout {
  /** The values of the row at hand. */
  interface Values {
    int count();

    boolean isNull(int column);

    /** Writes one that is not NULL, and nothing around it. */
    void write(int column, OutputBuffer out);
  }

  void write(Values row, OutputBuffer out);

  /** The number of values, and then each after its length. */
  static void writeWithLengths(Values row, OutputBuffer out) {
    int count = row.count();
    out.int16(count);
    for (int column = 0; column < count; column++) {
      if (row.isNull(column)) {
        out.int32(-1);
      } else {
        int length = out.startLength();
        row.write(column, out);
        out.endLength(length);
      }
    }
  }
}
