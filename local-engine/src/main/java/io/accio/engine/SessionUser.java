package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.store.access.AccessStore;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.UserRights;
import org.jspecify.annotations.Nullable;

/**
 * Who runs a session's statements.
 *
 * @param access null in an embedded session, which may do everything, and so never looks there
 * @param loginName the name that the user had when the session started
 * @param session that session's id; zero until it has one
 */
record SessionUser(@Nullable AccessStore access, int id, String loginName, int session) {
  static final SessionUser EMBEDDED = new SessionUser(null, DatabaseRole.FIRST, Users.FIRST, 0);

  static AccioException lockedOut(String name) {
    return new AccioException(
        ErrorCode.INVALID_AUTHORIZATION, "The user " + name + " is not permitted to log in.");
  }

  /** As they are now. It fails once the user has been dropped, or may no longer log in. */
  Rights rights() {
    if (access == null) {
      return Rights.ALL;
    }
    UserRights rights = access.rights(id);
    if (!rights.mayLogIn()) {
      throw lockedOut(loginName);
    }
    return rights;
  }

  SessionUser in(int sessionId) {
    return new SessionUser(access, id, loginName, sessionId);
  }

  /** Whether they may watch and stop the sessions of the user with this id. */
  boolean oversees(int user) {
    return user == id || rights().isSuperuser();
  }

  String name() {
    return access == null
        ? loginName
        : access.control().role(id).map(DatabaseRole::name).orElse(loginName);
  }
}
