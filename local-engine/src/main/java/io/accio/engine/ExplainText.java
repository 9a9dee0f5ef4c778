package io.accio.engine;

import io.accio.engine.Outline.Fact;
import io.accio.engine.Outline.Step;
import java.util.ArrayList;
import java.util.List;

/** An outline as indented lines. */
final class ExplainText {
  private ExplainText() {}

  static String of(Outline outline) {
    List<String> lines = new ArrayList<>();
    for (Step step : outline.pushdowns()) {
      String subject = step.subject().isEmpty() ? "" : ": " + step.subject();
      add("Pushdown " + step.name() + " in " + step.place() + subject, step, lines);
    }
    add("Local query in " + outline.local().place(), outline.local(), lines);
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
