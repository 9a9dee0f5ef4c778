package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.Copy;
import io.accio.parse.Privilege;
import io.accio.setting.Settings;
import io.accio.store.Store;
import io.accio.store.table.CopiedRows;
import io.accio.store.table.UserTable;
import io.accio.transfer.Cancellation;
import io.accio.transfer.arrow.BatchWriter;
import io.accio.types.Zone;
import java.util.List;
import java.util.OptionalLong;

/** Runs COPY as the query or the INSERT that it stands for, so that the same checks bind it. */
final class CopyStatements {
  private CopyStatements() {}

  static Outcome to(Copy.To copy, StatementContext context) {
    CopyClient client = client(context, "Run the query itself.");
    return done(
        client.send(
            copy,
            () ->
                (Outcome.Result)
                    context.executor().run(copy.query(), List.of(), context.cancellation())));
  }

  static Outcome from(Copy.From copy, StatementContext context) {
    CopyClient client = client(context, "Use INSERT, which can also read a file as a source.");
    Cancellation cancellation = context.cancellation();
    OwnTables own = context.executor().own();
    TableWriter writer = context.executor().writer();
    // Whatever would refuse the INSERT must do so before the client sends its rows.
    context.executor().describe(CopiedRows.sample(copy), cancellation);
    UserTable table = own.table(copy.table(), cancellation);
    own.require(Privilege.INSERT, table);
    Store store = own.store().holding(copy.table().name()).store();
    try (CopiedRows rows = new CopiedRows(store, copy, table, cancellation);
        BatchWriter batch = new BatchWriter(rows.batchColumns(), rows)) {
      Zone zone = context.settings().get(Settings.TIME_ZONE);
      client.receive(copy, new RowLoader(table.label(), rows.columns(), batch, zone));
      batch.flush();
      return done(writer.insert(rows.insert(), rows.finish(), cancellation));
    }
  }

  private static CopyClient client(StatementContext context, String instead) {
    CopyClient client = context.session().copyClient();
    if (client == null) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "COPY is supported only by the server.")
          .withHint(instead);
    }
    return client;
  }

  private static Outcome done(long rows) {
    return new Outcome.Done("COPY", OptionalLong.of(rows), List.of());
  }
}
