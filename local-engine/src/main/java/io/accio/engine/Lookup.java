package io.accio.engine;

import io.accio.engine.store.NamedRelation;
import io.accio.engine.table.OwnTable;
import io.accio.engine.table.Transaction;
import io.accio.engine.table.WriteQueries;
import io.accio.engine.view.View;
import io.accio.engine.view.ViewStatus;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The views and local tables as one planning of a statement sees them, and which it has found. */
final class Lookup implements LocalTables {
  private final Storage storage;
  private final @Nullable Transaction transaction;
  private final @Nullable OwnTable target;
  private final boolean wasOpen;
  private final Set<NamedRelation> read = new LinkedHashSet<>();
  private final List<NamedRelation> listed = new ArrayList<>();

  /**
   * @param transaction whose changes it sees
   * @param target the table that the statement changes
   */
  Lookup(Storage storage, @Nullable Transaction transaction, @Nullable OwnTable target) {
    this.storage = storage;
    this.transaction = transaction;
    this.target = target;
    this.wasOpen = storage.ifOpen().isPresent();
  }

  @Override
  public List<List<String>> names() {
    List<List<String>> names = new ArrayList<>(List.of(ViewStatus.NAME));
    storage
        .ifOpen()
        .ifPresent(open -> open.namespace().all().forEach(each -> names.add(List.of(each.name()))));
    return names;
  }

  @Override
  public Optional<LocalTable> find(List<String> name) {
    if (name.equals(ViewStatus.NAME)) {
      List<View> views = storage.ifPresent().map(Holdings::views).orElse(List.of());
      listed.addAll(views);
      return Optional.of(ViewStatus.table(views));
    } else if (name.size() > 1) {
      return Optional.empty();
    } else if (target != null && name.get(0).equals(WriteQueries.TARGET)) {
      return Optional.of(
          transaction == null ? Transaction.target(target) : transaction.ownTarget(target));
    }
    Optional<NamedRelation> found =
        storage.ifPresent().flatMap(open -> open.namespace().exactly(name.get(0)));
    found.ifPresent(read::add);
    return found.map(
        relation ->
            transaction != null && relation instanceof OwnTable table
                ? transaction.read(table)
                : relation.asTable());
  }

  /** The views that the statement reads. */
  List<View> views() {
    return read.stream().filter(View.class::isInstance).map(View.class::cast).toList();
  }

  boolean foundAny() {
    return !read.isEmpty();
  }

  /** Whether another planning would see other relations than this one did. */
  boolean isOutdated() {
    return storage
        .ifOpen()
        .filter(
            open ->
                !wasOpen
                    || !read.stream().allMatch(open.namespace()::holds)
                    || !listed.stream().allMatch(open.namespace()::holds))
        .isPresent();
  }
}
