package io.accio.server.copy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.RowLoader;

/** Reads the rows of a COPY FROM in one format, and tells in its errors where it was. */
abstract class CopyReader {
  static final int NO_COLUMN = -1;

  final CopyInput input;
  final RowLoader rows;

  /** From 1. In the binary format each row is a line. */
  long line;

  int column = NO_COLUMN;

  CopyReader(CopyInput input, RowLoader rows) {
    this.input = input;
    this.rows = rows;
  }

  /** Returns once the client has ended the copy. */
  final void readAll() {
    try {
      readRows();
      input.skipAll();
    } catch (AccioException e) {
      String place = "COPY " + rows.table() + (line == 0 ? "" : ", line " + line);
      if (column == NO_COLUMN) {
        throw e.withContext(place);
      }
      String name = rows.columns().get(column).name();
      throw e.withTable(rows.table()).withColumn(name).withContext(place + ", column " + name);
    }
  }

  abstract void readRows();

  static void require(boolean condition, String problem) {
    if (!condition) {
      throw malformed(problem);
    }
  }

  static AccioException malformed(String problem) {
    return new AccioException(ErrorCode.BAD_COPY_FORMAT, problem);
  }
}
