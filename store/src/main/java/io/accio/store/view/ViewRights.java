package io.accio.store.view;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Privilege;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.StoredRelation;
import io.accio.store.replica.DeclaredReplicas;
import io.accio.store.view.ViewDefinition.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What rights mean for materialized views. One holds copies of all that it is computed from, so its
 * owner must be able to read that, also where its query names only a plain view over it.
 */
public record ViewRights(Namespace namespace) {
  /**
   * Whether a user may read its rows now: a materialized view's also depend on its owner's rights.
   */
  public boolean mayRead(Rights user, SchemaObject object) {
    return user.may(Privilege.SELECT, object.id())
        && (!(object instanceof View view)
            || withViewsBeneath(view).stream()
                .allMatch(each -> readsOwnInputs(user.ofOwner(each.id()), each)));
  }

  /** Whether a user may read all beneath it, and so be told how it is computed and why it fails. */
  public boolean readsInputs(Rights user, View view) {
    return user.isSuperuser()
        || withViewsBeneath(view).stream().allMatch(each -> readsOwnInputs(user, each));
  }

  /** Refuses a user who may not read a view or a local table that they see. */
  public void requireReadable(Rights user, SchemaObject object) {
    if (!user.may(Privilege.SELECT, object.id())) {
      throw denied(Privilege.SELECT, object);
    } else if (!mayRead(user, object)) {
      throw ownerLacksRights(object.label());
    }
  }

  public void requireInputsReadable(Rights user, View view) {
    if (!readsInputs(user, view)) {
      throw new AccioException(
              ErrorCode.NOT_ALLOWED,
              "This takes the right to read all that " + view.label() + " is computed from.")
          .withTable(view.label());
    }
  }

  /** For a view that is yet to be made. */
  void requireCreatable(Rights user, Shape shape) {
    if (!readsAll(user, shape)) {
      throw notCreatable();
    }
    shape.reads().forEach(read -> DeclaredReplicas.requireReplicate(user, read.table().source()));
  }

  public static AccioException notCreatable() {
    return new AccioException(
            ErrorCode.NOT_ALLOWED,
            "A materialized view takes the right to read all that it is computed from, also beneath other views.")
        .withHint("Make a plain view instead, or use CREATE TABLE AS.");
  }

  public static AccioException denied(Privilege privilege, SchemaObject object) {
    return new AccioException(
            ErrorCode.NOT_ALLOWED, "This takes %s on %s.".formatted(privilege, object.label()))
        .withTable(object.label())
        .withHint("Ask its owner to grant it.");
  }

  public static AccioException ownerLacksRights(String view) {
    return new AccioException(
            ErrorCode.NOT_ALLOWED,
            "%s cannot be read, as its owner can no longer read all that it is made of."
                .formatted(view))
        .withTable(view);
  }

  private boolean readsOwnInputs(Rights user, View view) {
    return user.isSuperuser()
        || (readsAll(user, view.definition().shape())
            && view.definition().references().stream()
                .filter(reference -> reference.name().size() == 1)
                .flatMap(reference -> namespace.stored(reference.name().get(0)).stream())
                .allMatch(named -> user.may(Privilege.SELECT, named.id())));
  }

  private static boolean readsAll(Rights user, Shape shape) {
    return shape.reads().stream().allMatch(read -> read.table().isReadBy(user))
        && shape.relations().stream().allMatch(id -> user.may(Privilege.SELECT, id));
  }

  private static Set<View> withViewsBeneath(View top) {
    Set<View> reached = new HashSet<>();
    Deque<StoredRelation> next = new ArrayDeque<>(List.of(top));
    while (!next.isEmpty()) {
      if (next.pop() instanceof View view && reached.add(view)) {
        next.addAll(view.inputs());
      }
    }
    return reached;
  }
}
