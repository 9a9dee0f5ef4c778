package io.accio.engine.explain;

import io.accio.engine.explain.ExplainOutline.Run;
import io.accio.engine.explain.ExplainOutline.Span;
import io.accio.engine.explain.ExplainOutline.Step;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** Draws a bar for planning and for each step of a run, on one axis of time. */
record ExplainTimeline(ExplainOutline outline, Run run, HtmlBuilder page) {
  private static final int LABEL_WIDTH = 200;
  private static final int LABEL_CHARACTERS = 26;
  private static final int AXIS_WIDTH = 700;
  private static final int FIGURE_WIDTH = 70;
  private static final int ROW = 26;
  private static final int BAR = 16;
  private static final int MOST_TICKS = 8;

  void draw() {
    List<Step> steps = outline.steps();
    int bottom = (steps.size() + 1) * ROW;
    int width = LABEL_WIDTH + AXIS_WIDTH + FIGURE_WIDTH;
    page.add(
        "<svg role='img' aria-label='Timeline' width='%d' viewBox='0 0 %d %d'>",
        width, width, bottom + ROW);
    axis(bottom);
    Duration planning = run.planning();
    bar(0, "planning", "planning", new Span(Duration.ZERO, planning));
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      Span span = Objects.requireNonNull(step.span());
      if (index < outline.pushdowns().size()) {
        page.add(
            "<path class='wait' d='M%.1f %dH%.1f'/>",
            x(planning), middle(index + 1), x(span.start()));
      }
      bar(index + 1, step.name(), ExplainPage.colour(outline, step), span);
    }
    page.add("</svg>");
  }

  private void axis(int bottom) {
    long total = run.time().toNanos();
    long power =
        (long) Math.pow(10, Math.floor(Math.log10((double) Math.max(1, total / MOST_TICKS))));
    long tick =
        LongStream.of(1, 2, 5)
            .map(step -> step * power)
            .filter(step -> total / step <= MOST_TICKS)
            .findFirst()
            .orElse(10 * power);
    boolean seconds = run.time().toSeconds() > 0;
    for (long nanos = 0; nanos <= total; nanos += tick) {
      double x = x(Duration.ofNanos(nanos));
      String figure =
          BigDecimal.valueOf(nanos, seconds ? 9 : 6).stripTrailingZeros().toPlainString();
      page.add("<path class='grid' d='M%.1f 0V%d'/>", x, bottom);
      page.add(
          "<text class='faint middle' x='%.1f' y='%d'>%s %s</text>",
          x, bottom + BAR, figure, seconds ? "s" : "ms");
    }
  }

  private void bar(int row, String label, String colour, Span span) {
    int baseline = middle(row) + 4;
    double start = x(span.start());
    double length = Math.max(1, x(span.end()) - start);
    page.add("<g class='%s'><title>%s</title>", colour, label);
    page.add(
        "<text class='plain' x='0' y='%d'>%s</text>",
        baseline, HtmlBuilder.shortened(label, LABEL_CHARACTERS));
    page.add(
        "<rect class='fill' x='%.1f' y='%d' width='%.1f' height='%d' rx='2'/>",
        start, middle(row) - BAR / 2, length, BAR);
    page.add(
        "<text class='faint' x='%.1f' y='%d'>%s</text></g>",
        start + length + 6, baseline, Amounts.time(span.length()));
  }

  private double x(Duration time) {
    return LABEL_WIDTH + (double) AXIS_WIDTH * time.toNanos() / run.time().toNanos();
  }

  private static int middle(int row) {
    return row * ROW + ROW / 2;
  }
}
