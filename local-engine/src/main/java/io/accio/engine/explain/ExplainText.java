package io.accio.engine.explain;

import io.accio.engine.explain.ExplainOutline.Fact;
import io.accio.engine.explain.ExplainOutline.Step;
import java.util.ArrayList;
import java.util.List;

/** An outline as indented lines. */
public final class ExplainText {
  private ExplainText() {}

  public static String of(ExplainOutline outline) {
    List<String> lines = new ArrayList<>();
    for (Step step : outline.pushdowns()) {
      add("Pushdown " + step.name() + " " + step.subject(), step, lines);
    }
    add("Local query " + outline.local().subject(), outline.local(), lines);
    outline.totals().forEach(fact -> lines.add(line(fact)));
    return String.join("\n", lines) + "\n";
  }

  private static void add(String heading, Step step, List<String> lines) {
    lines.add(heading);
    step.facts().forEach(fact -> lines.add("  " + line(fact)));
    lines.add("  SQL:");
    step.sql().lines().forEach(line -> lines.add("    " + line));
  }

  private static String line(Fact fact) {
    return fact.label() + ": " + fact.text();
  }
}
