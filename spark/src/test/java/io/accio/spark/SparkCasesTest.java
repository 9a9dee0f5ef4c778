package io.accio.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.accio.config.Configuration;
import io.accio.config.Operation;
import io.accio.core.Optimization;
import io.accio.core.RewriteOptions;
import io.accio.workload.AnswerCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The faults that users of other engines have met, on Spark. */
class SparkCasesTest {
  /** Each takes Spark a second or two, so only a thorough run has them all. */
  static List<AnswerCase> cases() throws IOException {
    List<AnswerCase> all = AnswerCase.allIn(Path.of("../local-engine/src/test/resources/cases"));
    int step = Boolean.getBoolean(TestSpark.THOROUGH) ? 1 : 3;
    return IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesPostgresAnswer(AnswerCase test, @TempDir Path folder) {
    check(test, Configuration.ofUrls(test.createSources(folder)), RewriteOptions.DEFAULT);
  }

  @ParameterizedTest
  @MethodSource("cases")
  @EnabledIfSystemProperty(named = TestSpark.THOROUGH, matches = "true")
  void alsoWhenSourcesOnlyScan(AnswerCase test, @TempDir Path folder) {
    check(
        test,
        onlyScanning(Configuration.ofUrls(test.createSources(folder))),
        RewriteOptions.DEFAULT.without(Optimization.values()));
  }

  static Configuration onlyScanning(Configuration configuration) {
    return configuration.withEachSource(
        source ->
            source.withDisabledOperations(
                EnumSet.complementOf(EnumSet.of(Operation.SCAN, Operation.TRANSFER))));
  }

  private static void check(AnswerCase test, Configuration configuration, RewriteOptions options) {
    List<List<String>> rows = new ArrayList<>();
    try (AccioSpark accio = AccioSpark.of(TestSpark.SESSION, configuration)) {
      Throwable failure =
          catchThrowable(
              () -> rows.addAll(TestSpark.texts(accio.sql(test.query(), List.of(), options))));
      String error = failure == null ? null : Throwables.getStackTraceAsString(failure);
      assertThat(test.difference(rows, error)).isEmpty();
    }
  }
}
