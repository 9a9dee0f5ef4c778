package io.accio.engine;

import com.google.common.collect.Maps;
import io.accio.config.ErrorCode;
import io.accio.core.system.scan.TableRows;
import io.accio.engine.query.QueryingSession;
import io.accio.parse.Secrets;
import java.util.Map;

/** The system tables that tell of the session itself. */
record SessionRows(StatementExecutor session) implements QueryingSession {
  @Override
  public TableRows<?> preparedStatements() {
    return TableRows.of(wanted -> session.prepared().all().entrySet())
        .column("name", Map.Entry::getKey)
        .column("statement", each -> Secrets.hiddenIn(each.getValue().sql()));
  }

  /** The portal with no name is the one that asks. */
  @Override
  public TableRows<?> cursors() {
    return TableRows.of(
            wanted -> Maps.filterKeys(session.cursors().all(), name -> !name.isEmpty()).entrySet())
        .column("name", Map.Entry::getKey)
        .column("statement", each -> Secrets.hiddenIn(each.getValue().sql()))
        .column("is_holdable", each -> each.getValue().isHeld())
        .column("is_binary", each -> each.getValue().isBinary())
        .fixed("is_scrollable", false);
  }

  @Override
  public void warn(String message) {
    session.warnings().add(Notice.warning(ErrorCode.INCOMPLETE, message));
  }
}
