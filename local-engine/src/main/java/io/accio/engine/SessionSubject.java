package io.accio.engine;

import io.accio.engine.activity.Caller;
import io.accio.engine.activity.SessionActivity;
import io.accio.engine.activity.SessionRecord.State;
import io.accio.engine.query.QueryOptions;
import io.accio.setting.Settings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What other sessions are shown of one. */
record SessionSubject(Session session) implements SessionActivity.Subject {
  /** PostgreSQL, too, keeps no more of an application's name. */
  private static final int NAME_LENGTH = 63;

  @Override
  public Caller caller() {
    QueryOptions now = session.executor().current();
    String application = now.settings().get(Settings.APPLICATION_NAME);
    int shown = Math.min(NAME_LENGTH, application.codePointCount(0, application.length()));
    return new Caller(
        now.user().id(),
        now.user().name(),
        application.substring(0, application.offsetByCodePoints(0, shown)));
  }

  @Override
  public State idleState() {
    return switch (session.transactionStatus()) {
      case IDLE -> State.IDLE;
      case OPEN -> State.IN_TRANSACTION;
      case FAILED -> State.IN_FAILED_TRANSACTION;
    };
  }

  @Override
  public @Nullable Instant transactionStarted() {
    return session.executor().transactions().ifOpen().map(OpenTransaction::started).orElse(null);
  }
}
