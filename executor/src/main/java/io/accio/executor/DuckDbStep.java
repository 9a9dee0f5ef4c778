package io.accio.executor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;

import io.accio.core.PlanColumn;
import io.accio.core.Pushdown;
import io.accio.core.RetryReason;
import io.accio.core.RewritePlan;
import io.accio.duckdb.DuckDbError;
import io.accio.parse.Keywords;
import io.accio.target.LocalTable;
import io.accio.transfer.Cancellation;
import io.accio.transfer.ConnectionCanceller;
import io.accio.transfer.Fetch;
import io.accio.transfer.ReadColumn;
import io.accio.transfer.Transfer;
import io.accio.transfer.duckdb.DuckDbStream;
import io.accio.types.SqlType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * One query's session in DuckDB. Each fetch lands in a temporary table, which can spill, is hidden
 * from other queries, and goes with the session. The session runs one statement at a time.
 *
 * <p>The local query reserves its memory once the rows are in: their size is then known, and the
 * sources have been let go.
 */
final class DuckDbStep implements LocalStep {
  private final RewritePlan plan;
  private final LocalDatabase database;
  private final AdmissionQueue.Ticket ticket;
  private final BufferAllocator allocator;
  private final Cancellation stop;
  private final Executor threads;
  private final List<TableLoader> loaders = new ArrayList<>();
  private final Map<String, PointLoader> points = new HashMap<>();
  private final Set<String> created = new HashSet<>();
  private final AtomicLong fetchedBytes = new AtomicLong();
  private Cancellation.@Nullable Registration storeReader;
  private @Nullable DuckDBConnection session;
  private @Nullable ConnectionCanceller interrupter;
  private @Nullable DuckDbStream rows;

  DuckDbStep(
      RewritePlan plan,
      LocalDatabase database,
      AdmissionQueue.Ticket ticket,
      BufferAllocator allocator,
      Cancellation stop,
      Executor threads) {
    this.plan = plan;
    this.database = database;
    this.ticket = ticket;
    this.allocator = allocator;
    this.stop = stop;
    this.threads = threads;
  }

  @Override
  public Fetch.Destination destination(Pushdown pushdown) {
    TableLoader loader =
        new TableLoader(
            allocator,
            batches -> store(Keywords.quote(pushdown.name()), pushdown.columns(), batches));
    loaders.add(loader);

    if (pushdown.estimatedRows() != 1) {
      return counted(loader);
    }
    PointLoader point = new PointLoader(pushdown, allocator, loader, this::execute);
    points.put(pushdown.name(), point);
    return counted(point);
  }

  @Override
  public Optional<List<@Nullable String>> onlyRow(String pushdown) {
    return Optional.ofNullable(points.get(pushdown)).flatMap(PointLoader::onlyRow);
  }

  @Override
  public synchronized Optional<List<List<String>>> read(String sql, int width, long most) {
    stop.check();
    ticket.rowsCame();
    List<PlanColumn> columns = nCopies(width, new PlanColumn("key", SqlType.TEXT, "", "a key"));
    List<List<String>> keys = Stream.<List<String>>generate(ArrayList::new).limit(width).toList();
    try (DuckDbStream stream =
            DuckDbStream.open(session(), sql, PlannedFetch.columns(columns), allocator);
        VectorSchemaRoot root = VectorSchemaRoot.create(ArrowSchemas.stored(columns), allocator)) {
      for (ArrowRecordBatch next = stream.next(); next != null; next = stream.next()) {
        try (ArrowRecordBatch batch = next) {
          if (keys.get(0).size() + batch.getLength() > most) {
            return Optional.empty();
          }
          new VectorLoader(root).load(batch);
        }
        for (int column = 0; column < width; column++) {
          VarCharVector texts = (VarCharVector) root.getVector(column);
          for (int row = 0; row < root.getRowCount(); row++) {
            keys.get(column).add(new String(texts.get(row), UTF_8));
          }
        }
      }
      return Optional.of(keys);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  @Override
  public @Nullable ArrowRecordBatch next(Transfer transfer) {
    try {
      if (rows == null) {
        // DuckDB's first start overlaps the sources' work.
        DuckDBConnection connection = session();
        transfer.await();
        reserve(connection);
        rows = answer(connection);
      }
      return rows.next();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  @Override
  public synchronized void close() {
    loaders.forEach(TableLoader::discard);
    if (interrupter != null) {
      interrupter.close();
    }
    try (Cancellation.Registration unusedReader = storeReader;
        DuckDBConnection unused = session) {
      if (rows != null) {
        rows.close();
      }
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    } finally {
      ticket.release();
    }
  }

  private Fetch.Destination counted(Fetch.Destination destination) {
    return new Fetch.Destination() {
      @Override
      public void accept(ArrowRecordBatch batch) {
        fetchedBytes.addAndGet(batch.computeBodyLength());
        ticket.rowsCame();
        destination.accept(batch);
      }

      @Override
      public void finish() {
        ticket.rowsCame();
        destination.finish();
      }
    };
  }

  /**
   * A query may need all of a stored table or one row. Asking DuckDB which is worth a wait only.
   */
  private void reserve(DuckDBConnection connection) {
    long fetched = fetchedBytes.get();
    long stored = MemoryEstimates.stored(plan);
    if (!ticket.tryReserve(Math.max(fetched, stored))) {
      long held =
          database.admission().isSmall(stored)
              ? stored
              : MemoryEstimates.held(connection, plan.local().sql());
      ticket.reserve(Math.max(fetched, held), stop);
    }
  }

  private DuckDbStream answer(DuckDBConnection connection) throws SQLException {
    List<ReadColumn> columns = PlannedFetch.columns(plan.columns());
    try {
      return DuckDbStream.open(connection, plan.local().sql(), columns, allocator);
    } catch (SQLException e) {
      if (!DuckDbError.OPTIMIZER_FAILED.isIn(e)) {
        throw e;
      }
      RetryReason.OPTIMIZER_FAILED.log();
      execute("SET SESSION enable_optimizer = false");
      return DuckDbStream.open(connection, plan.local().sql(), columns, allocator);
    }
  }

  private synchronized DuckDBConnection session() throws SQLException {
    if (session == null) {
      if (storeReader == null && !plan.localTables().isEmpty()) {
        storeReader = database.storeReaders().add(stop);
      }
      DuckDBConnection connection = database.connect();
      session = connection;
      // Keys that are read from a view must be of the same epoch as the answer.
      connection.setAutoCommit(
          plan.localTables().isEmpty()
              || plan.pushdowns().stream().allMatch(each -> each.keyFilters().sets().isEmpty()));
      interrupter =
          new ConnectionCanceller(stop, threads, () -> DuckDbStream.interrupt(connection));
      plan.localTables().stream()
          .filter(table -> table.computed() != null)
          .forEach(this::storeComputed);
    }
    return session;
  }

  private void storeComputed(LocalTable table) {
    TableLoader loader =
        new TableLoader(
            allocator, batches -> store(table.from(), ComputedTables.columns(table), batches));
    try {
      ComputedTables.write(table, allocator, loader);
    } finally {
      loader.discard();
    }
  }

  private synchronized void execute(String sql) {
    stop.check();
    try (Statement statement = session().createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Takes the batches out of the queue and adds them to a table. */
  private synchronized void store(
      String table, List<PlanColumn> columns, Queue<ArrowRecordBatch> batches) {
    stop.check();
    String into =
        (created.add(table) ? "CREATE TEMPORARY TABLE %s AS" : "INSERT INTO %s").formatted(table);
    try {
      ArrowImport.run(session(), into, columns, batches, allocator);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }
}
