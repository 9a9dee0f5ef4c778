package io.accio.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.accio.catalog.Column;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.transfer.arrow.BatchWriter;
import io.accio.transfer.arrow.ColumnWriter;
import io.accio.transfer.arrow.PlainText;
import io.accio.transfer.jdbc.RowBatch;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import io.accio.types.ZonedText;
import java.util.List;

/**
 * Takes the rows of a COPY FROM, each value as text that its column's type reads. A value that the
 * table cannot hold is refused at once, so that the caller can say where it was.
 */
public final class RowLoader {
  private final String table;
  private final List<Column> columns;
  private final SqlType[] declared;
  private final BatchWriter batch;
  private final Zone zone;
  private final PlainText plain;
  private int rowBytes;

  RowLoader(String table, List<Column> columns, BatchWriter batch, Zone zone) {
    this.table = table;
    this.columns = columns;
    this.declared =
        columns.stream().map(each -> Collation.without(each.type())).toArray(SqlType[]::new);
    this.batch = batch;
    this.zone = zone;
    this.plain = new PlainText(zone);
  }

  public String table() {
    return table;
  }

  /** Those that each row has a value for, in the order in which they must be added. */
  public List<Column> columns() {
    return columns;
  }

  public void addNull(int column) {
    if (!columns.get(column).nullable()) {
      throw new AccioException(ErrorCode.NULL_VALUE, nameOf(column) + " cannot be NULL.");
    }
    batch.column(column).addNull();
  }

  /** The range must be well-formed UTF-8. */
  public void add(int column, byte[] text, int from, int length) {
    ColumnWriter writer = batch.column(column);
    SqlType type = writer.column().type();
    if (type.kind() == Kind.TEXT) {
      checkLength(column, text, from, length);
      writer.addBytes(text, from, length);
    } else if (!plain.add(writer, text, from, length)) {
      String value = ZonedText.read(type, new String(text, from, length, UTF_8), zone);
      RowBatch.add(writer, value);
      // A short text can stand for a long one, as 1e100000 does.
      rowBytes += value.length();
    }
    rowBytes += length;
  }

  public void endRow() {
    batch.endRow(rowBytes + Long.BYTES * columns.size());
    rowBytes = 0;
  }

  /** As in PostgreSQL, only spaces may be cut off. */
  private void checkLength(int column, byte[] text, int from, int length) {
    SqlType type = declared[column];
    if (type.precision() == 0 || length <= type.precision()) {
      return;
    }
    String kept = CharMatcher.is(' ').trimTrailingFrom(new String(text, from, length, UTF_8));
    if (kept.codePointCount(0, kept.length()) > type.precision()) {
      throw new AccioException(
          ErrorCode.TOO_LONG,
          "A value is too long for %s, which is %s.".formatted(nameOf(column), type));
    }
  }

  private String nameOf(int column) {
    return table + "." + columns.get(column).name();
  }
}
