package io.accio.core.place;

import io.accio.algebra.Correlations;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Types;
import io.accio.core.simplify.Hazards;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * The order in which to fetch a graph's groups, and the keys that each passes to later ones. The
 * group that is smallest, with the keys that it can already get, goes next.
 */
final class KeyFlow {
  /**
   * A key takes a hundred bytes of heap or two on its way into SQL, and queries run side by side.
   */
  private static final double MOST_KEYS = Math.min(1e6, Runtime.getRuntime().maxMemory() / 800.0);

  /** Keys that keep a larger share of the rows than this are not worth testing each row for. */
  private static final double LARGEST_SHARE = 0.5;

  /** How many single keys a source reads and looks up in the time of one column of a row. */
  private static final double ROW_TO_KEY = 2;

  /** Rows of {@code to}'s vertex matter only if their value is among those of {@code from}. */
  record Link(RexInputRef from, RexInputRef to) {}

  /**
   * Keys to send: how many are expected, and from how many on they no longer pay.
   *
   * @param links one for each column of a key, all into one vertex
   */
  record Keys(
      List<Link> links,
      long provider,
      double expected,
      double domain,
      long worthUpTo,
      double cost) {
    Link link() {
      return links.get(0);
    }

    boolean likelyPay() {
      return expected <= worthUpTo;
    }

    /** An estimate may be far too high, so keys from any filtered group are counted at run time. */
    boolean mayPay() {
      return worthUpTo > 0 && (likelyPay() || expected < Math.min(0.8 * domain, 10.0 * worthUpTo));
    }

    double share() {
      return expected / domain;
    }
  }

  /** A group with the keys for it, and the share of its rows that they leave. */
  record Stage(long group, List<Keys> keys, double share) {}

  private final JoinGraph graph;
  private final JoinSizes sizes;
  private final List<Link> links = new ArrayList<>();

  /** The vertices that can take keys in more than one column. */
  private final long withSeveralLinks;

  KeyFlow(JoinGraph graph, JoinSizes sizes, boolean enabled) {
    this.graph = graph;
    this.sizes = sizes;
    if (enabled) {
      graph.equalities.classes().forEach(equal -> link(equal, equal));
      graph.vertices.forEach(this::linkDependent);
    }
    long once = 0;
    long again = 0;
    for (RexInputRef column : links.stream().map(Link::to).distinct().toList()) {
      again |= once & Sets.of(owner(column));
      once |= Sets.of(owner(column));
    }
    this.withSeveralLinks = again;
  }

