package io.accio.sql;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.catalog.Column;
import io.accio.catalog.Column.BareEquality;
import io.accio.catalog.Table;
import io.accio.catalog.TargetTable;
import io.accio.dialect.Syntax;
import io.accio.dialect.Syntax.Feature;
import io.accio.sql.Fragment.Nature;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.calcite.rex.RexNode;

/** Writes the relations that have no input: tables, constant rows and functions that give rows. */
final class LeafWriter {
  private final Syntax syntax;
  private final RelationWriter writer;

  LeafWriter(RelationWriter writer) {
    this.syntax = writer.syntax;
    this.writer = writer;
  }

  Select write(Leaf leaf) {
    if (leaf instanceof Leaf.Scan scan) {
      return scan(scan);
    } else if (leaf instanceof Leaf.Local local) {
      TargetTable table = local.table();
      return table(table.from(), writer.alias(table.simpleName()), table.columns());
    } else if (leaf instanceof Leaf.Named named) {
      return writer.item(syntax.identifier(named.name()), named.name(), named.columns());
    }
    ExpressionWriter constants = writer.over(List.of());
    if (leaf instanceof Leaf.Series series) {
      Fragment rows =
          series.numbered()
              ? constants.numberedRows(series.call())
              : constants.value(series.call());
      return writer.renamed(rows.text(), Rel.width(series));
    }
    if (Rel.width(leaf) == 0) {
      return new Select();
    }
    constants.require(Feature.VALUES);
    StringJoiner rows = new StringJoiner("), (", "(VALUES (", "))");
    for (List<RexNode> row : ((Leaf.Rows) leaf).rows()) {
      rows.add(ExpressionWriter.list(row.stream().map(constants::value).toList()));
    }
    return writer.renamed(rows.toString(), Rel.width(leaf));
  }

  private Select scan(Leaf.Scan scan) {
    Table table = scan.table();
    if (table.form() == Table.Form.NATIVE_QUERY) {
      throw new Unwritable("anything around a native query");
    }
    String alias = writer.alias(table.name());
    Select select = table(table.from(), alias, table.columns());
    scan.part()
        .ifPresent(part -> select.where.add(Template.fill(part, Fragment.column(alias, ""))));
    return select;
  }

  private Select table(String from, String alias, List<Column> columns) {
    boolean sameName = from.equals(alias) || from.endsWith("." + alias);
    return Select.from(
        sameName ? from : from + " AS " + alias,
        columns.stream().map(column -> read(alias + ".", column)).toList());
  }

  /** A column of the table that the prefix names, with its dot; or with none, of the only one. */
  Fragment read(String prefix, Column column) {
    String stored = Objects.requireNonNullElse(column.origin(), column.name());
    Fragment bare = Fragment.column(prefix + syntax.identifier(stored), stored);
    if (column.read().equals(Column.AS_IT_IS)) {
      return bare.within(column.domain());
    }
    Fragment read = Template.fill(column.read(), bare);
    if (column.presence() != null) {
      return writer.placeholders.add(read, bare.within(column.domain()), column.presence());
    }
    boolean usable = column.bareEquality() != BareEquality.UNUSABLE;
    return new Fragment(
        read.text(),
        read.binding(),
        Nature.READ,
        column.name(),
        usable ? new Fragment.Bare(bare.text(), column.bareEquality(), column.comparand()) : null,
        column.domain());
  }
}
