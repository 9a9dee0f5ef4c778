package io.accio.engine;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.OwnName;
import io.accio.parse.Privilege;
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
    return apply(
        insert, privileges(insert), List.of(), queries -> queries.with(rows), cancellation);
  }

  Outcome truncate(Statement.Truncate truncate, Cancellation cancellation) {
    // A wrong name must not leave the tables before it emptied in an open transaction.
    List<Privilege> needed = List.of(Privilege.TRUNCATE);
    truncate.tables().forEach(each -> target(own.resolve(each.table(), cancellation), needed));
    truncate
        .tables()
        .forEach(each -> apply(each, needed, List.of(), UnaryOperator.identity(), cancellation));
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
    UserTable table = target(own.resolve(write.table(), cancellation), privileges(write));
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
    return apply(write, privileges(write), parameters, UnaryOperator.identity(), cancellation);
  }

  private long apply(
      Statement.Write write,
      List<Privilege> needed,
      List<@Nullable Object> parameters,
      UnaryOperator<QueryRunner> extension,
      Cancellation cancellation) {
    OwnName name = own.resolve(write.table(), cancellation);
    // Only those who may write get to wait for their turn, during which the table may change.
    UserTable named = target(name, needed);
    StoreCatalog catalog = own.store().holding(name.name());
    Duration wait = executor.current().settings().get(Settings.LOCK_TIMEOUT);
    TableTransaction transaction = executor.transactions().current().tables(catalog::transaction);
    transaction.lock(named, wait, cancellation);
    UserTable table = target(name, needed);
    QueryRunner queries = extension.apply(executor.queries(table, cancellation));
    try (StreamedResult answer = queries.query(queryOf(write, table, queries), parameters)) {
      return catalog
          .store()
          .threads()
          .get(cancellation, stop -> transaction.apply(write, table, answer.stream(), stop));
    }
  }

  @CanIgnoreReturnValue
  private UserTable target(OwnName name, List<Privilege> needed) {
    UserTable table = (UserTable) own.get(name, Statement.Kind.TABLE);
    needed.forEach(privilege -> own.require(privilege, table));
    return table;
  }

  /** A condition or a new value can tell what the rows hold, by its count or its error. */
  private static List<Privilege> privileges(Statement.Write write) {
    if (write instanceof Statement.Insert insert) {
      return insert.onConflict() != null && insert.onConflict().updates()
          ? List.of(Privilege.INSERT, Privilege.UPDATE, Privilege.SELECT)
          : List.of(Privilege.INSERT);
    } else if (write instanceof Statement.Delete delete) {
      return delete.where() == null
          ? List.of(Privilege.DELETE)
          : List.of(Privilege.DELETE, Privilege.SELECT);
    }
    return List.of(Privilege.UPDATE, Privilege.SELECT);
  }

  private static Statement.Select queryOf(
      Statement.Write write, UserTable table, QueryRunner queries) {
    return new WriteQueries(table, write.text(), queries.settings().timeZone())
        .of(write, query -> queries.describe(query).columns().size());
  }
}
