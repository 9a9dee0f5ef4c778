package io.accio.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one run of the views benchmark measured. */
record ViewsReport(Machine machine, List<AtScale> scales) {
  record AtScale(
      double scale,
      double refreshSeconds,
      double createSeconds,
      Delays replacing,
      Delays updating,
      long freshBytes,
      @Nullable Sustained sustained) {}

  /** The seconds from each transaction's commit to its arrival at a subscriber. */
  record Delays(long changes, List<Double> seconds) {
    @JsonProperty
    double median() {
      return percentile(50);
    }

    double percentile(int rank) {
      return Quantiles.percentiles().index(rank).compute(seconds);
    }

    @Override
    public String toString() {
      return "%s (%s), %s rows"
          .formatted(
              Figures.milliseconds(median()),
              Figures.milliseconds(percentile(95)),
              changes / seconds.size());
    }
  }

  /** A steady stream of transactions, timed until the last had arrived. */
  record Sustained(Delays lags, double seconds, long largestBytes, long finalBytes) {}

  String table() {
    MarkdownTable table =
        new MarkdownTable(
            Stream.concat(
                    Stream.of("Scale"), scales.stream().map(each -> String.valueOf(each.scale)))
                .toList());
    double first = scales.get(0).replacing.median();
    add(table, "PostgreSQL's REFRESH of all three", each -> Figures.seconds(each.refreshSeconds));
    add(table, "Creating the views", each -> Figures.seconds(each.createSeconds));
    add(table, "Orders added and removed: median (95th)", each -> each.replacing.toString());
    add(
        table,
        "  Times sooner",
        each -> Figures.ratio(each.refreshSeconds / each.replacing.median()));
    add(table, "  Over the first scale", each -> Figures.ratio(each.replacing.median() / first));
    add(table, "Updates at random keys: median (95th)", each -> each.updating.toString());
    add(table, "Fresh store", each -> Figures.megabytes(each.freshBytes));
    StringBuilder text =
        new StringBuilder(
            "Q3, Q5 and Q10 as views, from commit to subscriber; " + machine + "\n\n");
    text.append(table);
    scales.forEach(each -> text.append(sustained(each)));
    return text.toString();
  }

  private void add(MarkdownTable table, String label, Function<AtScale, String> figure) {
    List<String> row = new ArrayList<>(List.of(label));
    scales.forEach(each -> row.add(figure.apply(each)));
    table.add(row);
  }

  private static String sustained(AtScale at) {
    Sustained run = at.sustained;
    if (run == null) {
      return "";
    }
    return String.format(
        Locale.ROOT,
        "%nAt scale %s, %,d changes in %,d transactions: %,.0f a second, with a lag of %s at the"
            + " median and %s at most.%nThe store was then %.2f times its fresh size, and at its"
            + " largest %.2f times.%n",
        at.scale,
        run.lags.changes,
        run.lags.seconds.size(),
        run.lags.changes / run.seconds,
        Figures.seconds(run.lags.median()),
        Figures.seconds(run.lags.percentile(100)),
        (double) run.finalBytes / at.freshBytes,
        (double) run.largestBytes / at.freshBytes);
  }
}
