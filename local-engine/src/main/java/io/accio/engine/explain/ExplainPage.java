package io.accio.engine.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.accio.engine.explain.ExplainOutline.Fact;
import io.accio.engine.explain.ExplainOutline.Run;
import io.accio.engine.explain.ExplainOutline.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** An outline as one page: totals, the graph, the timeline, and each step with its SQL. */
public final class ExplainPage {
  /** As many as the style sheet has. */
  private static final int COLOURS = 6;

  private final ExplainOutline outline;
  private final HtmlBuilder page = new HtmlBuilder();

  private ExplainPage(ExplainOutline outline) {
    this.outline = outline;
  }

  public static String of(ExplainOutline outline, List<String> notes) {
    return new ExplainPage(outline).write(notes);
  }

  /** The class that gives a step the colour of its source. */
  static String colour(ExplainOutline outline, Step step) {
    List<String> sources =
        outline.pushdowns().stream().map(Step::place).distinct().sorted().toList();
    return step.equals(outline.local())
        ? "local"
        : "source" + sources.indexOf(step.place()) % COLOURS;
  }

  private String write(List<String> notes) {
    Run run = outline.run();
    String title = run == null ? "EXPLAIN" : "EXPLAIN ANALYZE";
    page.add(
        """
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>%s - Accio</title>
        <style>%s</style>
        <h1>%s</h1>""",
        title, styleSheet(), title);
    facts("totals", outline.totals());
    page.add("<h2>Graph</h2>");
    page.add(
        "<p>Solid arrows carry rows, and are wider for more. Dashed arrows carry join keys into a later query.</p>");
    new ExplainGraph(outline, page).draw();
    if (run != null) {
      page.add("<h2>Timeline</h2>");
      page.add("<p>A dotted line is a wait for a connection or for keys.</p>");
      new ExplainTimeline(outline, run, page).draw();
    }
    page.add("<h2>Queries</h2>");
    List<Step> steps = outline.steps();
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      page.add("<section id='step%d' class='%s'>", index, colour(outline, step));
      page.add("<h3>%s <small>%s</small></h3>", step.name(), step.subject());
      facts("facts", step.facts());
      page.add("<pre>%s</pre></section>", step.sql());
    }
    if (!notes.isEmpty()) {
      page.add("<h2>Replicas and views</h2><pre>%s</pre>", String.join("\n", notes));
    }
    page.add("</html>");
    return page.toString();
  }

  private void facts(String style, List<Fact> facts) {
    page.add("<dl class='%s'>", style);
    facts.forEach(fact -> page.add("<div><dt>%s</dt><dd>%s</dd></div>", fact.label(), fact.text()));
    page.add("</dl>");
  }

  /** It holds none of the characters that are escaped. */
  private static String styleSheet() {
    try {
      return Resources.toString(Resources.getResource(ExplainPage.class, "explain.css"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
