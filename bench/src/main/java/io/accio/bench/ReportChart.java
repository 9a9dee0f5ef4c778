package io.accio.bench;

import com.google.common.xml.XmlEscapers;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/**
 * A report as SVG: for each layout a row of dots a query, one dot a system. Times span orders of
 * magnitude, so the axis is logarithmic, and on such an axis a bar's length would mean nothing.
 */
final class ReportChart {
  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442");

  private static final int WIDTH = 820;
  private static final int PLOT_LEFT = 120;
  private static final int PLOT_RIGHT = 620;
  private static final int ROW_HEIGHT = 18;

  private final StringBuilder shapes = new StringBuilder();
  private final int leastPower;
  private final int greatestPower;
  private int y = ROW_HEIGHT + 4;

  private ReportChart(Report report) {
    DoubleSummaryStatistics powers =
        report.results().stream()
            .flatMap(Series::right)
            .mapToDouble(measurement -> Math.log10(measurement.seconds()))
            .summaryStatistics();
    leastPower = (int) Math.floor(Math.min(-1, powers.getMin()));
    greatestPower = (int) Math.ceil(Math.max(0, powers.getMax()));
  }

  static String of(Report report) {
    ReportChart chart = new ReportChart(report);
    chart.text(10, chart.y, "start", report.conditions());
    report.byLayout().forEach(chart::panel);
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(WIDTH, chart.y + ROW_HEIGHT, chart.shapes);
  }

  private void panel(String layout, List<Series> systems) {
    List<Measurement> queries = systems.get(0).measurements();
    y += 2 * ROW_HEIGHT;
    text(10, y, "start", "Layout " + layout);
    for (int power = leastPower; power <= greatestPower; power++) {
      double x = xOf(Math.pow(10, power));
      text(x, y, "middle", BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString() + " s");
      line(x, y + 8, x, y + (queries.size() + 1) * ROW_HEIGHT + 8);
    }
    for (int system = 0; system < systems.size(); system++) {
      int legendY = y + (system + 1) * ROW_HEIGHT;
      dot(PLOT_RIGHT + 30, legendY, system);
      text(PLOT_RIGHT + 42, legendY, "start", systems.get(system).system());
    }
    int legendEnd = y + systems.size() * ROW_HEIGHT;
    for (int index = 0; index < queries.size(); index++) {
      int query = index;
      row(
          queries.get(query).query(),
          systems.stream().map(series -> series.measurements().get(query).seconds()).toList());
    }
    row("geometric mean", systems.stream().map(Series::geometricMeanSeconds).toList());
    y = Math.max(y, legendEnd);
  }

  private void row(String label, List<Double> seconds) {
    y += ROW_HEIGHT;
    text(PLOT_LEFT - 10, y, "end", label);
    line(PLOT_LEFT, y, PLOT_RIGHT, y);
    for (int system = 0; system < seconds.size(); system++) {
      if (!seconds.get(system).isNaN()) {
        dot(xOf(seconds.get(system)), y, system);
      }
    }
  }

  private double xOf(double seconds) {
    double share = (Math.log10(seconds) - leastPower) / (greatestPower - leastPower);
    return PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT);
  }

  private void dot(double x, double y, int system) {
    String colour = COLOURS.get(system % COLOURS.size());
    shapes.append(
        String.format(
            Locale.ROOT,
            "<circle cx='%.1f' cy='%.1f' r='5' fill='%s' opacity='0.85'/>\n",
            x,
            y,
            colour));
  }

  private void line(double x1, double y1, double x2, double y2) {
    shapes.append(
        String.format(
            Locale.ROOT, "<path d='M%.1f %.1fL%.1f %.1f' stroke='#ddd'/>\n", x1, y1, x2, y2));
  }

  private void text(double x, double y, String anchor, String words) {
    String escaped = XmlEscapers.xmlContentEscaper().escape(words);
    shapes.append(
        String.format(
            Locale.ROOT,
            "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n",
            x,
            y + 4,
            anchor,
            escaped));
  }
}
