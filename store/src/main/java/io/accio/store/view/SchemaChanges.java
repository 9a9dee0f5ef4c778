package io.accio.store.view;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Keywords;
import io.accio.parse.Name;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.target.LocalTable;
import io.accio.target.LocalView;
import io.accio.target.TableReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one transaction has done to the names of views and local tables. Nothing of it is in the
 * store until the commit, but for its {@linkplain Namespace drafts}, which no other can see.
 *
 * @param names the name that each is to have which it has created or renamed
 * @param replacements for each view that it has replaced, a draft that has the new query
 */
public record SchemaChanges(
    Map<SchemaObject, String> names,
    Set<SchemaObject> dropped,
    Map<PlainView, PlainView> replacements) {
  public static final SchemaChanges NONE = new SchemaChanges(Map.of(), Set.of(), Map.of());

  public boolean isEmpty() {
    return names.isEmpty() && dropped.isEmpty() && replacements.isEmpty();
  }

  /** The store's objects under the names that the transaction knows them by. */
  public Namespace applyTo(Namespace stored) {
    return isEmpty() ? stored : stored.with(names, dropped);
  }

  public Set<Long> droppedIds() {
    return dropped.stream().map(SchemaObject::id).collect(ImmutableSet.toImmutableSet());
  }

  public String nameOf(SchemaObject object) {
    return names.getOrDefault(object, object.name());
  }

  /** As the transaction's listings show it. */
  public Table describe(SchemaObject object) {
    Table table = meaning(object).describe();
    String name = nameOf(object);
    return name.equals(table.name())
        ? table
        : new Table("", "", name, name, table.form(), table.columns(), table.primaryKey());
  }

  /** How the transaction's queries read a view. */
  public LocalView read(PlainView view) {
    LocalView stored = replacements.getOrDefault(view, view).asView();
    return isEmpty()
        ? stored
        : new LocalView(
            nameOf(view),
            stored.columns(),
            stored.sql(),
            stored.settings(),
            TableReference.renamed(stored.references(), renames()));
  }

  /** Likewise for the rows of a relation. */
  public LocalTable read(NamedRelation relation, LocalTable rows) {
    String name = names.get(relation);
    return name == null
        ? rows
        : new LocalTable(List.of(name), rows.from(), rows.columns(), rows.estimatedRows());
  }

  /** The references of one of the transaction's queries, with the names that are in the store. */
  public List<TableReference> asStored(List<TableReference> references) {
    return TableReference.renamed(references, ImmutableBiMap.copyOf(renames()).inverse());
  }

  /** Refuses a new materialized view that would be filled from the old query of a replaced one. */
  public void requireUnreplaced(List<TableReference> stored, Namespace namespace) {
    Stream.concat(
            replacements.keySet().stream(), dependents(replacements.keySet(), namespace).stream())
        .filter(view -> stored.stream().anyMatch(reference -> reference.isTo(view.name())))
        .findAny()
        .ifPresent(
            view -> {
              throw new AccioException(
                      ErrorCode.UNSUPPORTED,
                      "A materialized view cannot read %s in the transaction that has replaced its query."
                          .formatted(nameOf(view)))
                  .withHint("COMMIT first.");
            });
  }

  public SchemaChanges naming(SchemaObject object, String name) {
    return new SchemaChanges(with(names, object, name), dropped, replacements);
  }

  public SchemaChanges replacing(PlainView view, PlainView draft, Namespace stored, Rights user) {
    List<SchemaObject> readers = dependents(Set.of(view), stored);
    PlainView earlier = replacements.get(view);
    (earlier == null ? view : earlier).requireSameColumns(draft);
    view.requireReplaceable(draft, readers, user);
    return new SchemaChanges(
        names,
        earlier == null
            ? dropped
            : ImmutableSet.<SchemaObject>builder().addAll(dropped).add(earlier).build(),
        with(replacements, view, draft));
  }

  /**
   * Drops views or local tables.
   *
   * @param cascade whether the views that read them go too, or else make this fail
   */
  public SchemaChanges dropping(
      Collection<SchemaObject> named, boolean cascade, Namespace stored, Rights user) {
    List<SchemaObject> dependents = dependents(named, stored);
    requireOwned(dependents, user);
    if (!cascade) {
      requireUnread(named, dependents);
    }
    Set<SchemaObject> gone = new HashSet<>(dropped);
    Stream.concat(named.stream(), dependents.stream())
        .forEach(
            each -> {
              gone.add(each);
              gone.add(meaning(each));
            });
    return new SchemaChanges(
        ImmutableMap.copyOf(Maps.filterKeys(names, each -> !gone.contains(each))),
        gone,
        ImmutableMap.copyOf(Maps.filterKeys(replacements, each -> !gone.contains(each))));
  }

  /** Checks them against what others have committed meanwhile, also to their user's rights. */
  public void requireApplicable(Namespace stored, Rights user) {
    for (SchemaObject each :
        Iterables.concat(names.keySet(), replacements.keySet(), replacements.values())) {
      if (!stored.holds(each)) {
        throw new AccioException(
                ErrorCode.STALE_PLAN,
                "Another session has dropped %s, which this transaction has changed."
                    .formatted(Namespace.intendedName(nameOf(each))))
            .withHint("Run the transaction again.");
      }
    }
    for (SchemaObject each : Iterables.concat(names.keySet(), replacements.keySet(), dropped)) {
      if (stored.holds(each) && !user.owns(each.id())) {
        throw Namespace.notOwner(nameOf(each));
      }
    }

    Namespace others = stored.with(Map.of(), Sets.union(dropped, names.keySet()));
    names
        .values()
        .forEach(name -> others.isFree(new Name(name, !Keywords.isPlain(name), 0), false));
    List<SchemaObject> doomed = dropped.stream().filter(stored::holds).toList();
    List<SchemaObject> readers = dependents(doomed, stored);
    requireOwned(readers, user);
    requireUnread(doomed, readers);
    replacements.forEach(
        (view, draft) -> view.requireReplaceable(draft, dependents(Set.of(view), stored), user));
  }

  /** All that the commit removes from the store. */
  Set<SchemaObject> doomed() {
    return Sets.union(dropped, Set.copyOf(replacements.values()));
  }

  /** The new name for each name in the store that changes. */
  Map<String, String> renames() {
    Map<String, String> renames = new HashMap<>();
    names.forEach((object, name) -> renames.put(object.name(), name));
    return renames;
  }

  /** The views that read any of these, also by way of others, the nearest first. */
  private List<SchemaObject> dependents(
      Collection<? extends SchemaObject> objects, Namespace stored) {
    Set<SchemaObject> doomed = doomed();
    List<SchemaObject> others =
        stored.allWithDrafts().stream().filter(each -> !doomed.contains(each)).toList();
    List<SchemaObject> reached = new ArrayList<>(objects);
    for (int i = 0; i < reached.size(); i++) {
      for (SchemaObject other : others) {
        if (meaning(other).reads(reached.get(i)) && !reached.contains(other)) {
          reached.add(other);
        }
      }
    }
    return reached.subList(objects.size(), reached.size());
  }

  /** Not even CASCADE drops what is another's, or names it. */
  private static void requireOwned(List<SchemaObject> dependents, Rights user) {
    if (!dependents.stream().allMatch(view -> user.owns(view.id()))) {
      throw new AccioException(
              ErrorCode.DEPENDED_ON, "Another user's view reads what this would drop.")
          .withHint("Ask a superuser to drop it.");
    }
  }

  private void requireUnread(Collection<SchemaObject> named, List<SchemaObject> dependents) {
    if (!dependents.isEmpty()) {
      SchemaObject view = dependents.get(0);
      String read =
          named.stream()
              .filter(meaning(view)::reads)
              .map(this::nameOf)
              .map(Namespace::intendedName)
              .collect(joining(" and "));
      throw new AccioException(
              ErrorCode.DEPENDED_ON, "The view %s reads %s.".formatted(nameOf(view), read))
          .withHint("Drop that view first, or add CASCADE.");
    }
  }

  /** What has the object's definition. */
  private SchemaObject meaning(SchemaObject object) {
    return object instanceof PlainView view ? replacements.getOrDefault(view, view) : object;
  }

  private static <K, V> Map<K, V> with(Map<K, V> map, K key, V value) {
    return ImmutableMap.<K, V>builder().putAll(map).put(key, value).buildKeepingLast();
  }
}
