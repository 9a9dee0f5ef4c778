package io.accio.core;

import static io.accio.core.Shop.reading;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the planner learns from the counts of finished fetches. */
class FeedbackTest {
  /** PostgreSQL takes this filter to keep one row in 200. */
  private static final String QUERY =
      "SELECT o.total FROM crm.customer c JOIN shop.orders o ON o.customer = c.id WHERE c.id = c.id + 0";

  private static final Duration TIME = Duration.ofMillis(5);

  @Test
  void aCountCorrectsTheNextPlan() {
    try (Rewriter rewriter = Shop.open()) {
      RewritePlan first = rewriter.rewrite(QUERY);
      assertThat(reading(first, "orders").dependsOn()).isNotEmpty();

      reading(first, "customer").feedback().fetched(5000, 50_000, TIME, false);

      RewritePlan second = rewriter.rewrite(QUERY);
      assertThat(reading(second, "customer").estimatedRows()).isEqualTo(5000);
      assertThat(reading(second, "orders").dependsOn()).isEmpty();
    }
  }

  @Test
  void aFetchThatWasSentKeysCorrectsTheirEffectButNotItsTable() {
    try (Rewriter rewriter = Shop.open()) {
      RewritePlan first = rewriter.rewrite(QUERY);
      reading(first, "orders").feedback().fetched(1, 10, TIME, true);
      assertThat(reading(rewriter.rewrite(QUERY), "orders").estimatedRows()).isEqualTo(1);
      RewriteOptions noKeys = RewriteOptions.DEFAULT.without(Optimization.KEY_FILTERS);
      assertThat(reading(rewriter.rewrite(QUERY, List.of(), noKeys), "orders").estimatedRows())
          .isEqualTo(100_000);
    }
  }
}
