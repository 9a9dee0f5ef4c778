package io.accio.cli;

import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say how to plan a query. */
final class PlanningOptions {
  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description = "How joins are placed: benefit (the default), goo, dpsize, pushdown or nopush.")
  Strategy strategy = RewriteOptions.DEFAULT.strategy();

  @Option(
      names = "--target",
      paramLabel = "ENGINE",
      converter = Target.class,
      description = "The engine that finishes the query: duckdb.")
  String target = Target.DUCKDB;

  RewriteOptions rewriteOptions() {
    return RewriteOptions.DEFAULT.withStrategy(strategy);
  }

  static final class Target implements ITypeConverter<String> {
    static final String DUCKDB = "duckdb";

    @Override
    public String convert(String name) {
      if (!name.equalsIgnoreCase(DUCKDB)) {
        throw new TypeConversionException(name + " is not supported. The only target is duckdb.");
      }
      return DUCKDB;
    }
  }
}
