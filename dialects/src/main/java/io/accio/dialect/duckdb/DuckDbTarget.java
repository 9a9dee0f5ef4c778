package io.accio.dialect.duckdb;

import io.accio.dialect.Syntax;
import io.accio.target.Target;
import io.accio.types.SqlType;
import java.util.List;
import java.util.stream.Stream;

/** DuckDB as the engine that finishes a plan: Accio's own, or someone else's. */
public record DuckDbTarget() implements Target {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public Syntax syntax() {
    return DuckDbSyntax.local();
  }

  @Override
  public List<String> setup(String sql) {
    return Stream.concat(DuckDbSyntax.setup().stream(), PortableMacros.neededBy(sql).stream())
        .toList();
  }

  @Override
  public String typeName(SqlType type) {
    return DuckDbSyntax.typeName(type);
  }

  @Override
  public String readDeclared(SqlType type) {
    return switch (type.kind()) {
      case TEXT -> DuckDbValues.cast("{0}", type) + " COLLATE \"C\"";
      case UUID, JSON, TIMESTAMPTZ -> DuckDbValues.cast("{0}", type);
      default -> Target.super.readDeclared(type);
    };
  }

  @Override
  public boolean computesEverything() {
    return true;
  }

  @Override
  public List<String> unexportable(String sql) {
    return PortableMacros.missingFor(sql);
  }
}
