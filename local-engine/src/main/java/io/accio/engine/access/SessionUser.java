package io.accio.engine.access;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.storage.LazyStore;
import io.accio.store.access.AccessStore;
import io.accio.store.access.AccessVersion;
import io.accio.store.access.DatabaseRole;
import io.accio.transfer.Cancellation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Who runs a session's statements.
 *
 * @param access null in an embedded session, which may do everything, and so never looks there
 * @param loginName the name that the user had when the session started
 * @param session that session's id; zero until it has one
 * @param pending what the session's open transaction has changed, if anything
 */
public record SessionUser(
    @Nullable AccessStore access,
    int id,
    String loginName,
    int session,
    @Nullable PendingAccess pending) {
  public static final SessionUser EMBEDDED =
      new SessionUser(null, DatabaseRole.FIRST, Users.FIRST, 0, null);

  static AccioException lockedOut(String name) {
    return new AccioException(
        ErrorCode.INVALID_AUTHORIZATION, "The user " + name + " is not permitted to log in.");
  }

  public SessionUser with(PendingAccess changes) {
    return new SessionUser(access, id, loginName, session, changes);
  }

  public boolean isEmbedded() {
    return access == null;
  }

  /** As they are now. It fails once the user has been dropped, or may no longer log in. */
  public Rights rights() {
    if (access == null) {
      return Rights.ALL;
    }
    requireLogin();
    return (pending == null ? access.version() : pending.version()).rights(id);
  }

  public void requireLogin() {
    if (isLockedOut()) {
      throw lockedOut(loginName);
    }
  }

  /** The roles, grants and owners as the session sees them. */
  public AccessVersion version(LazyStore store) {
    return pending == null ? store.access().version() : pending.version();
  }

  public SessionUser in(int sessionId) {
    return new SessionUser(access, id, loginName, sessionId, pending);
  }

  /** Whether they may watch and stop the sessions of the user with this id. */
  public boolean oversees(int user) {
    return user == id || rights().isSuperuser();
  }

  /** Likewise, for a listing. */
  public AccessVersion versionIfAvailable(LazyStore store, Consumer<String> warnings) {
    return pending == null ? store.accessIfAvailable(warnings).version() : pending.version();
  }

  public String name() {
    return access == null
        ? loginName
        : access.control().role(id).map(DatabaseRole::name).orElse(loginName);
  }

  /** Runs an action whenever its rights may have changed, until this is closed. */
  Cancellation.Registration onChange(Runnable action) {
    return access == null ? () -> {} : access.onChange(action);
  }

  /** Tells the action once the user has been dropped, or may no longer log in. */
  public Cancellation.Registration onLockout(Consumer<AccioException> action) {
    return onChange(
        () -> {
          if (isLockedOut()) {
            action.accept(lockedOut(loginName));
          }
        });
  }

  private boolean isLockedOut() {
    return access != null && !access.version().rights(id).mayLogIn();
  }
}
