package io.accio.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.workload.tpch.Tpch;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static final Workload TPCH = Tpch.atScale(1);

  @Test
  void qualifiesTablesButNotColumnsOfTheSameName() {
    Layout layout = new Layout("mine", Map.of("title", "x", "name", "y"));

    assertThat(
            layout.qualify("SELECT title, name FROM title AS t, name JOIN title u ON title = name"))
        .isEqualTo("SELECT title, name FROM x.title AS t, y.name JOIN x.title u ON title = name");
    assertThat(layout.inSchema("public").qualify("SELECT 1 FROM name"))
        .isEqualTo("SELECT 1 FROM y.public.name");
  }

  @Test
  void qualifiesATableAfterASubQueryButNotThatQuerysAlias() {
    Layout layout = new Layout("mine", Map.of("store", "x", "item", "y"));

    assertThat(
            layout.qualify("SELECT 1 FROM (SELECT 'from item', item) store, item ORDER BY 1, item"))
        .isEqualTo("SELECT 1 FROM (SELECT 'from item', item) store, y.item ORDER BY 1, item");
  }

  @Test
  void randomLayoutsRepeatForOneSeedAndUseBothSources() {
    assertThat(TPCH.layout("random:7")).isEqualTo(TPCH.layout("random:7"));
    assertThat(IntStream.range(0, 10).mapToObj(seed -> TPCH.layout("random:" + seed).sources()))
        .doesNotHaveDuplicates()
        .allSatisfy(sources -> assertThat(sources).hasSize(8).containsValues("db1", "db2"));
  }

  @Test
  void unknownLayoutListsTheChoices() {
    assertThatThrownBy(() -> TPCH.layout("e"))
        .hasMessage("There is no layout e. Choose a, b, c, d or random:SEED.");
  }
}
