package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SET, RESET and SHOW. */
final class SettingStatements {
  private SettingStatements() {}

  static Outcome set(Statement.Set set, StatementContext context) {
    apply(set, context.executor());
    return set.local() ? doneLocally("SET LOCAL", context) : Outcome.Done.of("SET");
  }

  static Outcome reset(Statement.Reset reset, StatementContext context) {
    if (reset.setting() == null) {
      context.executor().settings().resetAll();
    } else {
      apply(new Statement.Set(reset.setting(), List.of(), false), context.executor());
    }
    return Outcome.Done.of("RESET");
  }

  static List<String> columns(Statement.Show show) {
    return show.setting() == null
        ? List.of("name", "setting", "description")
        : List.of(Settings.named(show.setting().text()).name());
  }

  static List<List<String>> show(Statement.Show show, StatementContext context) {
    Settings settings = context.settings();
    return show.setting() == null
        ? Settings.all().stream()
            .map(each -> List.of(each.name(), settings.show(each), each.description()))
            .toList()
        : List.of(List.of(settings.show(show.setting().text())));
  }

  /** As {@code set_config}, whose value is one text even if it is a list. NULL is the default. */
  static String setConfig(
      @Nullable String name, @Nullable String value, boolean local, StatementContext context) {
    if (name == null) {
      throw new AccioException(ErrorCode.NULL_ARGUMENT, "set_config needs the name of a setting.");
    }
    SessionSettings settings = context.executor().settings();
    take(
        name,
        value == null ? settings.after(name, List.of()) : settings.after(name, value),
        local,
        context.executor());
    return context.settings().show(name);
  }

  static void apply(Statement.Set set, StatementExecutor executor) {
    String name = set.setting().text();
    take(name, executor.settings().after(name, set.values()), set.local(), executor);
  }

  /** Gives one setting the value that it has in {@code next}, if the transaction allows that. */
  private static void take(String name, Settings next, boolean local, StatementExecutor executor) {
    Settings now = executor.current().settings();
    OpenTransaction transaction = executor.transactions().current();
    if (Settings.isMode(Settings.named(name))
        && (transaction.hasQueried() || transaction.hasSavepoints())) {
      if (next.get(Settings.TRANSACTION_ISOLATION) != now.get(Settings.TRANSACTION_ISOLATION)) {
        throw tooLate("The isolation level");
      } else if (now.get(Settings.TRANSACTION_READ_ONLY)
          && !next.get(Settings.TRANSACTION_READ_ONLY)) {
        throw tooLate("READ WRITE");
      }
    }
    executor.settings().take(name, next, local);
  }

  /** The end of a statement whose effect ends with the transaction. */
  static Outcome doneLocally(String command, StatementContext context) {
    return context.transactions().current().isBlock()
        ? Outcome.Done.of("SET")
        : Outcome.Done.warning(
            "SET", ErrorCode.NO_TRANSACTION, command + " has no effect outside a transaction.");
  }

  private static AccioException tooLate(String what) {
    return new AccioException(
        ErrorCode.IN_TRANSACTION,
        what + " must be set before the transaction's first query or savepoint.");
  }
}
