package io.accio.store.access;

import io.accio.source.Sources;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One {@link AccessControl}, with each role's rights, which are worked out when first needed. */
public final class AccessVersion {
  private final AccessControl control;
  private final Sources sources;
  private final Map<Integer, UserRights> rights = new ConcurrentHashMap<>();

  AccessVersion(AccessControl control, Sources sources) {
    this.control = control;
    this.sources = sources;
  }

  public AccessControl control() {
    return control;
  }

  public UserRights rights(int role) {
    return rights.computeIfAbsent(role, id -> new UserRights(this, id));
  }

  /** The version that a change gives. It is in force only once an {@link AccessStore} holds it. */
  public AccessVersion with(AccessControl next) {
    return next.equals(control) ? this : new AccessVersion(next, sources);
  }

  boolean isSystemSchema(String source, String schema) {
    return sources.find(source).filter(it -> it.catalog().isSystemSchema(schema)).isPresent();
  }
}
