package io.accio.server.protocol;

import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;

/**
 * A message to the client.
 *
 * @param fields writes its body
 */
public record BackendMessage(char type, Consumer<ByteBuf> fields) {
  /** Appends all of it or, if that fails, nothing. */
  void writeTo(ByteBuf out) {
    int start = out.writerIndex();
    try {
      fields.accept(out.writeByte(type).writeInt(0));
    } catch (RuntimeException | Error e) {
      out.writerIndex(start);
      throw e;
    }
    out.setInt(start + 1, out.writerIndex() - start - 1);
  }
}
