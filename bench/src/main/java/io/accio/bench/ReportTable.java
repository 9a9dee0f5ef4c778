package io.accio.bench;

import static io.accio.bench.Figures.megabytes;
import static io.accio.bench.Figures.milliseconds;
import static io.accio.bench.Figures.ratio;
import static io.accio.bench.Figures.seconds;

import java.util.ArrayList;
import java.util.List;

/** A report as Markdown: for each layout its queries, its totals and its failures. */
final class ReportTable {
  private ReportTable() {}

  static String of(Report report) {
    StringBuilder text = new StringBuilder(report.conditions()).append('\n');
    report
        .byLayout()
        .forEach(
            (layout, systems) -> {
              text.append("\n## Layout ").append(layout).append("\n\n");
              text.append(queries(systems)).append('\n').append(totals(systems));
              systems.forEach(series -> text.append(failures(series)));
            });
    return text.toString();
  }

  private static MarkdownTable queries(List<Series> systems) {
    List<String> headings = new ArrayList<>(List.of("Query"));
    systems.forEach(series -> headings.addAll(List.of(series.system(), "planning", "bytes")));
    MarkdownTable table = new MarkdownTable(headings);
    List<Measurement> first = systems.get(0).measurements();
    for (int index = 0; index < first.size(); index++) {
      List<String> row = new ArrayList<>(List.of(first.get(index).query()));
      for (Series series : systems) {
        row.addAll(cells(series.measurements().get(index)));
      }
      table.add(row);
    }
    return table;
  }

  private static List<String> cells(Measurement measurement) {
    return measurement.right()
        ? List.of(
            seconds(measurement.seconds()),
            milliseconds(measurement.planningSeconds()),
            megabytes(measurement.bytes()))
        : List.of("FAILED", "-", "-");
  }

  private static MarkdownTable totals(List<Series> systems) {
    Series first = systems.get(0);
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                "System",
                "Right",
                "Geometric mean",
                "Over " + first.system(),
                "Sum",
                "Planning",
                "Bytes from sources",
                "Peak memory"));
    for (Series series : systems) {
      table.add(
          List.of(
              series.system(),
              series.right().count() + " of " + series.measurements().size(),
              seconds(series.geometricMeanSeconds()),
              ratio(series.timeRelativeTo(first)),
              seconds(series.totalSeconds()),
              milliseconds(series.planningSeconds()),
              megabytes(series.bytes()),
              megabytes(series.peakMemory())));
    }
    return table;
  }

  /** Indented as code, so that a system's message stays text. */
  private static String failures(Series series) {
    StringBuilder text = new StringBuilder();
    for (Measurement measurement : series.measurements()) {
      if (!measurement.right()) {
        String message =
            series.system() + ", " + measurement.query() + ": " + measurement.failure();
        text.append('\n').append(message.indent(4));
      }
    }
    return text.toString();
  }
}
