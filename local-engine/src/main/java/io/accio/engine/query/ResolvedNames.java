package io.accio.engine.query;

import com.google.common.collect.Maps;
import com.google.common.collect.MoreCollectors;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.view.PlainView;
import io.accio.store.view.SchemaChanges;
import io.accio.target.LocalView;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the names of views and local tables have meant to one planning. Readers take no lock, so a
 * commit can come between two of its names, or between its names and the rows that it reads.
 */
final class ResolvedNames {
  private final SchemaChanges schema;
  private final Map<String, SchemaObject> meanings = new HashMap<>();
  private final Map<PlainView, LocalView> expanded = new HashMap<>();
  private @Nullable StoreCatalog store;

  /** No name has a meaning from before this epoch. */
  private long epoch;

  ResolvedNames(SchemaChanges schema) {
    this.schema = schema;
  }

  Optional<SchemaObject> resolve(StoreCatalog open, String name, Predicate<SchemaObject> fits) {
    if (meanings.isEmpty()) {
      store = open;
      epoch = open.store().epoch();
      open.namespace().awaitCommit();
    }
    Optional<SchemaObject> found = schema.applyTo(open.namespace()).exactly(name).filter(fits);
    found.ifPresent(object -> meanings.putIfAbsent(name, object));
    return found;
  }

  /** The view's query, which is the same each time. */
  LocalView expand(PlainView view) {
    return expanded.computeIfAbsent(view, schema::read);
  }

  /** Empty for a view of the system's. */
  Optional<PlainView> origin(LocalView view) {
    return expanded.entrySet().stream()
        .filter(entry -> entry.getValue().equals(view))
        .map(Map.Entry::getKey)
        .collect(MoreCollectors.toOptional());
  }

  /** The views that have been expanded, but for those that the transaction has replaced. */
  Map<PlainView, LocalView> plainViews() {
    return Maps.filterKeys(expanded, view -> !schema.replacements().containsKey(view));
  }

  /** Whether a commit has given any of them another meaning. */
  boolean haveChanged() {
    if (store == null || meanings.isEmpty()) {
      return false;
    }
    store.namespace().awaitCommit();
    Namespace now = schema.applyTo(store.namespace());
    return meanings.entrySet().stream()
            .anyMatch(each -> !now.exactly(each.getKey()).equals(Optional.of(each.getValue())))
        || expanded.entrySet().stream()
            .anyMatch(view -> !schema.read(view.getKey()).equals(view.getValue()));
  }

  /** Whether some may have been resolved before a commit, and others after it. */
  boolean mixCommits() {
    return meanings.size() > 1 && haveChanged();
  }

  /** Whether they may be from before a commit, and the rows just read of these from after it. */
  boolean areOlderThan(Collection<NamedRelation> read) {
    StoreCatalog open = store;
    return open != null
        && read.stream().anyMatch(relation -> open.store().hasChangedSince(relation, epoch))
        && haveChanged();
  }
}
