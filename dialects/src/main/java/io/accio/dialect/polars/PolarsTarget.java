package io.accio.dialect.polars;

import io.accio.dialect.Syntax;
import io.accio.target.Target;
import io.accio.types.SqlType;
import java.util.List;

/** Polars' SQL context as the engine that finishes a plan. It has no settings. */
public record PolarsTarget() implements Target {
  private static final Syntax SYNTAX = new PolarsSyntax();

  @Override
  public String name() {
    return "polars";
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public List<String> setup(String sql) {
    return List.of();
  }

  @Override
  public String typeName(SqlType type) {
    return PolarsPrimitives.typeName(type);
  }
}
