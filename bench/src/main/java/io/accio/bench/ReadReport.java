package io.accio.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Iterables;
import com.google.common.math.Quantiles;
import io.accio.bench.AccioWorker.Read;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** All that one run of the read benchmark measured. */
record ReadReport(Machine machine, String heap, @Nullable Long peakMemory, List<Run> runs) {
  record Run(Read read, double accioSeconds, double copySeconds) {}

  @JsonProperty
  double ratio() {
    return median(Run::accioSeconds) / median(Run::copySeconds);
  }

  String table() {
    Read read = Iterables.getLast(runs).read();
    MarkdownTable table = new MarkdownTable(List.of("Reader", "Time", "Over COPY", "Peak memory"));
    table.add(
        List.of(
            "Binary COPY, rows thrown away",
            Figures.seconds(median(Run::copySeconds)),
            Figures.ratio(1),
            "-"));
    table.add(
        List.of(
            "Accio into DuckDB, heap " + heap,
            Figures.seconds(median(Run::accioSeconds)),
            Figures.ratio(ratio()),
            Figures.megabytes(peakMemory)));
    return String.format(
        Locale.ROOT,
        "%,d rows, %d columns; ranges: %d, connections: %d; %s; median of %d\n\n%s",
        read.rows(),
        read.columns(),
        read.partitions(),
        read.connections(),
        machine,
        runs.size(),
        table);
  }

  private double median(ToDoubleFunction<Run> figure) {
    return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
  }
}
