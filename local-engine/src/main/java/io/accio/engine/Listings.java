package io.accio.engine;

import io.accio.core.Description;
import io.accio.core.catalog.CatalogRows;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.view.Subscription;
import io.accio.store.view.ViewStatus;
import io.accio.types.Zone;
import java.util.List;

/** Runs the statements, other than queries and SHOW of a setting, that read. */
final class Listings {
  static final List<String> PLAN = List.of("QUERY PLAN");

  private Listings() {}

  static Outcome explain(Statement.Explain explain, StatementContext context) {
    List<String> lines =
        context.queries().explain(explain, context.parameters()).toText().lines().toList();
    return TextRows.answer("EXPLAIN", PLAN, rows(lines), context);
  }

  static Description describeExplain(Statement.Explain explain, StatementContext context) {
    return new Description(
        context.queries().describe(explain.query()).parameters(), TextRows.columns(PLAN, context));
  }

  static List<List<String>> explainView(Statement.ExplainView explain, StatementContext context) {
    return rows(
        ViewStatus.explain(context.executor().own().view(explain.view(), context.cancellation())));
  }

  static Outcome subscribe(Statement.Subscribe subscribe, StatementContext context) {
    Zone zone = context.settings().get(Settings.TIME_ZONE);
    return new Outcome.Result(
        context.accio().subscribe(request(subscribe, context), zone, context.cancellation()), true);
  }

  static Description describeSubscribe(Statement.Subscribe subscribe, StatementContext context) {
    return new Description(List.of(), request(subscribe, context).columns());
  }

  static List<List<String>> tables(Statement.ShowTables show, StatementContext context) {
    return context
        .cancellation()
        .interruptibly(() -> CatalogRows.tables(context.executor().catalog(), show.place()));
  }

  static List<List<String>> columns(Statement.Describe describe, StatementContext context) {
    return CatalogRows.columns(
        context
            .cancellation()
            .interruptibly(() -> context.executor().catalog().table(describe.table()).table()));
  }

  private static List<List<String>> rows(List<String> lines) {
    return lines.stream().map(List::of).toList();
  }

  private static Subscription.Request request(
      Statement.Subscribe subscribe, StatementContext context) {
    return new Subscription.Request(
        context.executor().own().view(subscribe.view(), context.cancellation()),
        subscribe.after(),
        subscribe.progress());
  }
}
