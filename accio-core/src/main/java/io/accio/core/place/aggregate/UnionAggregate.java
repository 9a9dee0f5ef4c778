package io.accio.core.place.aggregate;

import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.config.Operation;
import io.accio.core.place.site.PlacedRelation;
import io.accio.core.place.site.Site;
import io.accio.core.place.site.Sites;
import io.accio.core.place.site.SizeEstimate;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/** An aggregate over the union of several sources' rows, begun in each source where that pays. */
public final class UnionAggregate {
  private final Aggregate aggregate;
  private final PartialMeasures measures;
  private final RelNode union;

  private UnionAggregate(Aggregate aggregate, PartialMeasures measures, RelNode union) {
    this.aggregate = aggregate;
    this.measures = measures;
    this.union = union;
  }

  /** Empty if it is no such aggregate. */
  public static Optional<UnionAggregate> of(Aggregate aggregate, Sites sites) {
    RelNode input = aggregate.getInput();
    RelNode union = input instanceof Project project ? project.getInput() : input;
    return union instanceof Union && sites.only(Rel.descendants(union)).isEmpty()
        ? PartialMeasures.of(aggregate).map(parts -> new UnionAggregate(aggregate, parts, union))
        : Optional.empty();
  }

  /** The union's inputs, each with the columns that the aggregate reads. */
  public List<RelNode> branches() {
    List<RexNode> columns =
        aggregate.getInput() instanceof Project project
            ? project.getProjects()
            : Rex.columns(union);
    return union.getInputs().stream().map(branch -> Rel.project(branch, columns)).toList();
  }

  public boolean pays(PlacedRelation branch) {
    Site site = branch.site();
    SizeEstimate size = branch.size();
    return site != null
        && site.allowsOperator(partial(branch))
        && site.transferCost(size.rows() - size.group(aggregate).rows(), size.width())
            > site.cost(Operation.AGGREGATE, size.rows());
  }

  public RelNode partial(PlacedRelation branch) {
    return Rel.aggregate(
        branch.rel(),
        aggregate.getGroupSet(),
        List.of(aggregate.getGroupSet()),
        measures.partials());
  }

  /** The whole aggregate, from the union of every branch's {@link #partial} one. */
  public RelNode combine(RelNode partials) {
    return measures.combine(partials);
  }
}
