package io.accio.server.copy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.engine.CopyClient;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.RowLoader;
import io.accio.engine.Session;
import io.accio.parse.Copy;
import io.accio.server.copy.CopyOptions.Format;
import io.accio.server.format.OutputBuffer;
import io.accio.server.format.RowEncoder;
import io.accio.server.format.RowLayout;
import io.accio.server.format.ValueFormat;
import io.accio.server.protocol.FrontendMessage;
import io.accio.server.protocol.Interrupts;
import io.accio.server.protocol.MessageStream;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The protocol's copy-out and copy-in modes, for one session's connection. */
public final class CopyStream implements CopyClient {
  private final Session session;
  private final MessageStream stream;
  private final Interrupts interrupts;
  private final int maxRowBytes;

  public CopyStream(Session session, MessageStream stream, Interrupts interrupts, int maxRowBytes) {
    this.session = session;
    this.stream = stream;
    this.interrupts = interrupts;
    this.maxRowBytes = maxRowBytes;
  }

  @Override
  public long send(Copy.To copy, Supplier<Outcome.Result> query) {
    CopyOptions options = new CopyOptions(copy);
    Outcome.Result outcome = query.get();
    try (QueryResult result = outcome.result()) {
      List<String> names = result.columns().stream().map(PlanColumn::name).toList();
      RowLayout layout =
          options.format == Format.BINARY
              ? new BinaryLayout()
              : new LineLayout(options, options.named("force_quote", names));
      List<ValueFormat> formats = Collections.nCopies(names.size(), formatOf(options));
      RowEncoder encoder = new RowEncoder(result.columns(), formats, session, layout);
      respond('H', options, names.size());
      if (options.header != CopyOptions.Header.NONE) {
        append(out -> LineLayout.header(options, names, out));
      }
      long rows = sendRows(result, outcome.endless(), encoder);
      if (layout instanceof BinaryLayout binary) {
        append(binary::writeTrailer);
      }
      stream.send('c', out -> {});
      return rows;
    }
  }

  @Override
  public void receive(Copy.From copy, RowLoader rows) {
    CopyOptions options = new CopyOptions(copy);
    CopyInput input = new CopyInput(this::nextData, maxRowBytes);
    CopyReader reader =
        options.format == Format.BINARY
            ? new BinaryCopyReader(input, rows)
            : new LineReader(input, rows, options);
    respond('G', options, rows.columns().size());
    stream.flush();
    reader.readAll();
  }

  /** A subscription's rows leave as they come, and a shutdown does not wait for their end. */
  private long sendRows(QueryResult result, boolean endless, RowEncoder encoder) {
    if (endless) {
      interrupts.setBusy(false);
    }
    long rows = 0;
    int more;
    do {
      if (endless) {
        stream.flush();
      } else {
        stream.flushIfFull();
      }
      more = encoder.encode(result, stream.output(), Long.MAX_VALUE);
      rows += more;
    } while (more > 0);
    return rows;
  }

  /** Null after CopyDone. */
  private byte @Nullable [] nextData() {
    FrontendMessage message = stream.read();
    // A client that did not know that its statement was a COPY has sent these after it.
    while (message.type() == 'S' || message.type() == 'H') {
      message = stream.read();
    }
    return switch (message.type()) {
      case 'd' -> message.rest();
      case 'c' -> null;
      case 'f' ->
          throw new AccioException(
              ErrorCode.CANCELLED, "COPY from stdin failed: " + message.string());
      default ->
          throw interrupts.terminate(
              FrontendMessage.violation(message + " is not valid during COPY FROM STDIN."));
    };
  }

  /** CopyInResponse or CopyOutResponse. */
  private void respond(char type, CopyOptions options, int columns) {
    int code = formatOf(options).code();
    stream.send(
        type,
        out -> {
          out.writeByte(code).writeShort(columns);
          for (int i = 0; i < columns; i++) {
            out.writeShort(code);
          }
        });
  }

  private void append(Consumer<OutputBuffer> message) {
    OutputBuffer buffer = new OutputBuffer();
    message.accept(buffer);
    stream.output().writeBytes(buffer.array(), 0, buffer.size());
  }

  private static ValueFormat formatOf(CopyOptions options) {
    return options.format == Format.BINARY ? ValueFormat.BINARY : ValueFormat.TEXT;
  }
}
