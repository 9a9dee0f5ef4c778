package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.core.Description;
import io.accio.core.catalog.CatalogRows;
import io.accio.engine.access.ReadAuthorization;
import io.accio.engine.storage.OwnTables;
import io.accio.executor.ResultStream;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.view.Subscription;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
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
    OwnTables own = context.executor().own();
    View view = own.view(explain.view(), context.cancellation());
    own.viewRights().requireInputsReadable(own.rights().get(), view);
    return rows(ViewStatus.explain(view));
  }

  static Outcome subscribe(Statement.Subscribe subscribe, StatementContext context) {
    Zone zone = context.settings().get(Settings.TIME_ZONE);
    ReadAuthorization authorization = new ReadAuthorization(context.executor().current().user());
    Subscription.Request request = request(subscribe, context, authorization);
    try {
      ResultStream changes =
          authorization.run(
              context.cancellation(),
              () -> context.accio().subscribe(request, context.cancellation()));
      return new Outcome.Result(new StreamedResult(changes, zone), true);
    } catch (AccioException e) {
      throw authorization.told(e);
    }
  }

  static Description describeSubscribe(Statement.Subscribe subscribe, StatementContext context) {
    ReadAuthorization authorization = new ReadAuthorization(context.executor().current().user());
    return new Description(List.of(), request(subscribe, context, authorization).columns());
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
      Statement.Subscribe subscribe, StatementContext context, ReadAuthorization authorization) {
    OwnTables own = context.executor().own();
    View view = own.view(subscribe.view(), context.cancellation());
    ViewRights checks = own.viewRights();
    checks.requireReadable(authorization.rights(), view);
    authorization.require(user -> checks.mayRead(user, view));
    if (!checks.readsInputs(authorization.rights(), view)) {
      authorization.noteOpaqueView();
    }
    return new Subscription.Request(view, subscribe.after(), subscribe.progress());
  }
}
