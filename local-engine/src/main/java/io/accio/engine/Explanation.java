package io.accio.engine;

import io.accio.core.RewritePlan;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan as people read it, with what it cost if it was run. */
public final class Explanation {
  /**
   * One run of a plan to its last row.
   *
   * @param rows of the answer
   * @param time all of it, planning included
   */
  public record Analysis(QueryStatistics statistics, long rows, Duration time) {}

  private final RewritePlan plan;
  private final @Nullable Analysis analysis;

  Explanation(RewritePlan plan, @Nullable Analysis analysis) {
    this.plan = plan;
    this.analysis = analysis;
  }

  /** Of a plan that has not run. */
  public static Explanation of(RewritePlan plan) {
    return new Explanation(plan, null);
  }

  public RewritePlan plan() {
    return plan;
  }

  /** Empty if the plan was not run. */
  public Optional<Analysis> analysis() {
    return Optional.ofNullable(analysis);
  }

  /** The lines that the EXPLAIN statement gives. */
  public String toText() {
    return ExplainText.of(Outline.of(plan, analysis));
  }

  /** A page with the graph, and the timeline of a run. It has no scripts and loads nothing. */
  public String toHtml() {
    return ExplainPage.of(Outline.of(plan, analysis));
  }
}
