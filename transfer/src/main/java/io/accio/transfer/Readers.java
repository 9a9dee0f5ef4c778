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
  private final Map<Source, Reader> bySource;
  private final FirstConnection.Lender lender;

  public Readers(Sources sources) {
    this(sources, new MapMaker().weakKeys().makeMap(), FirstConnection.FROM_POOL);
  }

  private Readers(Sources sources, Map<Source, Reader> bySource, FirstConnection.Lender lender) {
    this.sources = sources;
    this.bySource = bySource;
    this.lender = lender;
  }

  /** The same readers, for one statement of a transaction whose snapshots they are to read. */
  public Readers in(SourceSnapshots snapshots) {
    return new Readers(sources, bySource, snapshots.forStatement());
  }

  public SourceConfig config(String source) {
    return sources.get(source).config();
  }

  FirstConnection.Lender lender() {
    return lender;
  }

  Source source(String name) {
    return sources.get(name);
  }

  Reader reader(Source source) {
    return bySource.computeIfAbsent(
        source, key -> Plugins.choose(Reader.class, key, "reader", null));
  }
}
