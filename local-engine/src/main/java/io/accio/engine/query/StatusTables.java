package io.accio.engine.query;

import io.accio.catalog.Rights;
import io.accio.engine.storage.LazyStore;
import io.accio.store.Namespace;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.replica.Replica;
import io.accio.store.replica.ReplicaStatus;
import io.accio.store.replica.ReplicaVersion;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
import io.accio.store.view.ViewStatus;
import io.accio.target.LocalTable;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code accio.views}, {@code accio.replicas} and {@code accio.segments}, as one planning of a
 * statement sees them. As in PostgreSQL, they show what its user may read, also inside a view.
 */
final class StatusTables {
  static final List<List<String>> NAMES =
      List.of(ViewStatus.NAME, ReplicaStatus.REPLICAS, ReplicaStatus.SEGMENTS);

  private final LazyStore storage;
  private final Rights user;
  private final List<View> listed = new ArrayList<>();
  private final List<ReplicaVersion> listedCopies = new ArrayList<>();

  StatusTables(LazyStore storage, Rights user) {
    this.storage = storage;
    this.user = user;
  }

  /** For one of the {@link #NAMES}. */
  LocalTable table(List<String> name) {
    if (name.equals(ViewStatus.NAME)) {
      return storage
          .ifPresent()
          .map(this::views)
          .orElseGet(() -> ViewStatus.table(List.of(), view -> false));
    } else if (name.equals(ReplicaStatus.REPLICAS)) {
      return ReplicaStatus.replicas(replicas());
    }
    List<ReplicaVersion> copies =
        replicas().stream().flatMap(each -> each.copy().stream()).toList();
    listedCopies.addAll(copies);
    return ReplicaStatus.segments(copies);
  }

  boolean copiesStillHold() {
    return listedCopies.stream().allMatch(ReplicaVersion::stillHolds);
  }

  boolean viewsAreIn(Namespace namespace) {
    return listed.stream().allMatch(namespace::holds);
  }

  private LocalTable views(StoreCatalog open) {
    ViewRights rights = new ViewRights(open.namespace());
    List<View> views = open.viewsReadBy(user);
    listed.addAll(views);
    return ViewStatus.table(views, view -> user.owns(view.id()) && rights.readsInputs(user, view));
  }

  private List<Replica> replicas() {
    return storage.ifPresent().stream()
        .flatMap(open -> open.replicas().all().stream())
        .filter(replica -> replica.name().isReadBy(user))
        .toList();
  }
}
