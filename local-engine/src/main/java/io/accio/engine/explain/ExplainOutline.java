package io.accio.engine.explain;

import static io.accio.engine.explain.Amounts.bytes;
import static io.accio.engine.explain.Amounts.count;
import static io.accio.engine.explain.Amounts.time;
import static java.util.stream.Collectors.joining;

import io.accio.catalog.Table;
import io.accio.core.LocalQuery;
import io.accio.core.Pushdown;
import io.accio.core.RewritePlan;
import io.accio.core.Shortcut;
import io.accio.core.fetch.KeyFilters;
import io.accio.core.fetch.KeyFilters.KeySet;
import io.accio.executor.FetchStatistics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an explanation says, in the words that its text and its page share. */
public record ExplainOutline(
    List<Step> pushdowns, Step local, List<Fact> totals, @Nullable Run run) {
  /** What one run of the plan has cost, up to its last row. */
  public record Run(
      Duration planning,
      Duration waiting,
      List<FetchStatistics> fetches,
      long rows,
      Duration time) {}

  record Fact(String label, String text) {}

  /** A time in a run, counted from the start of planning. */
  record Span(Duration start, Duration end) {
    Duration length() {
      return end.minus(start);
    }
  }

  /**
   * A pushdown, or the local query.
   *
   * @param place the source or engine that runs it
   * @param subject where it runs and what it reads: {@code in shop: orders}
   * @param keys a few words for each key filter
   * @param rows that it gave, or else its estimate
   * @param output a few words on what it gave
   */
  record Step(
      String name,
      String place,
      String subject,
      List<String> dependsOn,
      List<String> keys,
      long rows,
      List<String> output,
      List<Fact> facts,
      String sql,
      @Nullable Span span) {}

  public static ExplainOutline of(RewritePlan plan, @Nullable Run run) {
    List<Step> pushdowns = new ArrayList<>();
    for (Pushdown pushdown : plan.pushdowns()) {
      pushdowns.add(
          run == null
              ? planned(pushdown)
              : measured(pushdown, run.fetches().get(pushdowns.size()), run));
    }
    return new ExplainOutline(pushdowns, local(plan, run), totals(run), run);
  }

  List<Step> steps() {
    return Stream.concat(pushdowns.stream(), Stream.of(local)).toList();
  }

  private static Step planned(Pushdown pushdown) {
    List<String> keys =
        pushdown.keyFilters().sets().stream()
            .map(set -> set.column() + ": up to " + count(set.worthUpTo(), "key"))
            .toList();
    String rows = "about " + count(pushdown.estimatedRows(), "row");
    List<Fact> facts =
        new ArrayList<>(List.of(new Fact("Rows", "about " + count(pushdown.estimatedRows()))));
    if (!pushdown.partitions().isEmpty()) {
      facts.add(new Fact("Partitions", count(pushdown.partitions().size())));
    }
    List<String> output =
        pushdown.partitions().isEmpty()
            ? List.of(rows)
            : List.of(rows, count(pushdown.partitions().size(), "partition"));
    return step(pushdown, keys, pushdown.estimatedRows(), output, facts, null);
  }

  private static Step measured(Pushdown pushdown, FetchStatistics fetch, Run run) {
    List<String> keys = new ArrayList<>();
    for (KeyFilters.Outcome found : fetch.keys()) {
      keys.add(keys(pushdown.keyFilters().sets().get(keys.size()), found));
    }
    Duration start = run.planning().plus(fetch.start());
    String estimate = "estimated " + count(pushdown.estimatedRows());
    List<Fact> facts =
        new ArrayList<>(
            List.of(
                new Fact("Rows", count(fetch.rows()) + " (" + estimate + ")"),
                new Fact("Bytes", bytes(fetch.bytes())),
                new Fact("Time", time(fetch.time()) + ", starting at " + time(start))));
    if (fetch.statements() == 0) {
      facts.add(new Fact("Skipped", "no row could match its keys"));
    } else if (fetch.statements() > 1) {
      facts.add(
          new Fact(
              "Partitions",
              fetch.statements() + " over " + count(fetch.connections(), "connection")));
    }
    List<String> output =
        List.of(count(fetch.rows(), "row") + ", " + bytes(fetch.bytes()), estimate);
    return step(
        pushdown, keys, fetch.rows(), output, facts, new Span(start, start.plus(fetch.time())));
  }

  private static String keys(KeySet set, KeyFilters.Outcome found) {
    boolean counted = found.count().isPresent();
    String keys =
        counted ? count(found.count().getAsLong(), "key") : "over " + count(set.worthUpTo(), "key");
    return set.column()
        + ": "
        + keys
        + switch (found.sent()) {
          case KEYS -> " sent";
          case RANGE -> ", sent as a range";
          case NOTHING -> counted ? ", which the source cannot take" : ", too many to send";
        };
  }

  private static Step step(
      Pushdown pushdown,
      List<String> keys,
      long rows,
      List<String> output,
      List<Fact> figures,
      @Nullable Span span) {
    List<Fact> facts = new ArrayList<>();
    if (!pushdown.dependsOn().isEmpty()) {
      facts.add(new Fact("Waits for", String.join(", ", pushdown.dependsOn())));
    }
    keys.forEach(text -> facts.add(new Fact("Key filter", text)));
    facts.addAll(figures);
    String tables = pushdown.tables().stream().map(Table::name).distinct().collect(joining(", "));
    return new Step(
        pushdown.name(),
        pushdown.source(),
        "in " + pushdown.source() + (tables.isEmpty() ? "" : ": " + tables),
        pushdown.dependsOn(),
        keys,
        rows,
        output,
        facts,
        pushdown.sql(),
        span);
  }

  private static Step local(RewritePlan plan, @Nullable Run run) {
    LocalQuery local = plan.local();
    List<Fact> facts = new ArrayList<>();
    if (!local.dependsOn().isEmpty()) {
      String how = local.passThrough() ? ", whose rows are the answer as they come" : "";
      facts.add(new Fact("Reads", String.join(", ", local.dependsOn()) + how));
    }
    plan.shortcut().ifPresent(first -> facts.add(shortcut(first, run != null)));
    local.reasons().forEach(reason -> facts.add(new Fact("Stays local", reason)));
    if (run == null) {
      return new Step(
          "local",
          plan.target().name(),
          "in " + plan.target().name(),
          local.dependsOn(),
          List.of(),
          0,
          List.of(),
          facts,
          local.sql(),
          null);
    }
    Duration fetching =
        run.fetches().stream()
            .map(fetch -> fetch.start().plus(fetch.time()))
            .max(Comparator.naturalOrder())
            .orElse(Duration.ZERO);
    Span span = new Span(run.planning().plus(fetching), run.time());
    facts.add(new Fact("Rows", count(run.rows())));
    facts.add(new Fact("Time", time(span.length()) + ", starting at " + time(span.start())));
    List<String> output = List.of(count(run.rows(), "row"));
    return new Step(
        "local",
        plan.target().name(),
        "in " + plan.target().name(),
        local.dependsOn(),
        List.of(),
        run.rows(),
        output,
        facts,
        local.sql(),
        span);
  }

  /** A run that ends with the shortcut is shown with that plan, which has none of its own. */
  private static Fact shortcut(Shortcut shortcut, boolean failed) {
    String plan =
        "a plan that fetches about " + count(Math.round(shortcut.plan().fetchedRows()), "row");
    String enough = count(shortcut.rows(), "row");
    return new Fact(
        "Tried first",
        plan + (failed ? ", which did not give " : ", which is the answer if it gives ") + enough);
  }

  private static List<Fact> totals(@Nullable Run run) {
    if (run == null) {
      return List.of();
    }
    long rows = run.fetches().stream().mapToLong(FetchStatistics::rows).sum();
    List<Fact> facts = new ArrayList<>();
    facts.add(
        new Fact(
            "Fetched",
            count(rows, "row")
                + ", "
                + bytes(run.fetches().stream().mapToLong(FetchStatistics::bytes).sum())));
    facts.add(new Fact("Planning time", time(run.planning())));
    if (!run.waiting().isZero()) {
      facts.add(new Fact("Waited for memory", time(run.waiting())));
    }
    facts.add(new Fact("Total time", time(run.time())));
    return facts;
  }
}
