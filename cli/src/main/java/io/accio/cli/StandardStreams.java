package io.accio.cli;

import io.accio.transfer.Cancellation;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.util.Objects;

/**
 * The process's input and output. Unlike {@code System.out} they do not hide a closed pipe or a
 * full disk, and a cancel ends a wait for the program at the other end.
 */
final class StandardStreams {
  private interface Transfer {
    int run() throws IOException;
  }

  private StandardStreams() {}

  static InputStream in(Cancellation cancellation) {
    FileChannel channel = new FileInputStream(FileDescriptor.in).getChannel();
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return unlessCancelled(
            cancellation, () -> channel.read(ByteBuffer.wrap(bytes, offset, length)));
      }
    };
  }

  static OutputStream out(Cancellation cancellation) {
    FileChannel channel = new FileOutputStream(FileDescriptor.out).getChannel();
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
        while (buffer.hasRemaining()) {
          unlessCancelled(cancellation, () -> channel.write(buffer));
        }
      }
    };
  }

  /**
   * Whether a write failed because its reader has gone. Java says so only in the words of the
   * user's language, which a broken pipe of our own reveals.
   */
  static boolean isClosedPipe(IOException failure) {
    try {
      Pipe pipe = Pipe.open();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        pipe.source().close();
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException closed) {
      return Objects.equals(closed.getMessage(), failure.getMessage());
    }
  }

  private static int unlessCancelled(Cancellation cancellation, Transfer transfer)
      throws IOException {
    cancellation.check();
    Cancellation.Registration link = cancellation.onCancel(Thread.currentThread()::interrupt);
    try (link) {
      return transfer.run();
    } catch (IOException e) {
      cancellation.check();
      throw e;
    } finally {
      if (cancellation.reason() != null) {
        // The interrupt was ours, and would cut short the cleaning up.
        Thread.interrupted();
      }
    }
  }
}