  /** {@code fullCost} gives what it costs to compute and fetch a whole group. */
  List<Stage> stages(List<Long> groups, LongToDoubleFunction fullCost) {
    List<Long> waiting = new ArrayList<>(groups);
    List<Stage> done = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Stage next =
          waiting.stream()
              .map(group -> stage(group, done, fullCost.applyAsDouble(group)))
              .min(Comparator.comparingDouble(this::rows))
              .orElseThrow();
      done.add(next);
      waiting.remove(next.group);
    }
    return done;
  }

  /** The keys that a sub-query in a group can take from a filtered table in the same group. */
  Optional<Keys> within(long group, int vertex) {
    Placed target = graph.vertices.get(vertex).placed();
    if (target.isPlainScan()) {
      return Optional.empty();
    }
    return links.stream()
        .filter(link -> owner(link.to) == vertex && Sets.contains(group, Sets.of(owner(link.from))))
        .filter(link -> graph.vertexOf(link.from.getIndex()).placed().isPlainScan())
        .map(
            link ->
                keys(
                    List.of(link),
                    Sets.of(owner(link.from)),
                    graph.vertexOf(link.from.getIndex()).size().rows(),
                    target.work()))
        .filter(Keys::likelyPay)
        .min(Comparator.comparingDouble(Keys::share));
  }

  /** The columns of a group that can take the keys of this one. */
  List<RexInputRef> targets(RexInputRef from, long group) {
    return links.stream()
        .filter(link -> link.from.equals(from) && reaches(link, group))
        .map(Link::to)
        .distinct()
        .toList();
  }

  private Stage stage(long group, List<Stage> done, double fullCost) {
    Map<List<RexInputRef>, Keys> best = new LinkedHashMap<>();
    for (Link link : links) {
      if (!reaches(link, group)) {
        continue;
      }
      for (Stage provider : done) {
        if (provides(provider.group, link)) {
          Keys keys = keys(List.of(link), provider.group, rows(provider), fullCost);
          best.merge(
              graph.equalities.equalTo(link.to),
              keys,
              (one, other) -> one.expected <= other.expected ? one : other);
        }
      }
    }
    List<Keys> kept = new ArrayList<>(best.values().stream().filter(Keys::mayPay).toList());
    double share = 1;
    double weight = 1;
    for (Keys keys :
        kept.stream()
            .filter(Keys::likelyPay)
            .sorted(Comparator.comparingDouble(Keys::share))
            .toList()) {
      // Keys from one provider are far from independent.
      share *= Math.pow(keys.share(), weight);
      weight /= 2;
    }
    // With one set for each column, a source also sends rows that mix the parts of two keys.
    Optional<Keys> composite = composite(group, done, fullCost * share);
    if (composite.isPresent() && composite.get().share() < LARGEST_SHARE * independently(kept)) {
      kept.add(composite.get());
      share = Math.min(share, composite.get().share());
    }
    return new Stage(group, kept, share);
  }

  private double rows(Stage stage) {
    return sizes.rows(stage.group) * stage.share;
  }

  private static double independently(List<Keys> sets) {
    return sets.stream()
        .filter(Keys::likelyPay)
        .mapToDouble(Keys::share)
        .reduce(1, (a, b) -> a * b);
  }

  /** The best keys of several columns that one earlier group has for one vertex of this group. */
  private Optional<Keys> composite(long group, List<Stage> done, double cost) {
    List<Keys> found = new ArrayList<>();
    for (int vertex : Sets.members(group & withSeveralLinks)) {
      for (Stage provider : done) {
        Map<RexInputRef, Link> byColumn = new LinkedHashMap<>();
        for (Link link : links) {
          if (owner(link.to) == vertex && reaches(link, group) && provides(provider.group, link)) {
            byColumn.putIfAbsent(graph.equalities.equalTo(link.to).get(0), link);
          }
        }
        if (byColumn.size() > 1) {
          found.add(keys(List.copyOf(byColumn.values()), provider.group, rows(provider), cost));
        }
      }
    }
    return found.stream().filter(Keys::likelyPay).min(Comparator.comparingDouble(Keys::share));
  }

  private Keys keys(List<Link> parts, long provider, double providerRows, double fullCost) {
    double offered = sizes.size(provider).unfiltered();
    double domain = 1;
    double combinations = 1;
    for (Link link : parts) {
      domain *= Math.max(sizes.domain(link.to), Math.min(sizes.domain(link.from), offered));
      combinations *=
          Math.min(graph.vertexOf(link.from.getIndex()).size().rows(), sizes.domain(link.from));
    }
    double expected = Math.min(providerRows, combinations);
    Vertex target = graph.vertexOf(parts.get(0).to.getIndex());
    Site site = target.placed().site();
    double keyCost = site == null ? Site.KEY_COST : site.keyCost();
    double most = MOST_KEYS;
    if (parts.size() > 1) {
      // A key has no more values than the table that it identifies has rows.
      domain = Math.min(domain, Math.min(offered, target.size().unfiltered()));
      keyCost *= ROW_TO_KEY * parts.size();
      most /= ROW_TO_KEY * parts.size();
    }
    double waitCost = site == null ? Site.FETCH_OVERHEAD : site.fetchOverhead();
    double breakEven = (fullCost - waitCost) / (keyCost + fullCost / domain);
    long worthUpTo = (long) Math.min(Math.min(breakEven, most), LARGEST_SHARE * domain);
    return new Keys(parts, provider, expected, domain, worthUpTo, waitCost + expected * keyCost);
  }

  private boolean reaches(Link link, long group) {
    return isVisible(link.to, group)
        && !Sets.contains(group, Sets.of(owner(link.from)))
        && (graph.vertexOf(link.to.getIndex()).isInner() || graph.isDependent(group));
  }

  private boolean provides(long group, Link link) {
    return isVisible(link.from, group) && sizes.joinColumns(group).get(link.from.getIndex());
  }

  private boolean isVisible(RexInputRef column, long group) {
    return Sets.contains(group, Sets.of(owner(column)))
        && (graph.vertexOf(column.getIndex()).type().projectsRight() || graph.isDependent(group));
  }

  /** Keys go into the right side of any join, but out of it only for a semi-join. */
  @SuppressWarnings("ReferenceEquality") // Two vertices that are alike are still two vertices.
  private void linkDependent(Vertex vertex) {
    for (RexNode condition : vertex.on()) {
      List<RexInputRef> sides = Equalities.sides(condition).orElse(List.of());
      List<RexInputRef> own =
          sides.stream().filter(side -> graph.vertexOf(side.getIndex()) == vertex).toList();
      if (own.size() == 1) {
        List<RexInputRef> others =
            graph.equalities.equalTo(sides.get(1 - sides.indexOf(own.get(0))));
        link(others, own);
        if (vertex.type() == JoinRelType.SEMI) {
          link(
              own,
              others.stream().filter(other -> graph.vertexOf(other.getIndex()).isInner()).toList());
        }
      }
    }
  }

  private void link(List<RexInputRef> providers, List<RexInputRef> targets) {
    for (RexInputRef from : providers) {
      Placed provider = graph.vertexOf(from.getIndex()).placed();
      // The provider's local operators run once for the keys and once more for the answer.
      boolean standsAlone =
          provider.site() != null
              || (Hazards.isRepeatable(provider.rel())
                  && !Hazards.canFail(provider.rel())
                  && !Correlations.isCorrelated(provider.rel())
                  && Rel.descendants(provider.rel()).stream()
                      .noneMatch(Leaf.Named.class::isInstance));
      if (standsAlone && KeyRouter.isKeyType(Types.of(from))) {
        targets.stream()
            .filter(to -> owner(to) != owner(from))
            .forEach(to -> links.add(new Link(from, to)));
      }
    }
  }

  private int owner(RexInputRef column) {
    return graph.owner(column.getIndex());
  }
}
