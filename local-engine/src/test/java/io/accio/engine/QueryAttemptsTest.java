package io.accio.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.core.RetryReason;
import io.accio.engine.query.QueryAttempts;
import io.accio.engine.query.QueryOptions;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueryAttemptsTest {
  private final RetryingRunner plans = new RetryingRunner(LocalConfig.DEFAULT);
  private final List<Boolean> allowedCopies = new ArrayList<>();
  private final QueryAttempts attempts =
      new QueryAttempts(
          plans.runner,
          plans.runner::readers,
          settings -> {
            allowedCopies.add(settings.allowsCopies());
            return plans.lookup(settings);
          },
          QueryOptions.DEFAULT,
          new Cancellation());

  @AfterEach
  void close() {
    plans.close();
  }

  @Test
  void aQueryWhoseTableChangedIsPlannedAgain() {
    String planned =
        attempts.plan(
            (lookup, options) -> allowedCopies.size() == 1 ? fail(ErrorCode.STALE_PLAN) : "plan");

    assertThat(planned).isEqualTo("plan");
    assertThat(attempts.retries()).containsExactly(RetryReason.TABLES_CHANGED);
  }

  @Test
  void tablesThatKeepChangingAreReadAtTheirSourcesBeforeItGivesUp() {
    assertThatThrownBy(() -> attempts.plan((lookup, options) -> fail(ErrorCode.STALE_PLAN)))
        .hasMessage("STALE_PLAN");

    assertThat(allowedCopies).containsExactly(true, true, true, false, false);
  }

  @Test
  void aFailureWithNoReasonToRetryIsThrownAtOnce() {
    assertThatThrownBy(() -> attempts.plan((lookup, options) -> fail(ErrorCode.INTERNAL)))
        .hasMessage("INTERNAL");

    assertThat(attempts.retries()).isEmpty();
  }

  private static String fail(ErrorCode code) {
    throw new AccioException(code, code.name());
  }
}
