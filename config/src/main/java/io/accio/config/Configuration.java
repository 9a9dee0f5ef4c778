package io.accio.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The sources that queries may name, and the engine that joins them.
 *
 * @param warnings what a user should know about files and settings that have no effect
 */
public record Configuration(List<SourceConfig> sources, LocalConfig local, List<String> warnings) {
  public Configuration {
    sources = List.copyOf(sources);
    warnings = List.copyOf(warnings);
    Set<String> names = new HashSet<>();
    for (SourceConfig source : sources) {
      if (!names.add(source.name())) {
        throw new AccioException(
            ErrorCode.CONFIGURATION,
            "There are two sources named " + source.name() + ". Rename or remove one.");
      }
    }
  }

  public Configuration(List<SourceConfig> sources, LocalConfig local) {
    this(sources, local, List.of());
  }

  /**
   * Reads a folder that has a {@code NAME.json} for each source and perhaps a {@code local.json}.
   */
  public static Configuration read(Path folder) {
    return read(folder, System.getenv());
  }

  /** Reads a folder, taking each {@code ${VAR}} from {@code environment}. */
  public static Configuration read(Path folder, Map<String, String> environment) {
    return new ConfigurationFolder(folder, environment).read();
  }

  /** Sources with nothing set but their URLs, by name. */
  public static Configuration ofUrls(Map<String, String> urls) {
    return new Configuration(List.of(), LocalConfig.DEFAULT).withUrls(urls);
  }

  /** Adds sources by name and URL. A relative file path starts at the working directory. */
  public Configuration withUrls(Map<String, String> urls) {
    List<SourceConfig> all = new ArrayList<>(sources);
    new TreeMap<>(urls).forEach((name, url) -> all.add(source(name, url.strip())));
    return new Configuration(all, local, warnings);
  }

  /** Applies one change to every source. */
  public Configuration withEachSource(UnaryOperator<SourceConfig> change) {
    return new Configuration(sources.stream().map(change).toList(), local, warnings);
  }

  private static SourceConfig source(String name, String url) {
    // A URL typed without its name splits at the "=" of an option, and must not be shown.
    if (name.isBlank() || name.contains(":")) {
      throw new AccioException(
          ErrorCode.CONFIGURATION,
          "A source needs a name before its URL, as in shop=jdbc:postgresql://host/database.");
    }
    if (!SourceUrls.hasKnownScheme(url)) {
      throw new AccioException(
          ErrorCode.CONFIGURATION, "Source " + name + ": " + SourceUrls.EXPECTED_FORM);
    }
    return SourceConfig.of(name, SourceUrls.resolve(url, Path.of("")));
  }
}
