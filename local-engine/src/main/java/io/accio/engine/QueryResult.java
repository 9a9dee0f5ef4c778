package io.accio.engine;

import io.accio.core.PlanColumn;
import io.accio.core.RewritePlan;
import io.accio.executor.ArrowSchemas;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An answer, which streams once: as {@link #batches} or as {@link #rows}, and on one thread at a
 * time. Reading throws {@link io.accio.config.AccioException} if the query fails midway, so an
 * answer that ends is whole. Any thread may close it.
 */
public interface QueryResult extends AutoCloseable {
  /** The key under which each Arrow field's metadata holds its type, as PostgreSQL spells it. */
  String TYPE_KEY = ArrowSchemas.TYPE_KEY;

  List<PlanColumn> columns();

  RewritePlan plan();

  /**
   * The answer as Arrow batches. Each is valid until the next is loaded or this is closed. A
   * quotient or other free numeric is {@linkplain io.accio.types.DecimalExport rounded to a
   * decimal} here, while {@link #rows} keeps every digit.
   */
  ArrowReader batches();

  Rows rows();

  /**
   * Shows a reader the next of the {@link #rows} that lie in one batch, which is at least one. It
   * is the fastest way to exact values, and safe against a close from another thread.
   *
   * @return false, and without a call of the reader, if there are no more
   */
  boolean readStored(StoredRowReader reader);

  QueryStatistics statistics();

  /** Stops whatever still runs and releases everything that the query holds. */
  @Override
  void close();
}
