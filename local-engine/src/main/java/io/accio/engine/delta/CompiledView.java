package io.accio.engine.delta;

import io.accio.algebra.Types;
import io.accio.core.PlanColumn;
import io.accio.core.ViewQuery;
import io.accio.core.bind.BoundQuery;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.source.Sources;
import io.accio.target.LocalTables;
import io.accio.types.SqlType;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A view's query, checked and analysed. One thread at a time may use it and its maintainers. */
public final class CompiledView {
  private final BoundQuery query;
  private final Inputs inputs;

  private CompiledView(BoundQuery query) {
    this.query = query;
    this.inputs = new Inputs(query);
  }

  /**
   * Reads the sources' catalogs, but no rows.
   *
   * @param local the local tables and the other views
   * @throws io.accio.config.AccioException if the query is wrong or volatile
   */
  public static CompiledView compile(String sql, Sources sources, LocalTables local) {
    return new CompiledView(ViewQuery.of(sql, sources, local));
  }

  /** Each table that it reads, once. */
  public List<ViewInput> inputs() {
    return inputs.all();
  }

  /** Its columns, whose names may repeat. */
  public List<PlanColumn> columns() {
    return IntStream.range(0, query.columnNames().size()).mapToObj(this::column).toList();
  }

  public Method method() {
    return new Method(false, List.of("recompute the query"));
  }

  /** State that was made under another fingerprint needs {@link Maintainer#rebuild} before use. */
  public String fingerprint() {
    return "0";
  }

  /**
   * Runs no statement yet.
   *
   * @param name a plain lower-case name for the table of the view's rows. Its other tables have
   *     this name, then {@code __} and more.
   * @param tables where each input is, with a name for each of {@link ViewInput#columns}
   */
  public Maintainer maintainer(
      Connection connection, String name, Function<ViewInput, Tables> tables) {
    return new Maintainer(connection, name, query.map(root -> inputs.over(root, tables)));
  }

  private PlanColumn column(int position) {
    String name = query.columnNames().get(position);
    SqlType type = Types.of(query.root(), position);
    return new PlanColumn(name, type, DuckDbSyntax.typeName(type), name);
  }
}
