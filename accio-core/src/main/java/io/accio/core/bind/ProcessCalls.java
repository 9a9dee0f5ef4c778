package io.accio.core.bind;

import io.accio.algebra.Clock;
import io.accio.algebra.Rex;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.EffectFunction;
import io.accio.parse.Expression.FunctionCall;
import io.accio.types.SqlType;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Binds the functions that are about Accio's sessions, which no source may be asked to run. */
final class ProcessCalls {
  private ProcessCalls() {}

  /** Empty for any other function. */
  static Optional<RexNode> bind(FunctionCall call, Binder binder) {
    Optional<EffectFunction> effect = EffectFunction.named(call.name());
    if (effect.isPresent()) {
      throw effect.get().misplaced();
    } else if (!call.arguments().isEmpty()) {
      return Optional.empty();
    }
    return switch (call.name()) {
      case "pg_backend_pid" ->
          Optional.of(Rex.constant(SqlType.INTEGER, "" + requireSession(call, binder)));
      case "pg_postmaster_start_time" -> {
        requireSession(call, binder);
        long start = ManagementFactory.getRuntimeMXBean().getStartTime();
        yield Optional.of(Clock.at(Instant.ofEpochMilli(start)));
      }
      default -> Optional.empty();
    };
  }

  private static int requireSession(FunctionCall call, Binder binder) {
    int session = binder.tables.session();
    if (session == 0 || !binder.settings.ofSession()) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED, call.name() + " can be used only in a query that a session runs.");
    }
    return session;
  }
}
