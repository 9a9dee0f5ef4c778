package io.accio.engine;

import io.accio.core.RewritePlan;
import io.accio.engine.explain.ExplainOutline;
import io.accio.engine.explain.ExplainPage;
import io.accio.engine.explain.ExplainText;
import java.time.Duration;
import java.util.List;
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
  private final List<String> notes;

  Explanation(RewritePlan plan, @Nullable Analysis analysis) {
    this(plan, analysis, List.of());
  }

  private Explanation(RewritePlan plan, @Nullable Analysis analysis, List<String> notes) {
    this.notes = List.copyOf(notes);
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
    String text = ExplainText.of(outline());
    return notes.isEmpty() ? text : text.stripTrailing() + "\n\n" + String.join("\n", notes) + "\n";
  }

  /** With lines on the views and copies that the plan reads, which follow it. */
  Explanation withNotes(List<String> lines) {
    return new Explanation(plan, analysis, lines);
  }

  /** A page with the graph, and the timeline of a run. It has no scripts and loads nothing. */
  public String toHtml() {
    return ExplainPage.of(outline(), notes);
  }

  private ExplainOutline outline() {
    return ExplainOutline.of(plan, analysis == null ? null : runOf(analysis));
  }

  private static ExplainOutline.Run runOf(Analysis analysis) {
    QueryStatistics cost = analysis.statistics();
    return new ExplainOutline.Run(
        cost.planning(), cost.waiting(), cost.fetches(), analysis.rows(), analysis.time());
  }
}
