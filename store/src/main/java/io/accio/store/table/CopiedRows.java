package io.accio.store.table;

import io.accio.catalog.Column;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Copy;
import io.accio.parse.Expression;
import io.accio.parse.From;
import io.accio.parse.Name;
import io.accio.parse.Query;
import io.accio.parse.Statement;
import io.accio.parse.TypeName;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.target.LocalTable;
import io.accio.transfer.BatchSink;
import io.accio.transfer.Cancellation;
import io.accio.transfer.ReadColumn;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * The rows of a COPY FROM. They wait in a scratch table until all have come, so that a slow client
 * holds up no other writer, and then an ordinary INSERT reads them.
 */
public final class CopiedRows implements BatchSink, AutoCloseable {
  /** What the INSERT calls them. Nothing that a user types can clash with it. */
  private static final String NAME = "\0copy";

  private final Store store;
  private final Copy.From copy;
  private final List<Column> columns;
  private final List<NamedColumn> fields;
  private final Cancellation cancellation;
  private final StagedRows rows;

  public CopiedRows(Store store, Copy.From copy, UserTable table, Cancellation cancellation) {
    this.store = store;
    this.copy = copy;
    this.columns = columns(copy, table);
    this.fields =
        columns.stream().map(each -> new NamedColumn(each.name(), stagedType(each))).toList();
    this.cancellation = cancellation;
    this.rows = store.stage(NamedColumn.types(fields), cancellation);
  }

  /** An INSERT of one row of NULLs into the statement's columns, for checking but not running. */
  public static Statement.Insert sample(Copy.From copy) {
    int at = copy.table().at();
    Expression none = new Expression.Literal(SqlType.UNKNOWN, null, at);
    List<Expression> row = Collections.nCopies(Math.max(1, copy.columns().size()), none);
    return insert(copy, copy.columns(), Query.of(new Query.Values(List.of(row), at)));
  }

  /** Those that each row has a value for, as the table declares them. */
  public List<Column> columns() {
    return columns;
  }

  /** The same, as the batches must hold them. */
  public List<ReadColumn> batchColumns() {
    return fields.stream().map(each -> new ReadColumn(each.type(), each.name())).toList();
  }

  @Override
  public BufferAllocator allocator() {
    return store.allocator();
  }

  @Override
  public void accept(ArrowRecordBatch batch, long bytes) {
    rows.accept(batch);
    cancellation.check();
  }

  /** Ends the batches, and gives the table that {@link #insert} reads. */
  public LocalTable finish() {
    rows.finish();
    List<String> stored = IntStream.range(0, fields.size()).mapToObj(rows::column).toList();
    return NamedRelation.table(List.of(NAME), fields, rows.table(), stored, rows.rows());
  }

  public Statement.Insert insert() {
    int at = copy.table().at();
    return insert(
        copy,
        columns.stream().map(each -> new Name(each.name(), true, at)).toList(),
        Query.select(
            List.of(new Expression.Star(List.of(), at)),
            List.of(new From.TableName(List.of(new Name(NAME, true, at)))),
            null));
  }

  @Override
  public void close() {
    store.threads().runUnlessStopped(stop -> rows.close());
  }

  private static Statement.Insert insert(Copy.From copy, List<Name> columns, Query rows) {
    return new Statement.Insert(copy.table(), columns, rows, null, copy.text(), 0);
  }

  private static List<Column> columns(Copy.From copy, UserTable table) {
    List<Column> all = table.describe().columns();
    List<Integer> positions =
        copy.columns().isEmpty()
            ? IntStream.range(0, all.size()).boxed().toList()
            : copy.columns().stream().map(table::position).toList();
    for (int position : positions) {
      TypeName type = table.column(position).type();
      // Only a source can check the one, and the other gives a bare number another unit.
      if (type.type().contains(part -> part.kind() == Kind.OPAQUE) || type.lastField() != null) {
        throw new AccioException(
                ErrorCode.UNSUPPORTED,
                "COPY FROM does not support the type of %s.%s."
                    .formatted(table.label(), all.get(position).name()))
            .withHint("Leave the column out, or copy into a column of type text.");
      }
    }
    return positions.stream().map(all::get).toList();
  }

  /** The INSERT fits a string to its column. */
  private static SqlType stagedType(Column column) {
    SqlType type = Collation.without(column.type());
    return type.kind().isString() ? SqlType.TEXT : type;
  }
}
