package io.accio.engine;

import com.google.common.collect.Lists;
import io.accio.parse.OwnName;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.table.WriteQueries;
import io.accio.target.LocalTable;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One session's INSERTs, UPDATEs and DELETEs, whose changes its open transaction holds. */
final class TableWriter {
  /** A batch of INSERTs is planned in pieces of about so many values. */
  private static final int VALUES_AT_ONCE = 10_000;

  private final StatementExecutor executor;
  private final OwnTables own;

  TableWriter(StatementExecutor executor) {
    this.executor = executor;
    this.own = executor.own();
  }

  Outcome write(
      Statement.Write write, List<@Nullable Object> parameters, Cancellation cancellation) {
    long rows = apply(write, parameters, cancellation);
    String tag =
        write instanceof Statement.Insert
            ? "INSERT"
            : write instanceof Statement.Update ? "UPDATE" : "DELETE";
    return new Outcome.Done(tag, OptionalLong.of(rows), List.of());
  }

  /** For an INSERT that reads these rows. */
  long insert(Statement.Insert insert, LocalTable rows, Cancellation cancellation) {
    return apply(insert, List.of(), queries -> queries.with(rows), cancellation);
  }

  Outcome truncate(Statement.Truncate truncate, Cancellation cancellation) {
    // A wrong name must not leave the tables before it emptied in an open transaction.
    truncate.tables().forEach(each -> own.table(each.table(), cancellation));
    truncate.tables().forEach(each -> apply(each, List.of(), cancellation));
    return Outcome.Done.of("TRUNCATE TABLE");
  }

  /** Runs it once for each list of parameters, and counts the rows of each run. */
  void writeAll(
      Statement.Write write,
      List<List<@Nullable Object>> runs,
      LongConsumer counts,
      Cancellation cancellation) {
    int piece = Math.max(1, VALUES_AT_ONCE / Math.max(1, write.parameterCount()));
    for (List<List<@Nullable Object>> some : Lists.partition(runs, piece)) {
      applyAll(write, some, counts, cancellation);
    }
  }

  List<SqlType> parameterTypes(Statement.Write write, Cancellation cancellation) {
    UserTable table = own.table(write.table(), cancellation);
    QueryRunner queries = executor.queries(table, cancellation);
    return queries.describe(queryOf(write, table, queries)).parameters();
  }

  private void applyAll(
      Statement.Write write,
      List<List<@Nullable Object>> runs,
      LongConsumer counts,
      Cancellation cancellation) {
    boolean even = runs.stream().allMatch(run -> run.size() == write.parameterCount());
    Optional<Statement.Insert> together =
        even && write instanceof Statement.Insert insert
            ? WriteQueries.repeated(insert, runs.size())
            : Optional.empty();
    if (together.isEmpty()) {
      for (List<@Nullable Object> run : runs) {
        counts.accept(apply(write, run, cancellation));
      }
      return;
    }
    List<@Nullable Object> parameters = new ArrayList<>();
    runs.forEach(parameters::addAll);
    long each = apply(together.get(), parameters, cancellation) / runs.size();
    runs.forEach(run -> counts.accept(each));
  }

  private long apply(
      Statement.Write write, List<@Nullable Object> parameters, Cancellation cancellation) {
    return apply(write, parameters, UnaryOperator.identity(), cancellation);
  }

  private long apply(
      Statement.Write write,
      List<@Nullable Object> parameters,
      UnaryOperator<QueryRunner> extension,
      Cancellation cancellation) {
    OwnName name = own.resolve(write.table(), cancellation);
    StoreCatalog catalog = own.store().holding(name.name());
    Duration wait = executor.current().settings().get(Settings.LOCK_TIMEOUT);
    TableTransaction transaction =
        executor.transactions().current().tables(() -> catalog.transaction(wait, cancellation));
    UserTable table = (UserTable) own.get(name, Statement.Kind.TABLE);
    QueryRunner queries = extension.apply(executor.queries(table, cancellation));
    try (StreamedResult answer = queries.query(queryOf(write, table, queries), parameters)) {
      return catalog
          .store()
          .threads()
          .get(cancellation, stop -> transaction.apply(write, table, answer.stream(), stop));
    }
  }

  private static Statement.Select queryOf(
      Statement.Write write, UserTable table, QueryRunner queries) {
    return new WriteQueries(table, write.text(), queries.settings().timeZone())
        .of(write, query -> queries.describe(query).columns().size());
  }
}
