package io.accio.store;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The local tables and views, by name. Any thread may read it.
 *
 * <p>A <em>draft</em> is one that an open transaction has created. It is stored and kept current
 * like any other, but under a name of a reserved form, and only methods that say so find it.
 */
public final class Namespace {
  private static final int LONGEST_COMMIT_SECONDS = 5;
  private static final Pattern DRAFT_SUFFIX = Pattern.compile(" \\(uncommitted [0-9a-f]{16}\\)\\z");

  private final ConcurrentNavigableMap<String, SchemaObject> byName = new ConcurrentSkipListMap<>();
  private final ConcurrentNavigableMap<String, SchemaObject> drafts = new ConcurrentSkipListMap<>();

  private volatile CompletableFuture<Boolean> committing = CompletableFuture.completedFuture(true);

  /** A new name for a draft that is to have this one. */
  public static String draftName(String name) {
    return "%s (uncommitted %016x)".formatted(name, ThreadLocalRandom.current().nextLong());
  }

  /** The name that a draft was created with. Any other name stays as it is. */
  public static String intendedName(String name) {
    return DRAFT_SUFFIX.matcher(name).replaceFirst("");
  }

  public static boolean isDraft(String name) {
    return DRAFT_SUFFIX.matcher(name).find();
  }

  /** Refuses column names that DuckDB could not tell apart. */
  public static void requireDistinct(List<String> columns) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column.toLowerCase(Locale.ROOT))) {
        throw new AccioException(
                ErrorCode.DUPLICATE_NAME,
                "Two columns are named %s, in some case of its letters.".formatted(column))
            .withHint("Give each its own name.");
      }
    }
  }

  public static AccioException unknown(Name name, Collection<String> known) {
    return new AccioException(
            ErrorCode.UNKNOWN_TABLE, "There is no view or local table " + name + ".")
        .withHint(name.didYouMean(known));
  }

  public static AccioException notOwner(String name) {
    return new AccioException(ErrorCode.NOT_ALLOWED, "Only the owner of " + name + " may do this.")
        .withTable(name);
  }

  /** In the order of their names. */
  public Collection<SchemaObject> all() {
    return byName.values();
  }

  public Collection<SchemaObject> drafts() {
    return drafts.values();
  }

  public List<SchemaObject> allWithDrafts() {
    return Stream.concat(all().stream(), drafts().stream()).toList();
  }

  /** What has this name in the store, which may be a draft. */
  public Optional<SchemaObject> stored(String name) {
    return Optional.ofNullable(mapFor(name).get(name));
  }

  /** A copy with no drafts but those that are given names, and without some objects. */
  public Namespace with(Map<SchemaObject, String> names, Set<SchemaObject> hidden) {
    Namespace copy = new Namespace();
    copy.byName.putAll(
        Maps.filterValues(byName, each -> !hidden.contains(each) && !names.containsKey(each)));
    names.forEach(
        (object, name) -> {
          if (holds(object)) {
            copy.byName.put(name, object);
          }
        });
    return copy;
  }

  public Optional<SchemaObject> exactly(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  public Optional<SchemaObject> find(Name name) {
    return name.oneOf(byName.keySet()).flatMap(this::exactly);
  }

  public SchemaObject get(Name name) {
    return find(name).orElseThrow(() -> unknown(name, byName.keySet()));
  }

  /** Likewise, if it is of the kind that a statement is for. */
  public SchemaObject get(Name name, Statement.Kind wanted) {
    SchemaObject found = get(name);
    if (found.kind() != wanted) {
      throw new AccioException(
          ErrorCode.WRONG_KIND,
          "%s is a %s, and this statement is for a %s."
              .formatted(name.text(), words(found.kind()), words(wanted)));
    }
    return found;
  }

  /** Likewise, among those that a user sees, if the user owns it. */
  public SchemaObject owned(Name name, Statement.Kind wanted, Rights user) {
    SchemaObject found = visibleTo(user).get(name, wanted);
    if (!user.owns(found.id())) {
      throw notOwner(name.text());
    }
    return found;
  }

  /** Likewise for ALTER. As in PostgreSQL, ALTER TABLE also takes views. */
  public SchemaObject altered(Name name, Statement.Kind wanted, Rights user) {
    return owned(
        name, wanted == Statement.Kind.TABLE ? visibleTo(user).get(name).kind() : wanted, user);
  }

  /** Those that a user may know of. It may be a copy. */
  public Namespace visibleTo(Rights user) {
    if (user.isSuperuser()) {
      return this;
    }
    Namespace copy = new Namespace();
    copy.byName.putAll(Maps.filterValues(byName, each -> user.sees(each.id())));
    return copy;
  }

  public NamedRelation get(long id) {
    return relations().stream().filter(relation -> relation.id() == id).findFirst().orElseThrow();
  }

  /** Those that have rows of their own, with the drafts. */
  public List<NamedRelation> relations() {
    return allWithDrafts().stream()
        .filter(NamedRelation.class::isInstance)
        .map(NamedRelation.class::cast)
        .toList();
  }

  /**
   * Whether something may be created under a name. If it is taken, that is an error or means no.
   */
  @CanIgnoreReturnValue
  public boolean isFree(Name name, boolean ifNotExists) {
    boolean free = exactly(name.text()).isEmpty();
    if (!free && !ifNotExists) {
      throw new AccioException(
              ErrorCode.DUPLICATE_TABLE,
              "There is already a view or local table %s.".formatted(name))
          .withHint("Drop it, or choose another name.");
    }
    return free;
  }

  public boolean holds(SchemaObject relation) {
    return stored(relation.name()).filter(relation::equals).isPresent();
  }

  public void add(SchemaObject relation) {
    mapFor(relation.name()).put(relation.name(), relation);
  }

  public void remove(SchemaObject relation) {
    mapFor(relation.name()).remove(relation.name(), relation);
  }

  /**
   * Finds them by the names that they have now, and no longer by the earlier ones. A name that
   * passes from one to another is never missing.
   */
  public void renamed(Map<String, SchemaObject> byEarlierName) {
    byEarlierName.values().forEach(this::add);
    byEarlierName.forEach(
        (earlier, object) -> {
          if (!earlier.equals(object.name())) {
            mapFor(earlier).remove(earlier, object);
          }
        });
  }

  /** Follows an epoch that renames and drops, once the objects themselves have. */
  public void follow(
      Epoch epoch, Map<String, SchemaObject> byEarlierName, Set<SchemaObject> dropped) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    epoch.beforeCommit(() -> committing = done);
    epoch.onRollback(() -> done.complete(false));
    epoch.afterCommit(
        () -> {
          renamed(byEarlierName);
          dropped.forEach(this::remove);
          done.complete(true);
        });
  }

  /** The file and each name change one after another. This waits out a commit that is part way. */
  public void awaitCommit() {
    CompletableFuture<Boolean> done = committing;
    if (!done.isDone()) {
      done.copy().completeOnTimeout(false, LONGEST_COMMIT_SECONDS, TimeUnit.SECONDS).join();
    }
  }

  private Map<String, SchemaObject> mapFor(String name) {
    return isDraft(name) ? drafts : byName;
  }

  private static String words(Statement.Kind kind) {
    return kind == Statement.Kind.TABLE ? "local table" : kind.toString().toLowerCase(Locale.ROOT);
  }
}
