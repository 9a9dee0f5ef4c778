package io.accio.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void aQuerysSortColumnsEndAtTheFirstKeyThatItsAnswerLacks() {
    String sql =
        "SELECT a, rank() OVER (ORDER BY a) b FROM t ORDER BY t.b DESC, 1, f(a, b), a LIMIT 9";

    assertThat(
            new BenchmarkQuery("q", sql, List.of())
                .withSortColumnsAmong(List.of("a", "b"))
                .sortColumns())
        .containsExactly(1, 0);
  }

  @Test
  void numbersCompareByValueAndTextExactly() {
    Comparison exact = Comparison.ordered();

    assertThat(accepts(exact, "1.50,1e+20,0", "1.5,100000000000000000000,0.00")).isTrue();
    assertThat(accepts(exact, "0.10000000000000000001", "0.1")).isFalse();
    assertThat(accepts(exact, "007", "7")).isFalse();
    assertThat(accepts(exact, "a ", "a")).isFalse();
    assertThat(accepts(exact, "NULL", "null")).isFalse();
    assertThat(accepts(exact, "1", "1,1")).isFalse();
    assertThat(accepts(exact.ignoringPadding(), "a ,NULL", "a,NULL")).isTrue();
  }

  @Test
  void toleranceAndRoundingHaveBounds() {
    Comparison near = Comparison.unordered().withTolerance(1e-3);
    Comparison rounded = Comparison.unordered().allowingRounding();

    assertThat(accepts(near, "1000;2000", "2001;999.5")).isTrue();
    assertThat(accepts(near, "1000;2000", "1000.1;1000.2")).isFalse();
    assertThat(accepts(rounded, "25.575", "25.58")).isTrue();
    assertThat(accepts(rounded, "25.574", "25.58")).isFalse();
    assertThat(accepts(rounded, "4", "5")).isFalse();
  }

  @Test
  void duplicatesCount() {
    assertThat(accepts(Comparison.unordered(), "a;a;b", "b;a;a")).isTrue();
    assertThat(accepts(Comparison.unordered(), "a;a;b", "a;b;b")).isFalse();
    assertThat(accepts(Comparison.unordered(), "a;a", "a")).isFalse();
  }

  @Test
  void onlyTiesMayChangePlaces() {
    Comparison byFirst = Comparison.orderedBy(List.of(0));

    assertThat(accepts(byFirst, "1,a;1,b;2,c", "1,b;1,a;2,c")).isTrue();
    assertThat(accepts(byFirst, "1,a;1,b;2,c", "1,a;2,c;1,b")).isFalse();
    assertThat(accepts(Comparison.ordered(), "1,a;1,b", "1,b;1,a")).isFalse();
  }

  @Test
  void anyTiedRowMayBeTheLastUnderALimit() {
    Comparison topTwo = new BenchmarkQuery("top", "SELECT … LIMIT 2", List.of(0)).comparison();

    assertThat(accepts(topTwo, "1,a;2,b;2,c", "1,a;2,c")).isTrue();
    assertThat(accepts(topTwo, "1,a;2,b;2,c", "1,a;2,d")).isFalse();
    assertThat(accepts(topTwo, "1,a;2,b;2,c", "2,b;2,c")).isFalse();
    assertThat(accepts(topTwo, "1,a;2,b;2,c", "1,a;2,b;2,c")).isFalse();
  }

  @Test
  void differenceNamesTheRow() {
    assertThat(Comparison.ordered().difference(rows("1,a;2,b"), rows("1,a;2,c")))
        .contains("row 2 is [2, c] where [2, b] is missing");
  }

  private static boolean accepts(Comparison comparison, String expected, String actual) {
    return comparison.difference(rows(expected), rows(actual)).isEmpty();
  }

  private static List<List<String>> rows(String text) {
    return Splitter.on(';').splitToStream(text).map(ComparisonTest::row).toList();
  }

  private static List<String> row(String text) {
    return Splitter.on(',')
        .splitToStream(text)
        .map(value -> value.equals("NULL") ? null : value)
        .toList();
  }
}
