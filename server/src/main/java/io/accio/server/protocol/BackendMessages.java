package io.accio.server.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The server's messages, under the names that PostgreSQL's manual gives them. */
public final class BackendMessages {
  public static final BackendMessage PARSE_COMPLETE = empty('1');
  public static final BackendMessage BIND_COMPLETE = empty('2');
  public static final BackendMessage CLOSE_COMPLETE = empty('3');
  public static final BackendMessage NO_DATA = empty('n');
  public static final BackendMessage PORTAL_SUSPENDED = empty('s');
  public static final BackendMessage EMPTY_QUERY_RESPONSE = empty('I');
  public static final BackendMessage AUTHENTICATION_OK = authentication(0, "");

  /** A column of a result, as RowDescription gives it. */
  public record Field(String name, int typeOid, int typeLength, int typeModifier) {}

  private BackendMessages() {}

  public static BackendMessage authenticationSasl(List<String> mechanisms) {
    return authentication(10, String.join("\0", mechanisms) + "\0\0");
  }

  public static BackendMessage authenticationSaslContinue(String challenge) {
    return authentication(11, challenge);
  }

  public static BackendMessage authenticationSaslFinal(String outcome) {
    return authentication(12, outcome);
  }

  public static BackendMessage negotiateProtocolVersion(int version, List<String> unknownOptions) {
    return new BackendMessage(
        'v',
        out -> {
          out.writeInt(version).writeInt(unknownOptions.size());
          unknownOptions.forEach(option -> writeString(out, option));
        });
  }

  public static BackendMessage backendKeyData(int id, int secret) {
    return new BackendMessage('K', out -> out.writeInt(id).writeInt(secret));
  }

  public static BackendMessage parameterStatus(String name, String value) {
    return new BackendMessage('S', out -> writeString(writeString(out, name), value));
  }

  /** The status is I for idle, T in a transaction, or E in a failed one. */
  public static BackendMessage readyForQuery(char status) {
    return new BackendMessage('Z', out -> out.writeByte(status));
  }

  public static BackendMessage commandComplete(String tag) {
    return new BackendMessage('C', out -> writeString(out, tag));
  }

  public static BackendMessage parameterDescription(List<Integer> typeOids) {
    return new BackendMessage(
        't',
        out -> {
          out.writeShort(typeOids.size());
          typeOids.forEach(out::writeInt);
        });
  }

  public static BackendMessage rowDescription(List<Field> fields, FormatCodes formats) {
    return new BackendMessage(
        'T',
        out -> {
          out.writeShort(fields.size());
          for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            // The zeros say that it is not known to be a table's column.
            writeString(out, field.name()).writeInt(0).writeShort(0);
            out.writeInt(field.typeOid()).writeShort(field.typeLength());
            out.writeInt(field.typeModifier()).writeShort(formats.isBinary(i) ? 1 : 0);
          }
        });
  }

  /** An error after which the session goes on. */
  public static BackendMessage error(AccioException failure) {
    return response('E', fields("ERROR", failure));
  }

  /** An error after which the connection is closed. */
  public static BackendMessage fatal(AccioException failure) {
    return response('E', fields("FATAL", failure));
  }

  public static BackendMessage notice(String severity, String sqlState, String text) {
    return response('N', fields(severity, sqlState, text));
  }

  private static Map<Character, String> fields(String severity, AccioException failure) {
    String sqlState = failure.code().sqlStateOnTheWire();
    Map<Character, String> fields = fields(severity, sqlState, failure.problem());
    failure.hint().ifPresent(hint -> fields.put('H', hint));
    failure.position().ifPresent(place -> fields.put('P', Integer.toString(place.offset() + 1)));
    failure.context().ifPresent(context -> fields.put('W', context));
    failure.source().ifPresent(source -> fields.put('s', source));
    failure.table().ifPresent(table -> fields.put('t', table));
    failure.column().ifPresent(column -> fields.put('c', column));
    if (failure instanceof ResultTypeChangedException) {
      fields.put('R', ResultTypeChangedException.ROUTINE);
    }
    return fields;
  }

  private static Map<Character, String> fields(String severity, String sqlState, String text) {
    Map<Character, String> fields = new LinkedHashMap<>();
    fields.put('S', severity);
    fields.put('V', severity);
    fields.put('C', sqlState);
    fields.put('M', text);
    return fields;
  }

  private static BackendMessage response(char type, Map<Character, String> fields) {
    return new BackendMessage(
        type,
        out -> {
          fields.forEach((code, text) -> writeString(out.writeByte(code), text));
          out.writeByte(0);
        });
  }

  private static BackendMessage authentication(int step, String data) {
    return new BackendMessage('R', out -> out.writeInt(step).writeCharSequence(data, UTF_8));
  }

  private static BackendMessage empty(char type) {
    return new BackendMessage(type, out -> {});
  }

  private static ByteBuf writeString(ByteBuf out, String text) {
    // A source's name or value can hold a zero byte, and what follows must not pass for a field.
    out.writeCharSequence(text.replace('\0', '\uFFFD'), UTF_8);
    return out.writeByte(0);
  }
}
