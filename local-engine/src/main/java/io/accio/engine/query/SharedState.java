package io.accio.engine.query;

import io.accio.core.Rewriter;
import io.accio.core.system.objects.CatalogCache;
import io.accio.engine.activity.Activity;
import io.accio.engine.storage.LazyStore;
import java.util.function.Supplier;

/** What the queries of all of an engine's sessions can see. */
public record SharedState(
    Rewriter rewriter, LazyStore storage, Activity activity, Supplier<CatalogCache> catalogCache) {}
