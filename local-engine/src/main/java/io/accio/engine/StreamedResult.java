package io.accio.engine;

import io.accio.core.PlanColumn;
import io.accio.core.RewritePlan;
import io.accio.executor.ResultStream;
import io.accio.types.Zone;
import io.accio.types.ZonedText;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Shows the executor's stream through the public API. */
record StreamedResult(ResultStream stream, Zone timeZone) implements QueryResult, Rows {
  @Override
  public List<PlanColumn> columns() {
    return stream.columns();
  }

  @Override
  public RewritePlan plan() {
    return stream.plan();
  }

  @Override
  public ArrowReader batches() {
    return stream.batches();
  }

  @Override
  public Rows rows() {
    return this;
  }

  @Override
  public boolean readStored(StoredRowReader reader) {
    return stream.cursor().read(reader::read);
  }

  @Override
  public QueryStatistics statistics() {
    return new QueryStatistics(stream.planning(), stream.waiting(), stream.fetches());
  }

  @Override
  public boolean next() {
    return stream.cursor().next();
  }

  @Override
  public @Nullable Object value(int column) {
    return stream.cursor().value(column);
  }

  @Override
  public @Nullable String text(int column) {
    String text = stream.cursor().text(column);
    return text == null ? null : ZonedText.print(columns().get(column).type(), text, timeZone);
  }

  @Override
  public void close() {
    stream.close();
  }
}
