package io.accio.core.place.site;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.catalog.Table;
import io.accio.config.LocalConfig;
import io.accio.config.Operation;
import io.accio.cost.Estimates;
import io.accio.cost.ObservedRowCounts;
import io.accio.partition.Partitioners;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.sql.SqlWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;

/** The sources as sites. Safe to share between threads. */
public final class Sites {
  private final Map<String, Site> byName = new ConcurrentHashMap<>();
  private final SplitCache splits = new SplitCache();
  private final Sources sources;
  private final Estimates estimates;

  /** Fails if a source names a plug-in that does not exist. */
  public Sites(Sources sources, LocalConfig local) {
    this.sources = sources;
    this.estimates = new Estimates(sources, local);
    sources.names().forEach(this::named);
  }

  public Site of(Table table) {
    return named(table.source());
  }

  private Site named(String name) {
    Source source = sources.get(name);
    return byName.compute(
        name,
        (key, known) ->
            known != null && known.source().equals(source)
                ? known
                : new Site(
                    source,
                    new SqlWriter(source.syntax(), name),
                    Partitioners.of(source),
                    estimates,
                    splits));
  }

  /** The site of every table among these operators, if there is just one. */
  public Optional<Site> only(List<RelNode> operators) {
    List<Site> sites = tables(operators).stream().map(this::of).distinct().toList();
    return sites.size() == 1 && operators.stream().noneMatch(Leaf.Local.class::isInstance)
        ? Optional.of(sites.get(0))
        : Optional.empty();
  }

  /** The site that can run the whole of a relation by itself. */
  public Optional<Site> running(RelNode relation) {
    List<RelNode> operators = Rel.descendants(relation);
    return only(operators)
        .filter(site -> operators.stream().noneMatch(Leaf.Named.class::isInstance))
        .filter(site -> site.sql(relation, Map.of()).isPresent());
  }

  public ObservedRowCounts observations() {
    return estimates.observations();
  }

  public double localCost(Operation operation, double rows) {
    return estimates.localCost(operation, rows);
  }

  public static List<Table> tables(List<RelNode> operators) {
    return operators.stream()
        .filter(Leaf.Scan.class::isInstance)
        .map(scan -> ((Leaf.Scan) scan).table())
        .distinct()
        .toList();
  }
}
