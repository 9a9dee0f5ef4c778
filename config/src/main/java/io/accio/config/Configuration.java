package io.accio.config;

import java.util.List;

/** The sources that queries may name, and the engine that joins them. */
public record Configuration(List<SourceConfig> sources, LocalConfig local) {
  public Configuration {
    sources = List.copyOf(sources);
  }
}
