package io.accio.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's messages as bytes. */
final class Wire {
  static final int VERSION_3 = 3 << 16;
  static final byte[] SYNC = message('S');
  static final byte[] FLUSH = message('H');
  static final byte[] TERMINATE = message('X');
  static final byte[] TLS_REQUEST = untyped(1234 << 16 | 5679);
  static final byte[] GSS_REQUEST = untyped(1234 << 16 | 5680);

  private Wire() {}

  /** Each field is a String, an Integer, a Short, a Character, bytes, or a list of such. */
  static byte[] message(char type, Object... fields) {
    return Bytes.concat(new byte[] {(byte) type}, untyped(fields));
  }

  static byte[] untyped(Object... fields) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    write(List.of(fields), body);
    byte[] bytes = body.toByteArray();
    return Bytes.concat(Ints.toByteArray(bytes.length + Integer.BYTES), bytes);
  }

  /** With names and values in turn. */
  static byte[] startup(int version, String... parameters) {
    return untyped(version, List.of(parameters), "");
  }

  static byte[] cancelRequest(int id, int secret) {
    return untyped(1234 << 16 | 5678, id, secret);
  }

  static byte[] query(String sql) {
    return message('Q', sql);
  }

  static byte[] parse(String name, String sql, int... typeOids) {
    return message('P', name, sql, (short) typeOids.length, Ints.asList(typeOids));
  }

  /** All in text. */
  static byte[] bind(String portal, String statement, @Nullable String... values) {
    return bind(
        portal,
        statement,
        List.of(),
        Arrays.stream(values)
            .<byte @Nullable []>map(text -> text == null ? null : text.getBytes(UTF_8))
            .toList(),
        List.of());
  }

  static byte[] bind(
      String portal,
      String statement,
      List<Integer> formats,
      List<byte @Nullable []> values,
      List<Integer> resultFormats) {
    List<List<?>> sized =
        values.stream()
            .<List<?>>map(value -> value == null ? List.of(-1) : List.of(value.length, value))
            .toList();
    return message(
        'B', portal, statement, codes(formats), (short) values.size(), sized, codes(resultFormats));
  }

  static byte[] describeStatement(String name) {
    return message('D', 'S', name);
  }

  static byte[] describePortal(String name) {
    return message('D', 'P', name);
  }

  static byte[] execute(String portal, int maxRows) {
    return message('E', portal, maxRows);
  }

  static byte[] closeStatement(String name) {
    return message('C', 'S', name);
  }

  static byte[] closePortal(String name) {
    return message('C', 'P', name);
  }

  /** What libpq sends for a statement, but for the Sync. */
  static byte[] run(String sql, @Nullable String... values) {
    return Bytes.concat(parse("", sql), bind("", "", values), describePortal(""), execute("", 0));
  }

  private static List<?> codes(List<Integer> formats) {
    return List.of((short) formats.size(), formats.stream().map(Integer::shortValue).toList());
  }

  private static void write(Object field, ByteArrayDataOutput out) {
    if (field instanceof String text) {
      out.write((text + '\0').getBytes(UTF_8));
    } else if (field instanceof Integer number) {
      out.writeInt(number);
    } else if (field instanceof Short number) {
      out.writeShort(number);
    } else if (field instanceof Character letter) {
      out.writeByte(letter);
    } else if (field instanceof List<?> fields) {
      fields.forEach(each -> write(each, out));
    } else {
      out.write((byte[]) field);
    }
  }
}
