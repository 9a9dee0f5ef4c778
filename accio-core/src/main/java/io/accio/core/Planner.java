package io.accio.core;

import io.accio.config.AccioException;
import io.accio.config.LocalConfig;
import io.accio.core.bind.BoundQuery;
import io.accio.core.match.IndexLookups;
import io.accio.core.place.PlacementOptions;
import io.accio.core.place.QueryPlacer;
import io.accio.core.place.QueryPlacer.Placement;
import io.accio.core.place.SharedQueryPruner;
import io.accio.core.place.SourceOnlyPlacer;
import io.accio.core.place.cache.PlanCache;
import io.accio.core.place.join.JoinGrouping;
import io.accio.core.place.site.Sites;
import io.accio.core.place.split.LimitShortcut;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.Decorrelator;
import io.accio.core.simplify.EmptyInputPruner;
import io.accio.core.simplify.FilterPusher;
import io.accio.core.simplify.GrandTotals;
import io.accio.core.simplify.OuterJoinReducer;
import io.accio.core.simplify.SourceOnlyWork;
import io.accio.source.Sources;
import io.accio.sql.Unwritable;
import io.accio.target.LocalTables;
import io.accio.types.Zone;
import java.util.Optional;

/** The steps from a bound query to its plan: prepare, simplify, place, write, find a shortcut. */
final class Planner {
  private final Sites sites;
  private final PlanCache cache;

  Planner(Sources sources, LocalConfig local) {
    this.sites = new Sites(sources, local);
    this.cache = new PlanCache(sites);
  }

  void forgetRowCounts() {
    sites.observations().forget();
  }

  /** The query over the target's replicas and views, where those can serve it. */
  BoundQuery overCopies(BoundQuery query, RewriteOptions options, LocalCopies copies) {
    if (!copies.mayServe(query)) {
      return query;
    }
    BoundQuery simplified = simplify(prepare(query), options);
    return copies.substitute(simplified, new IndexLookups(sites, simplified)).orElse(query);
  }

  /**
   * Placement assumes that the target can run whatever is left to it. Where it cannot, sources are
   * given all that they can run, and no work is added that the query did not ask for.
   */
  RewritePlan plan(BoundQuery query, RewriteOptions options, Zone zone, LocalTables local) {
    try {
      return attempt(query, options, zone, local);
    } catch (AccioException e) {
      if (options.target().computesEverything() || !(e.getCause() instanceof Unwritable)) {
        throw e;
      }
      RetryReason.TARGET_LACKS_OPERATOR.log();
      RewriteOptions plainest =
          options
              .withStrategy(Strategy.PUSHDOWN)
              .without(Optimization.KEY_FILTERS, Optimization.PARTIAL_AGGREGATES);
      return attempt(query, plainest, zone, local);
    }
  }

  private RewritePlan attempt(
      BoundQuery query, RewriteOptions options, Zone zone, LocalTables local) {
    Placement placed = cache.of(query, options, each -> place(each, options));
    RewritePlan plan =
        new PlanWriter(options, zone, local)
            .write(placed.query(), placed.reasons(), query.localTables());
    return shortcut(plan, query, options, zone, local).map(plan::with).orElse(plan);
  }

  private static BoundQuery prepare(BoundQuery query) {
    return query.map(EmptyInputPruner::prune).map(GrandTotals::separate).map(ColumnPruner::prune);
  }

  private static BoundQuery simplify(BoundQuery written, RewriteOptions options) {
    BoundQuery decorrelated =
        options.allows(Optimization.DECORRELATION)
            ? written.map(Decorrelator::decorrelate)
            : written;
    return decorrelated.map(FilterPusher::push).map(ColumnPruner::prune);
  }

  /** Apart from {@link #simplify}, after which a query must still look like a view of itself. */
  private static BoundQuery narrow(BoundQuery simplified, RewriteOptions options) {
    BoundQuery reduced =
        options.allows(Optimization.OUTER_JOIN_REDUCTION)
            ? simplified.map(OuterJoinReducer::reduce)
            : simplified;
    return options.allows(Optimization.SHARED_QUERY_PRUNING)
        ? SharedQueryPruner.prune(reduced)
        : reduced;
  }

  private Placement place(BoundQuery query, RewriteOptions options) {
    BoundQuery written = prepare(query);
    BoundQuery simplified = narrow(simplify(written, options), options);
    PlacementOptions placement = placementOptions(options, simplified);
    return placement.sourceOnlyWork()
        ? SourceOnlyPlacer.place(simplified, sites, placement)
        : new QueryPlacer(sites, placement).place(simplified, written);
  }

  private Optional<Shortcut> shortcut(
      RewritePlan plan, BoundQuery query, RewriteOptions options, Zone zone, LocalTables local) {
    if (!options.allows(Optimization.EARLY_LIMITS)
        || !LimitShortcut.mayPay(query.root(), plan.fetchedRows())
        || SourceOnlyWork.in(query.operators()).isPresent()) {
      return Optional.empty();
    }
    BoundQuery simplified = simplify(prepare(query), options);
    return LimitShortcut.of(simplified, sites)
        .map(
            first ->
                new Shortcut(
                    plan(first.query(), options.without(Optimization.EARLY_LIMITS), zone, local),
                    first.limit()))
        .filter(shortcut -> LimitShortcut.pays(shortcut.plan().fetchedRows(), plan.fetchedRows()));
  }

  private static PlacementOptions placementOptions(RewriteOptions options, BoundQuery query) {
    return new PlacementOptions(
        switch (options.strategy()) {
          case BENEFIT -> JoinGrouping::byBenefit;
          case GOO -> JoinGrouping::alongGreedyOrder;
          case DPSIZE -> JoinGrouping::exhaustively;
          case PUSHDOWN -> JoinGrouping::connected;
          case NOPUSH -> JoinGrouping::none;
        },
        options.strategy() != Strategy.NOPUSH,
        options.allows(Optimization.DERIVED_FILTERS),
        options.allows(Optimization.KEY_FILTERS),
        options.allows(Optimization.PARTIAL_AGGREGATES),
        options.allows(Optimization.EARLY_LIMITS),
        SourceOnlyWork.in(query.operators()).isPresent());
  }
}
