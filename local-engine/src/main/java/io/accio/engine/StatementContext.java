package io.accio.engine;

import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one run of a statement has to work with. */
record StatementContext(
    StatementExecutor executor, List<@Nullable Object> parameters, Cancellation cancellation) {
  Accio accio() {
    return executor.accio();
  }

  Session session() {
    return executor.session();
  }

  Settings settings() {
    return executor.current().settings();
  }

  Transactions transactions() {
    return executor.transactions();
  }

  QueryRunner queries() {
    return executor.queries(null, cancellation);
  }
}
