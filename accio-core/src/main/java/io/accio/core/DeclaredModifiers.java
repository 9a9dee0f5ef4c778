package io.accio.core;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rex;
import io.accio.catalog.Column;
import io.accio.catalog.Domain;
import io.accio.catalog.Table;
import io.accio.core.bind.BoundQuery;
import io.accio.core.bind.Modifiers;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.place.site.ColumnLineage;
import io.accio.parse.TypeName;
import io.accio.source.Source;
import io.accio.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Follows a column of a query down to the tables' columns and the casts that give it its values. As
 * in PostgreSQL, it has their modifiers if they all have the same.
 */
record DeclaredModifiers(BoundQuery query, FederatedCatalog catalog) {
  private static final Set<Kind> TIMES = Set.of(Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

  Optional<Modifiers> of(RelNode rows, int column) {
    if (rows instanceof Leaf.Scan scan) {
      return Optional.of(ofSource(scan.table(), scan.table().columns().get(column)));
    } else if (rows instanceof Leaf.Local local) {
      return ofTable(local, column);
    } else if (rows instanceof Leaf.Named named) {
      return Optional.ofNullable(query.shared().get(named.name()))
          .flatMap(shared -> of(shared, column));
    } else if (rows instanceof SetOp) {
      return common(rows.getInputs().stream().map(branch -> of(branch, column)));
    } else if (rows instanceof Project project) {
      return of(project.getProjects().get(column), project.getInput());
    }
    return ColumnLineage.step(rows, column)
        .flatMap(step -> of(rows.getInput(step.input()), step.column()));
  }

  private Optional<Modifiers> of(RexNode value, RelNode input) {
    List<RexNode> operands = Rex.operands(value);
    if (value instanceof RexInputRef column) {
      return of(input, column.getIndex());
    } else if (value.isA(SqlKind.CASE)) {
      return common(
          IntStream.range(0, operands.size())
              .filter(i -> i % 2 == 1 || i == operands.size() - 1)
              .mapToObj(i -> of(operands.get(i), input)));
    } else if (value.isA(SqlKind.COALESCE)
        || Rex.isCall(value, "greatest")
        || Rex.isCall(value, "least")) {
      return common(operands.stream().map(operand -> of(operand, input)));
    }
    return Rex.isCall(value, "nullif") ? of(operands.get(0), input) : Modifiers.ofCast(value);
  }

  /** A table's description leaves the precision of its times out, as no query depends on that. */
  private Modifiers ofSource(Table table, Column column) {
    // The query may read it by way of a view, with no right of its own on the source.
    Source source = catalog.configured().get(table.source());
    Optional<Integer> digits =
        TIMES.contains(column.type().kind())
            ? source.query(
                connection -> source.catalog().secondDigits(connection, table, column.name()))
            : Optional.empty();
    return new Modifiers(column.type(), digits.orElse(TypeName.ALL_SECOND_DIGITS));
  }

  private Optional<Modifiers> ofTable(Leaf.Local local, int column) {
    return catalog.local().listing().stream()
        .filter(
            table ->
                table.form() == Table.Form.TABLE
                    && table.name().equals(local.table().simpleName())
                    && table.schema().isEmpty() == (local.table().name().size() == 1))
        .findFirst()
        .map(table -> table.columns().get(column))
        .map(
            own ->
                new Modifiers(
                    own.type(),
                    own.domain() instanceof Domain.Times times
                        ? times.scale()
                        : TypeName.ALL_SECOND_DIGITS));
  }

  private static Optional<Modifiers> common(Stream<Optional<Modifiers>> each) {
    List<Optional<Modifiers>> distinct = each.distinct().toList();
    return distinct.size() == 1 ? distinct.get(0) : Optional.empty();
  }
}
