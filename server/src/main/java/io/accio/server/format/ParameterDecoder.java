package io.accio.server.format;

import io.accio.types.SqlType;

/** Reads the values of a Bind message. */
public final class ParameterDecoder {
  private ParameterDecoder() {}

  /**
   * The value as text that its type reads, as a literal would be read.
   *
   * @param type as declared, or else as the statement was described; only the binary format needs
   *     it
   * @param number of the parameter, from 1
   */
  public static String decode(SqlType type, ValueFormat format, byte[] value, int number) {
    return format == ValueFormat.TEXT
        ? ClientText.decode(value, 0, value.length)
        : BinaryInput.read(type, value, 0, value.length, " in bind parameter " + number);
  }
}
