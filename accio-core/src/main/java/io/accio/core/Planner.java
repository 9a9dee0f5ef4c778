package io.accio.core;

import io.accio.config.LocalConfig;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.Placements;
import io.accio.core.place.Placements.Placement;
import io.accio.core.place.QueryPlacer;
import io.accio.core.place.Sites;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.Decorrelator;
import io.accio.core.simplify.FilterPusher;
import io.accio.core.simplify.GrandTotals;
import io.accio.core.simplify.Probes;
import io.accio.source.Sources;
import io.accio.target.LocalTables;

/** The steps from a bound query to its plan. */
final class Planner {
  private final Sites sites;
  private final Placements placements;

  Planner(Sources sources, LocalConfig local) {
    this.sites = new Sites(sources, local);
    this.placements = new Placements(sites);
  }

  RewritePlan plan(BoundQuery query, RewriteOptions options, LocalTables local) {
    Placement placed = placements.of(query, options, each -> place(each, options));
    return new PlanWriter(options, local)
        .write(placed.query(), placed.reasons(), query.localTables());
  }

  private Placement place(BoundQuery query, RewriteOptions options) {
    BoundQuery written =
        query.map(Probes::empty).map(GrandTotals::separate).map(ColumnPruner::prune);
    BoundQuery decorrelated =
        options.allows(Optimization.DECORRELATION)
            ? written.map(Decorrelator::decorrelate)
            : written;
    BoundQuery simplified = decorrelated.map(FilterPusher::push).map(ColumnPruner::prune);
    QueryPlacer placer = new QueryPlacer(sites, options);
    BoundQuery placed = placer.place(simplified, written);
    return new Placement(placed, placer.reasons());
  }
}
