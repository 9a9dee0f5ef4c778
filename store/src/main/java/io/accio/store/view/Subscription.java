package io.accio.store.view;

import static java.util.Objects.requireNonNull;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.executor.BatchSource;
import io.accio.executor.LocalErrors;
import io.accio.store.NamedColumn;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.store.StoreMetadata;
import io.accio.transfer.Cancellation;
import io.accio.transfer.ReadColumn;
import io.accio.transfer.duckdb.DuckDbStream;
import io.accio.types.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * A view's rows and then its changes, read from its log on the reader's own thread. What is to be
 * read next is first copied to a temporary table, so that a slow reader holds no transaction open.
 */
public final class Subscription implements BatchSource {
  /**
   * What to stream.
   *
   * @param after the epoch that the reader has; null to start with the view's rows
   * @param progress whether a row with a diff of 0 says each time that an epoch is whole
   */
  public record Request(View view, @Nullable Long after, boolean progress) {
    public List<PlanColumn> columns() {
      Stream<NamedColumn> own =
          Stream.of(
              new NamedColumn("epoch", SqlType.BIGINT), new NamedColumn("diff", SqlType.BIGINT));
      return Stream.concat(own, view.columns().stream())
          .map(
              field ->
                  new PlanColumn(
                      field.name(),
                      field.type(),
                      DuckDbSyntax.typeName(field.type()),
                      view.label() + "." + field.name()))
          .toList();
    }
  }

  private final Store store;
  private final Request request;
  private final View view;
  private final List<ReadColumn> columns;
  private final BufferAllocator allocator;
  private final Cancellation stop;
  private @Nullable StoreConnection connection;
  private @Nullable DuckDbStream unread;
  private @Nullable ArrowRecordBatch ahead;
  private long position;

  public Subscription(Store store, Request request, BufferAllocator allocator, Cancellation stop) {
    this.store = store;
    this.request = request;
    this.view = request.view();
    this.columns =
        request.columns().stream().map(each -> new ReadColumn(each.type(), each.origin())).toList();
    this.allocator = allocator;
    this.stop = stop;
    stop.onCancel(() -> store.threads().executor().execute(this::release));
  }

  @Override
  public synchronized void start() {
    Long after = request.after();
    view.awaitPresent(stop);
    if (after == null) {
      copyRows();
    } else if (after > store.epoch()) {
      throw new AccioException(
          ErrorCode.INVALID_VALUE,
          "There has been no epoch %s: the last is %s.".formatted(after, store.epoch()));
    } else {
      position = after;
      view.log().mark(this, position);
      requireRetained();
    }
  }

  @Override
  public synchronized ArrowRecordBatch next() {
    readAhead(true);
    ArrowRecordBatch batch = requireNonNull(ahead);
    ahead = null;
    return batch;
  }

  @Override
  public synchronized boolean isReady() {
    readAhead(false);
    return ahead != null;
  }

  @Override
  public RuntimeException fail(Throwable failure) {
    return stop.fail(failure);
  }

  @Override
  public void close() {
    stop.cancel();
    release();
  }

  private void readAhead(boolean wait) {
    try {
      stop.check();
      while (ahead == null && (unread == null || (ahead = unread.next()) == null)) {
        closeUnread();
        if (!wait && view.unchangedSince() <= position) {
          return;
        }
        awaitChanges();
        copyChanges();
        stop.check();
      }
    } catch (SQLException e) {
      throw stop.fail(LocalErrors.translate(e));
    } catch (RuntimeException e) {
      throw stop.fail(e);
    }
  }

  private void copyRows() {
    view.log().mark(this, view.unchangedSince());
    StoreConnection sql = connection();
    do {
      view.awaitCurrent(stop);
      try (Cancellation.Registration unused = store.reading()) {
        sql.run("BEGIN");
        position = sql.number(StoreMetadata.EPOCH);
        copy(
            "SELECT %s::BIGINT AS epoch, 1::BIGINT AS diff, %s FROM %s"
                .formatted(
                    position, String.join(", ", view.storedColumns()), view.qualifiedTable()));
        sql.run("COMMIT");
      }
    } while (!view.health().isCurrent());
    stream();
  }

  private void awaitChanges() {
    while (view.unchangedSince() <= position) {
      if (view.isDue()) {
        view.awaitPresent(stop);
      } else {
        view.awaitCurrent(stop);
      }
      store
          .threads()
          .await(
              stop,
              () -> view.unchangedSince() > position || !view.health().isCurrent() || view.isDue());
    }
  }

  private void copyChanges() {
    long end = view.unchangedSince();
    try (Cancellation.Registration unused = store.reading()) {
      copy(
          "FROM %s.%s WHERE epoch > %s AND epoch <= %s ORDER BY epoch, diff"
              .formatted(Store.NAME, view.log().table(), position, end));
    }
    requireRetained();
    position = end;
    stream();
  }

  private void copy(String query) {
    try {
      connection().run("CREATE OR REPLACE TEMPORARY TABLE unread AS %s", query);
    } catch (AccioException e) {
      if (view.isDropped()) {
        view.awaitCurrent(stop);
      }
      throw e;
    }
  }

  private void stream() {
    view.log().mark(this, position);
    if (request.progress()) {
      connection().run("INSERT INTO unread (epoch, diff) VALUES (%d, 0)", position);
    }
    try {
      unread = DuckDbStream.open(connection().jdbc(), "FROM unread", columns, allocator);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  private void requireRetained() {
    long start = view.log().start();
    if (position < start) {
      throw new AccioException(
          ErrorCode.NOT_RETAINED,
          ("The changes of %s after epoch %s are not kept: the oldest epoch to go on from is %s."
                  + " Subscribe without AFTER to start again from its rows.")
              .formatted(view.label(), position, start));
    }
  }

  private StoreConnection connection() {
    stop.check();
    if (connection == null) {
      connection = store.connect();
    }
    return connection;
  }

  private void closeUnread() throws SQLException {
    try (DuckDbStream unused = unread;
        ArrowRecordBatch unusedBatch = ahead) {
      unread = null;
      ahead = null;
    }
  }

  private synchronized void release() {
    view.log().unmark(this);
    try (StoreConnection unused = connection) {
      connection = null;
      closeUnread();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }
}
