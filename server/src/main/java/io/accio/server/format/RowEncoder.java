package io.accio.server.format;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.engine.StoredRowReader;
import io.accio.setting.Settings;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;

/** Turns the rows of a result into messages, a few at a time. */
public final class RowEncoder {
  private static final int BYTES_AT_ONCE = 64 << 10;

  private final ValueEncoder[] encoders;

  /** By their positions, the names of the columns whose stored text is sent as text. */
  private final Map<Integer, String> texts = new HashMap<>();

  private final RowLayout layout;
  private final OutputBuffer buffer = new OutputBuffer();

  /**
   * @param formats one for each column
   */
  public RowEncoder(
      List<PlanColumn> columns, List<ValueFormat> formats, Session session, RowLayout layout) {
    Zone zone = session.settings().get(Settings.TIME_ZONE);
    this.encoders = new ValueEncoder[columns.size()];
    this.layout = layout;
    for (int i = 0; i < encoders.length; i++) {
      SqlType type = columns.get(i).type();
      encoders[i] =
          formats.get(i) == ValueFormat.TEXT
              ? TextEncoders.of(type, zone)
              : BinaryEncoders.of(type, session);
      if (formats.get(i) == ValueFormat.TEXT && type.stored().kind() == Kind.TEXT) {
        texts.put(i, columns.get(i).name());
      }
    }
  }

  public static RowEncoder dataRows(
      List<PlanColumn> columns, List<ValueFormat> formats, Session session) {
    return new RowEncoder(columns, formats, session, RowEncoder::dataRow);
  }

  /**
   * Appends the result's next rows, up to the end of their batch or about 64 kB. So it waits only
   * for the first of them. If it fails, it has appended nothing.
   *
   * @param maxRows at least 1
   * @return how many, which is 0 only at the result's end
   */
  public int encode(QueryResult result, ByteBuf out, long maxRows) {
    Run run = new Run(maxRows);
    buffer.truncate(0);
    result.readStored(run);
    out.writeBytes(buffer.array(), 0, buffer.size());
    return run.count;
  }

  private static void dataRow(RowLayout.Values row, OutputBuffer out) {
    int message = out.startMessage('D');
    RowLayout.writeWithLengths(row, out);
    out.endMessage(message);
  }

  /** Consecutive rows of one batch. */
  private final class Run implements StoredRowReader, RowLayout.Values {
    private final StoredColumn[] columns = new StoredColumn[encoders.length];
    private final long maxRows;
    private int row;
    private int count;

    Run(long maxRows) {
      this.maxRows = maxRows;
    }

    @Override
    public int read(List<FieldVector> vectors, int from, int to) {
      Arrays.setAll(columns, i -> new StoredColumn(vectors.get(i)));
      int end = from + (int) Math.min(to - from, maxRows);
      for (row = from; row < end && buffer.size() < BYTES_AT_ONCE; row++) {
        layout.write(this, buffer);
      }
      count = row - from;
      texts.forEach((column, name) -> requireNoZeroByte(columns[column], name, from));
      return row;
    }

    /** Other databases' text can hold one, and clients would take it for the value's end. */
    private void requireNoZeroByte(StoredColumn column, String name, int from) {
      if (column.hasZeroByte(from, row)) {
        throw new AccioException(
                ErrorCode.INVALID_ENCODING,
                "The column " + name + " holds a zero byte, which the text format cannot carry.")
            .withHint("Select to_json of it, or read it in the binary format.");
      }
    }

    @Override
    public int count() {
      return columns.length;
    }

    @Override
    public boolean isNull(int column) {
      return columns[column].isNull(row);
    }

    @Override
    public void write(int column, OutputBuffer out) {
      encoders[column].write(columns[column], row, out);
    }
  }
}
