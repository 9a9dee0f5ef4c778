package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.activity.SessionActivity;
import io.accio.function.EffectFunction;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What each {@link EffectFunction} does. Arguments and results are their types' texts. */
final class SessionFunctions {
  private SessionFunctions() {}

  static @Nullable String call(
      EffectFunction function, List<@Nullable String> arguments, StatementContext context) {
    return switch (function) {
      case PG_CANCEL_BACKEND -> signal(arguments.get(0), SessionActivity::cancel, context);
      case PG_TERMINATE_BACKEND -> signal(arguments.get(0), SessionFunctions::terminate, context);
      case PG_RELOAD_CONF -> reload(context);
      case SET_CONFIG ->
          SettingStatements.setConfig(
              arguments.get(0), arguments.get(1), "t".equals(arguments.get(2)), context);
    };
  }

  private static @Nullable String signal(
      @Nullable String pid, Consumer<SessionActivity> action, StatementContext context) {
    if (pid == null) {
      return null;
    }
    Optional<SessionActivity> target = context.accio().activity().session(Integer.parseInt(pid));
    if (target.isEmpty()) {
      return "f";
    } else if (!context.executor().current().user().oversees(target.get().caller().userId())) {
      throw new AccioException(ErrorCode.NOT_ALLOWED, "The session " + pid + " is another user's.")
          .withHint("Only its own user or a superuser may cancel or end it.");
    }
    action.accept(target.get());
    return "t";
  }

  private static void terminate(SessionActivity session) {
    session.terminate(
        new AccioException(ErrorCode.TERMINATED, "pg_terminate_backend has ended this session."));
  }

  private static String reload(StatementContext context) {
    if (!context.session().rights().isSuperuser()) {
      throw new AccioException(
          ErrorCode.NOT_ALLOWED, "Only a superuser may reload the configuration.");
    }
    context.accio().administration().reload();
    return "t";
  }
}
