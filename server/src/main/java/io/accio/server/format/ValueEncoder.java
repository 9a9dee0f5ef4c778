package io.accio.server.format;

/** Writes the values of one column in one format. */
@FunctionalInterface
interface ValueEncoder {
  /** The value must not be NULL. */
  void write(StoredColumn column, int row, OutputBuffer out);
}
