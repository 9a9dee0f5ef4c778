package io.accio.store.table;

import io.accio.executor.MemoryLimitException;
import io.accio.executor.ResultStream;
import io.accio.parse.Name;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One session's temporary tables. Any thread may read their names. */
public final class TemporaryTables {
  private final Namespace namespace = new Namespace();

  public Namespace namespace() {
    return namespace;
  }

  /** Gives the number of rows that it has taken from the answer, if there is one. */
  public long create(
      Store store, UserTable table, @Nullable ResultStream answer, Cancellation cancellation) {
    return store
        .threads()
        .get(
            cancellation,
            stop -> {
              try (StagedRows rows =
                  answer == null ? null : TableTransaction.stage(store, answer, stop)) {
                inTransaction(
                    store, rows == null ? 0 : rows.bytes(), stop, sql -> table.create(sql, rows));
                namespace.add(table);
                return rows == null ? 0 : rows.rows();
              }
            });
  }

  public void rename(UserTable table, Name to) {
    String from = table.name();
    if (namespace.isFree(to, false)) {
      table.setName(to.text());
      namespace.renamed(Map.of(from, table));
    }
  }

  public void drop(Store store, List<? extends SchemaObject> tables) {
    tables.forEach(namespace::remove);
    store
        .threads()
        .runUnlessStopped(
            stop ->
                tables.forEach(
                    table -> store.dropScratchTable(((UserTable) table).qualifiedTable())));
  }

  /**
   * Changes temporary tables, which takes a transaction of its own as they are in another database.
   */
  static void inTransaction(
      Store store, long rowBytes, Cancellation stop, Consumer<StoreConnection> work) {
    store
        .admission()
        .run(
            rowBytes,
            stop,
            () -> {
              try (StoreConnection sql = store.connect()) {
                sql.run("BEGIN");
                work.accept(sql);
                try {
                  sql.run("COMMIT");
                } catch (MemoryLimitException e) {
                  // DuckDB may have committed all the same, so the work must not be done again.
                  throw e.restated(
                      e.code(),
                      "Memory ran out while a temporary table was being changed, so the change may or may not have been made.");
                }
              }
            });
  }
}
