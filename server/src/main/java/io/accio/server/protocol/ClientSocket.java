package io.accio.server.protocol;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.transfer.Cancellation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a connection's own thread read and write a Netty channel as a blocking socket. The event
 * loop goes on reading while a statement runs, and so notices at once when the client goes away.
 * Both directions hold a bounded number of bytes.
 *
 * <p>This object's monitor guards the input, and is what the connection's thread waits on.
 */
final class ClientSocket extends SimpleChannelInboundHandler<ByteBuf> {
  private static final int MAX_UNREAD = 256 * 1024;

  /** What a chunk costs beside its bytes, so that many tiny ones reach the bound too. */
  private static final int CHUNK_OVERHEAD = 64;

  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);
  private static final Duration LINGER = Duration.ofSeconds(1);

  private final SocketChannel channel;
  private final Interrupts interrupts;
  private final Queue<ByteBuf> input = new ArrayDeque<>();
  private int unread;
  private volatile boolean closing;
  private @Nullable Future<?> probing;

  ClientSocket(SocketChannel channel, Interrupts interrupts) {
    this.channel = channel;
    this.interrupts = interrupts;
  }

  /** Waits for at least one byte, and gives how many it has put into the array. */
  int read(byte[] into, int offset) {
    await(this::hasInput);
    synchronized (this) {
      ByteBuf chunk = input.element();
      int count = Math.min(chunk.readableBytes(), into.length - offset);
      chunk.readBytes(into, offset, count);
      if (!chunk.isReadable()) {
        unread -= input.remove().capacity() + CHUNK_OVERHEAD;
        if (unread < MAX_UNREAD / 2) {
          channel.config().setAutoRead(true);
        }
      }
      return count;
    }
  }

  /** Whether these bytes have arrived together, and are the next. */
  synchronized boolean startsWith(byte[] bytes) {
    ByteBuf chunk = input.peek();
    return chunk != null
        && chunk.readableBytes() >= bytes.length
        && chunk.slice(chunk.readerIndex(), bytes.length).equals(Unpooled.wrappedBuffer(bytes));
  }

  ByteBuf newBuffer() {
    return channel.alloc().ioBuffer();
  }

  /** Sends and releases the bytes, and then waits while the client has too much left to read. */
  void write(ByteBuf bytes) {
    var unused = channel.writeAndFlush(bytes, channel.voidPromise());
    await(channel::isWritable);
  }

  /**
   * Sends the answer to a request for TLS, and expects a handshake. Gives false and does neither if
   * more plain text has arrived, which someone else could have put into the stream.
   */
  boolean startTls(SslContext context, byte[] answer) {
    // On the event loop, no bytes can arrive between the check and the new handler.
    return channel
        .eventLoop()
        .submit(
            () -> {
              if (hasInput()) {
                return false;
              }
              var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(answer));
              SslHandler tls = context.newHandler(channel.alloc());
              // The limit on a login's time covers the handshake.
              tls.setHandshakeTimeoutMillis(0);
              channel.pipeline().addFirst(tls);
              return true;
            })
        .syncUninterruptibly()
        .getNow();
  }

  /**
   * While too much input is waiting, the end of the connection cannot be read. It shows only in a
   * write, so this harmless message is then sent from time to time.
   */
  void probeWith(byte[] message) {
    long millis = PROBE_INTERVAL.toMillis();
    Runnable probe =
        () -> {
          if (!channel.config().isAutoRead() && channel.isWritable()) {
            var unused =
                channel.writeAndFlush(Unpooled.wrappedBuffer(message), channel.voidPromise());
          }
        };
    probing =
        channel.eventLoop().scheduleWithFixedDelay(probe, millis, millis, TimeUnit.MILLISECONDS);
  }

  /**
   * Sends the last bytes, and gives the client a moment to close its end. Closing while it still
   * writes would reset the connection, and it would never read why.
   */
  void close(ByteBuf last) {
    if (probing != null) {
      probing.cancel(false);
    }
    synchronized (this) {
      closing = true;
      input.clear();
      channel.config().setAutoRead(true);
    }
    channel.writeAndFlush(last).addListener(written -> endOutput());
    channel.closeFuture().awaitUninterruptibly(LINGER.toMillis());
    // From the first handler on, as TLS would wait once more for a client that reads nothing.
    ChannelHandlerContext first = channel.pipeline().firstContext();
    ChannelFuture unused = first == null ? channel.close() : first.close();
  }

  private void endOutput() {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    (tls == null ? channel.newSucceededFuture() : tls.closeOutbound())
        .addListener(
            ended -> {
              var unused = channel.shutdownOutput();
            });
  }

  @Override
  protected synchronized void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    if (closing || !bytes.isReadable()) {
      return;
    }
    // A copy, as a pooled buffer may be far larger than the few bytes in it.
    byte[] copy = new byte[bytes.readableBytes()];
    bytes.readBytes(copy);
    input.add(Unpooled.wrappedBuffer(copy));
    unread += copy.length + CHUNK_OVERHEAD;
    if (unread >= MAX_UNREAD) {
      channel.config().setAutoRead(false);
    }
    notifyAll();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    wake();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (!closing) {
      interrupts.terminate(
          new AccioException(ErrorCode.CONNECTION_LOST, "The client has closed its connection."));
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    EventLog.ignored("The connection from " + channel.remoteAddress() + " broke", failure);
    var unused = context.close();
  }

  private synchronized boolean hasInput() {
    return !input.isEmpty();
  }

  private synchronized void wake() {
    notifyAll();
  }

  private void await(BooleanSupplier ready) {
    synchronized (this) {
      if (ready.getAsBoolean()) {
        return;
      }
    }
    Cancellation cancellation = interrupts.current();
    try (Cancellation.Registration unused = cancellation.onCancel(this::wake)) {
      synchronized (this) {
        while (!ready.getAsBoolean()) {
          cancellation.check();
          wait();
        }
      }
    } catch (InterruptedException e) {
      throw interrupts.terminate(Cancellation.interrupted());
    }
  }
}
