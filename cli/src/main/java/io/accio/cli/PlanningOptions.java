package io.accio.cli;

import io.accio.config.Configuration;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say which sources there are and how to plan over them. */
final class PlanningOptions {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FOLDER",
      description = "A folder with a NAME.json for each source.")
  @Nullable Path folder;

  @Option(
      names = "--source",
      paramLabel = "NAME=URL",
      description = "A source, such as shop=jdbc:sqlite:shop.db. May be repeated.")
  List<String> sources = new ArrayList<>();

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

  Configuration configuration(Invocation invocation) {
    Configuration configuration =
        folder == null ? Configuration.ofUrls(Map.of()) : Configuration.read(folder);
    for (String source : sources) {
      int equals = source.indexOf('=');
      String name = equals < 0 ? "" : source.substring(0, equals).strip();
      configuration = configuration.withUrls(Map.of(name, source.substring(equals + 1)));
    }
    configuration.warnings().forEach(warning -> invocation.tell("Warning: " + warning));
    return configuration;
  }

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
