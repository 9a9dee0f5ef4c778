package io.accio.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All queries on one system in one layout. Its totals cover only the right answers.
 *
 * @param peakMemory the system's peak resident bytes from its start to the end of this layout
 */
record Series(
    String system,
    boolean peer,
    String layout,
    @Nullable Long peakMemory,
    List<Measurement> measurements) {
  Stream<Measurement> right() {
    return measurements.stream().filter(Measurement::right);
  }

  boolean allRight() {
    return measurements.stream().allMatch(Measurement::right);
  }

  @JsonProperty
  double geometricMeanSeconds() {
    return geometricMean(right().mapToDouble(Measurement::seconds));
  }

  @JsonProperty
  double totalSeconds() {
    return right().mapToDouble(Measurement::seconds).sum();
  }

  @JsonProperty
  double planningSeconds() {
    return right().mapToDouble(Measurement::planningSeconds).sum();
  }

  @JsonProperty
  long bytes() {
    return right().mapToLong(Measurement::bytes).sum();
  }

  /** How many times as long as another this takes, over the queries that both got right. */
  double timeRelativeTo(Series other) {
    return geometricMean(
        IntStream.range(0, measurements.size())
            .mapToDouble(
                index ->
                    measurements.get(index).seconds() / other.measurements.get(index).seconds())
            .filter(Double::isFinite));
  }

  private static double geometricMean(DoubleStream values) {
    return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
  }
}
