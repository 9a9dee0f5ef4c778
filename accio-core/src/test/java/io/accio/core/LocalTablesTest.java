package io.accio.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.catalog.Column;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import io.accio.types.SqlType;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Tables that the target engine already holds. */
class LocalTablesTest {
  private static final Rewriter REWRITER = Shop.open();
  private static final LocalTable VIP = table("main.\"Vip\"", "Vip");
  private static final LocalTable VIEWS = table("system_views", "accio", "views");
  private static final LocalTables HELD =
      LocalTables.of(
          List.of(VIP, VIEWS, table("shop_orders", "shop_orders"), table("with_w", "with_w")));

  @AfterAll
  static void close() {
    REWRITER.close();
  }

  @Test
  void aSmallOneSendsItsKeysToASource() {
    RewritePlan plan = plan("SELECT o.total FROM vip JOIN shop.orders o ON o.customer = vip.id");
    assertThat(plan.localTables()).containsExactly(VIP);
    assertThat(plan.pushdowns().get(0).keyFilters().sets())
        .singleElement()
        .satisfies(keys -> assertThat(keys.sql()).contains("FROM main.\"Vip\""));
  }

  @Test
  void aSourceIsNeverAskedForOne() {
    RewritePlan plan =
        plan("SELECT (SELECT max(id) FROM vip WHERE id < o.id) FROM shop.orders o WHERE o.id = 3");
    assertThat(plan.pushdowns().get(0).sql()).doesNotContainIgnoringCase("vip");
  }

  @Test
  void aNameMayHaveTwoParts() {
    RewritePlan plan = plan("SELECT views.id, accio.views.id FROM accio.views");
    assertThat(plan.pushdowns()).isEmpty();
    assertThat(plan.localTables()).containsExactly(VIEWS);
  }

  @Test
  void aWithQueryHidesOne() {
    assertThat(plan("WITH vip AS (SELECT 1) SELECT * FROM vip").localTables()).isEmpty();
  }

  @Test
  void theNamesThatAPlanMakesUpAvoidTheirs() {
    assertThat(plan("SELECT id FROM shop.orders").pushdowns().get(0).name())
        .isEqualTo("shop_orders_2");
    assertThat(plan("WITH w AS (SELECT 1) SELECT 1 FROM w, w v, with_w").local().sql())
        .startsWith("WITH with_w_2 AS");
  }

  @Test
  void aMisspelledOneIsSuggested() {
    assertThatThrownBy(() -> plan("SELECT * FROM shop_order"))
        .hasMessageContaining("Did you mean shop_orders?");
  }

  private static RewritePlan plan(String sql) {
    return REWRITER.rewrite(sql, List.of(), RewriteOptions.DEFAULT, HELD);
  }

  private static LocalTable table(String from, String... name) {
    return new LocalTable(
        List.of(name), from, List.of(Column.plain("id", SqlType.INTEGER, true)), 5);
  }
}
