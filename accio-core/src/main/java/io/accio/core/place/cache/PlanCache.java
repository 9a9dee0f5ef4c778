package io.accio.core.place.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.algebra.Rel;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.QueryPlacer.Placement;
import io.accio.core.place.site.Sites;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;

/**
 * Keeps placed queries for reuse. Safe to share between threads.
 *
 * <p>The cache is keyed by the bound query, not by its text, so a changed table or value gets a new
 * plan. The exceptions are {@link PointLookups}, whose plan is reused for every value.
 */
public final class PlanCache {
  private static final int CACHED_CHARACTERS = 2_000_000;

  /** About what an operator takes of the heap, beside what each character of its text does. */
  private static final int CHARACTERS_PER_OPERATOR = 200;

  private static final int MOST_OPERATORS = 500;
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private record Key(List<Tree> trees, List<?> context) {}

  /** A relation that is equal to any other of the same operators and expressions. */
  private record Tree(RelNode root) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Tree tree && root.deepEquals(tree.root);
    }

    @Override
    public int hashCode() {
      return root.deepHashCode();
    }
  }

  private record Entry(Placement placement, boolean suitsAnyValues, long corrections) {}

  private final Sites sites;
  private final Cache<Key, Entry> entries =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARACTERS)
          .<Key, Entry>weigher((key, entry) -> weight(key))
          .expireAfterWrite(LIFETIME)
          .build();

  public PlanCache(Sites sites) {
    this.sites = sites;
  }

  /**
   * What the placer makes of the query, or has made of one like it.
   *
   * @param options all else that the placer depends on, as a value that can be compared
   */
  public Placement of(BoundQuery query, Object options, Function<BoundQuery, Placement> placer) {
    if (roots(query).anyMatch(root -> Rel.isLargerThan(root, MOST_OPERATORS))
        || query.localTables().stream().anyMatch(table -> table.computed() != null)) {
      return placer.apply(query);
    }
    PointLookups lookups = new PointLookups(sites);
    BoundQuery general = query.map(lookups::withSlots);
    Entry entry = entry(general, lookups, options, placer);
    if (!entry.suitsAnyValues) {
      return entry(query, new PointLookups(sites), options, placer).placement;
    }
    return lookups.values().isEmpty()
        ? entry.placement
        : new Placement(
            entry.placement.query().map(new ParameterSubstitution(lookups.values())::relation),
            entry.placement.reasons());
  }

  /** Places outside the cache's lock, where waiting for a connection can be interrupted. */
  private Entry entry(
      BoundQuery query,
      PointLookups lookups,
      Object options,
      Function<BoundQuery, Placement> placer) {
    Key key =
        new Key(
            roots(query).map(Tree::new).toList(),
            List.of(
                options,
                query.columnNames(),
                List.copyOf(query.shared().keySet()),
                query.tables(),
                query.tables().stream().map(table -> sites.of(table).source()).toList(),
                query.localTables(),
                lookups.spellable(query)));
    long corrections = sites.observations().corrections();
    Entry entry = entries.getIfPresent(key);
    if (entry == null || entry.corrections != corrections) {
      Placement placement = placer.apply(query);
      lookups.forgetSamples();
      entry = new Entry(placement, lookups.areTheOnlyUses(placement.query()), corrections);
      entries.put(key, entry);
    }
    return entry;
  }

  private static Stream<RelNode> roots(BoundQuery query) {
    return Stream.concat(Stream.of(query.root()), query.shared().values().stream());
  }

  private static int weight(Key key) {
    return key.trees.stream()
        .map(Tree::root)
        .mapToInt(
            root ->
                RelOptUtil.toString(root).length()
                    + CHARACTERS_PER_OPERATOR * Rel.descendants(root).size())
        .sum();
  }
}
