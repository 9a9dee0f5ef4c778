package io.accio.transfer;

import com.google.common.collect.MapMaker;
import io.accio.config.SourceConfig;
import io.accio.source.Plugins;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.util.Map;

/** The reader of each source, found when it is first needed. Safe to share between threads. */
public final class Readers {
  private final Sources sources;
  private final Map<Source, Reader> bySource = new MapMaker().weakKeys().makeMap();

  public Readers(Sources sources) {
    this.sources = sources;
  }

  public SourceConfig config(String source) {
    return sources.get(source).config();
  }

  Source source(String name) {
    return sources.get(name);
  }

  Reader reader(Source source) {
    return bySource.computeIfAbsent(
        source, key -> Plugins.choose(Reader.class, key, "reader", null));
  }
}
