package io.accio.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A server's message. Its text holds all that two right servers must agree on. */
final class Reply {
  private final char type;
  private final byte[] body;

  Reply(char type, byte[] body) {
    this.type = type;
    this.body = body;
  }

  char type() {
    return type;
  }

  ByteBuffer body() {
    return ByteBuffer.wrap(body);
  }

  /** Those of an error or a notice, by their codes. */
  Map<Character, String> fields() {
    Map<Character, String> fields = new HashMap<>();
    ByteBuffer in = body();
    for (byte code = in.get(); code != 0; code = in.get()) {
      fields.put((char) code, string(in));
    }
    return fields;
  }

  /** What follows the code of a step of authentication. */
  String challenge() {
    return new String(body, Integer.BYTES, body.length - Integer.BYTES, UTF_8);
  }

  @Override
  public String toString() {
    ByteBuffer in = body();
    return switch (type) {
      case 'E', 'N' -> fields().get('V') + " " + fields().get('C');
      case 'R' -> "Authentication " + in.getInt();
      case 'S' -> string(in) + "=" + string(in);
      case 'Z' -> "Ready " + (char) in.get();
      case 'C' -> string(in);
      case 'T' -> "Columns " + each(in.getShort(), () -> column(in));
      case 'D' -> "Row " + each(in.getShort(), () -> value(in));
      case 't' -> "Parameters " + each(Short.toUnsignedInt(in.getShort()), in::getInt);
      case 'v' -> "Version " + in.getInt() + " " + each(in.getInt(), () -> string(in));
      case '1' -> "Parsed";
      case '2' -> "Bound";
      case '3' -> "Closed";
      case 'n' -> "No data";
      case 's' -> "Suspended";
      case 'I' -> "Empty";
      default -> String.valueOf(type);
    };
  }

  private static List<Object> each(int count, Supplier<Object> next) {
    List<Object> all = new ArrayList<>();
    while (all.size() < count) {
      all.add(next.get());
    }
    return all;
  }

  private String column(ByteBuffer in) {
    String name = string(in);
    in.position(in.position() + Integer.BYTES + Short.BYTES);
    return "%s:%s/%s/%s/%s".formatted(name, in.getInt(), in.getShort(), in.getInt(), in.getShort());
  }

  private static String value(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return "NULL";
    }
    byte[] value = new byte[length];
    in.get(value);
    return new String(value, ISO_8859_1);
  }

  private String string(ByteBuffer in) {
    int start = in.position();
    int length = 0;
    while (in.get() != 0) {
      length++;
    }
    return new String(body, start, length, UTF_8);
  }
}
