package io.accio.sql;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.catalog.Column;
import io.accio.dialect.Syntax;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Writes relations in one dialect, or says what that dialect cannot compute exactly. */
public final class SqlWriter {
  private final Syntax syntax;
  private final @Nullable String source;

  /** A statement and the names of its columns. */
  public record Statement(String sql, List<String> columns) {}

  public SqlWriter(Syntax syntax) {
    this(syntax, null);
  }

  /** For the source of this name, whose own routines it can then call. */
  public SqlWriter(Syntax syntax, @Nullable String source) {
    this.syntax = syntax;
    this.source = source;
  }

  /**
   * Writes a query whose columns come out in their stored types, under names of its own choosing.
   *
   * @param shared the WITH queries that it reads by name, each after those that it reads itself
   * @throws Unwritable if any part is not on the dialect's allow-list
   */
  public Statement write(RelNode relation, Map<String, RelNode> shared) {
    return write(relation, shared, null, stored(relation));
  }

  /** Likewise, with these names for the columns, or in a {@link StepwiseSyntax} similar ones. */
  public Statement write(RelNode relation, Map<String, RelNode> shared, List<String> names) {
    return write(relation, shared, names, stored(relation));
  }

  /** Likewise, with a template for each column that takes the place of {@link Syntax#export}. */
  public Statement write(
      RelNode relation,
      Map<String, RelNode> shared,
      @Nullable List<String> wanted,
      IntFunction<String> exports) {
    RelationWriter writer = RelationWriter.of(syntax, source);
    List<String> given = wanted == null ? null : writer.resultNames(wanted);
    String with = with(writer, shared);
    Select select = writer.select(relation);
    List<String> names = given == null ? writer.names(select) : given;
    select.columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> Template.fill(exports.apply(i), select.columns.get(i)))
            .toList();
    return new Statement((with + writer.text(select, names)).replace(Select.BREAK, "\n"), names);
  }

  /**
   * Writes a value of these columns, for a query that reads their table alone.
   *
   * @throws Unwritable if any part is not on the dialect's allow-list
   */
  public String write(RexNode value, List<Column> columns) {
    RelationWriter writer = RelationWriter.of(syntax, source);
    LeafWriter leaves = new LeafWriter(writer);
    List<Fragment> read = columns.stream().map(column -> leaves.read("", column)).toList();
    return writer.over(read).value(value).text();
  }

  /** What in this one operator, leaving its inputs aside, the dialect cannot do. */
  public Optional<String> obstacle(RelNode operator) {
    try {
      RelationWriter.of(syntax, source)
          .select(
              Rel.mapInputs(
                  operator,
                  input -> new Leaf.Named(input.getCluster(), "t", CalciteTypes.of(input))));
      return Optional.empty();
    } catch (Unwritable e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Whether the dialect can compute this condition from the columns that it refers to. */
  public boolean allowsCondition(RexNode condition) {
    return allows(writer -> writer.condition(condition));
  }

  /** Whether the dialect can compute this value from the columns that it refers to. */
  public boolean allowsValue(RexNode value) {
    return allows(writer -> writer.value(value));
  }

  private boolean allows(Consumer<ExpressionWriter> attempt) {
    try {
      List<Fragment> anyColumns = Collections.nCopies(Integer.MAX_VALUE, Fragment.column("c", "c"));
      attempt.accept(RelationWriter.of(syntax, source).over(anyColumns));
      return true;
    } catch (Unwritable e) {
      return false;
    }
  }

  private IntFunction<String> stored(RelNode relation) {
    return column -> syntax.export(CalciteTypes.of(relation, column));
  }

  private String with(RelationWriter writer, Map<String, RelNode> shared) {
    if (shared.isEmpty()) {
      return "";
    }
    if (!syntax.supports(Syntax.Feature.RECURSION)) {
      throw new Unwritable("WITH");
    }
    StringJoiner with = new StringJoiner("," + Select.BREAK, "WITH ", Select.BREAK);
    shared.forEach(
        (name, query) -> {
          String text = writer.text(writer.select(query), Leaf.Named.numbered(Rel.width(query)));
          with.add(syntax.identifier(name) + " AS " + Select.nested(text));
        });
    return with.toString();
  }
}
