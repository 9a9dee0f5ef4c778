package io.accio.cli;

import io.accio.config.Configuration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which sources there are. */
final class SourceOptions {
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
}
