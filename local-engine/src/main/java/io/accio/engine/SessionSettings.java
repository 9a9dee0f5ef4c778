package io.accio.engine;

import io.accio.engine.query.QueryOptions;
import io.accio.setting.Setting;
import io.accio.setting.Settings;
import java.util.List;
import java.util.function.Supplier;

/** One session's settings: those that last, and over them those that end with the transaction. */
final class SessionSettings {
  private static final Settings NONE = Settings.DEFAULT;

  /** What a rollback goes back to. */
  record State(Settings lasting, Settings local) {}

  private final QueryOptions initial;
  private final Supplier<Settings> configured;

  /** A name that the session has made up stays known, with no value, when its value is undone. */
  private Settings madeUp = NONE;

  private State state;
  private volatile QueryOptions current;

  SessionSettings(QueryOptions asked, Supplier<Settings> configured) {
    this.configured = configured;
    this.initial = asked.with(IdleTransactionGuard.capped(asked.settings(), configured.get()));
    this.state = new State(initial.settings(), NONE);
    this.current = initial;
  }

  QueryOptions current() {
    return current;
  }

  State state() {
    return state;
  }

  /** What the settings would be after a SET. With no values, that is a RESET. */
  Settings after(String name, List<String> values) {
    Settings now = current.settings();
    return IdleTransactionGuard.capped(
        values.isEmpty() ? now.reset(name, initial.settings()) : now.with(name, values),
        configured.get());
  }

  /** Likewise, for a value as SHOW would give it. */
  Settings after(String name, String text) {
    return IdleTransactionGuard.capped(current.settings().with(name, text), configured.get());
  }

  /** Gives one setting the value that it has in others, and keeps the transaction's modes. */
  void take(String name, Settings from, boolean local) {
    Setting<?> setting = Settings.named(name);
    if (!current.settings().has(name)) {
      madeUp = madeUp.with(name, "");
    }
    Settings overrides = state.local().withModesOf(current.settings());
    restore(
        local || Settings.isMode(setting)
            ? new State(state.lasting(), overrides.reset(name, from))
            : new State(state.lasting().reset(name, from), overrides.without(setting)));
  }

  void takeModes(Settings from) {
    restore(new State(state.lasting(), state.local().withModesOf(from)));
  }

  void resetAll() {
    restore(new State(initial.settings(), NONE.withModesOf(current.settings())));
  }

  /** Takes back the transaction's own values. */
  void endTransaction() {
    restoreLocal(new State(state.lasting(), NONE));
  }

  /** Takes back only what SET LOCAL has done since. */
  void restoreLocal(State earlier) {
    restore(new State(state.lasting(), earlier.local()));
  }

  void restore(State next) {
    if (!next.equals(state)) {
      state = next;
      current = initial.with(next.local().over(next.lasting()).over(madeUp));
    }
  }
}
