package io.accio.store.view;

import static io.accio.store.StoreSql.bigint;
import static io.accio.store.StoreSql.interval;
import static io.accio.store.StoreSql.text;
import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.store.Health;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.StoreMetadata;
import io.accio.store.StoreSql;
import io.accio.store.StoredRelation;
import io.accio.store.delta.MaintenanceMethod;
import io.accio.store.replica.Replica;
import io.accio.target.LocalTable;
import io.accio.types.SqlType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What users are told of views: the table {@code accio.views}, and EXPLAIN's lines. */
public final class ViewStatus {
  public static final List<String> NAME = List.of("accio", "views");

  private static final List<NamedColumn> COLUMNS =
      List.of(
          new NamedColumn("name", SqlType.TEXT),
          new NamedColumn("state", SqlType.TEXT),
          new NamedColumn("epoch", SqlType.BIGINT),
          new NamedColumn("lag", SqlType.INTERVAL),
          new NamedColumn("size", SqlType.BIGINT),
          new NamedColumn("method", SqlType.TEXT),
          new NamedColumn("last_error", SqlType.TEXT),
          new NamedColumn("oldest_epoch", SqlType.BIGINT),
          new NamedColumn("refresh_interval", SqlType.INTERVAL),
          new NamedColumn("definition", SqlType.TEXT),
          new NamedColumn("read_as_text", SqlType.TEXT));

  private ViewStatus() {}

  /**
   * The table as it is now.
   *
   * @param open whether the user may be told what a view is made of
   */
  public static LocalTable table(List<View> views, Predicate<View> open) {
    return StoreSql.status(
        NAME, COLUMNS, views.stream().map(view -> row(view, open.test(view))).toList());
  }

  /** How a view is kept current, and why. */
  public static List<String> explain(View view) {
    List<String> lines = new ArrayList<>();
    Optional<MaintenanceMethod> method = view.updater().maintenance().map(ViewMaintenance::method);
    lines.add(
        "View "
            + view.label()
            + ": "
            + method.map(MaintenanceMethod::name).orElse("not compiled yet"));
    method.ifPresent(known -> known.steps().forEach(step -> lines.add("  " + step)));
    for (StoredRelation input : view.inputs()) {
      lines.add(
          input instanceof Replica replica
              ? "  Reads %s, which is %s".formatted(replica.name(), replica.upkeep())
              : "  Reads the %s %s."
                  .formatted(
                      input instanceof View ? "view" : "local table",
                      ((NamedRelation) input).label()));
    }
    Health health = view.health();
    AccioException reason = health.reason();
    lines.add("  State: " + health.state() + (reason == null ? "" : ". " + reason.getMessage()));
    return lines.stream().flatMap(String::lines).toList();
  }

  private static String row(View view, boolean open) {
    Health health = view.health();
    AccioException reason = health.reason();
    Duration lag =
        view.replicas().stream().map(Replica::lag).max(Duration::compareTo).orElse(Duration.ZERO);
    long refreshMillis = view.definition().refreshMillis();
    return Stream.of(
            text(view.name()),
            text(health.state()),
            view.updater().isStale()
                ? bigint(view.unchangedSince())
                : "(" + StoreMetadata.EPOCH + ")",
            interval(lag),
            "(SELECT count(*) FROM " + view.qualifiedTable() + ")",
            text(view.updater().maintenance().map(each -> each.method().name()).orElse(null)),
            text(reason == null || !open ? null : reason.getMessage()),
            bigint(view.log().start()),
            interval(refreshMillis == 0 ? null : Duration.ofMillis(refreshMillis)),
            text(open ? view.definition().sql() : null),
            text(open ? ViewUpgrade.textColumns(view) : null))
        .collect(joining(", ", "SELECT ", ""));
  }
}
