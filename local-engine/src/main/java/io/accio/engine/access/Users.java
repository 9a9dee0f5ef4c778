package io.accio.engine.access;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.storage.LazyStore;
import io.accio.store.access.AccessControl;
import io.accio.store.access.AccessStore;
import io.accio.store.access.DatabaseRole;

/**
 * What a server needs to let users in. None of it waits for DuckDB. Safe to share between threads.
 */
public final class Users {
  /** The user who is there from the start, and who may do everything. */
  public static final String FIRST = Rights.FIRST_USER;

  private final LazyStore store;

  public Users(LazyStore store) {
    this.store = store;
  }

  /**
   * What to check a login against. A name that nobody has, or whose user has no password, gets one
   * that looks the same from outside and that no password fits.
   */
  public ScramVerifier verifier(String name) {
    AccessControl control = store.access().control();
    return control
        .role(name)
        .map(DatabaseRole::verifier)
        .map(ScramVerifier::parse)
        .orElseGet(() -> ScramVerifier.decoy(control.secret(), name));
  }

  public boolean hasPassword(String name) {
    return store.access().control().role(name).map(DatabaseRole::verifier).isPresent();
  }

  /** Gives the first user this password, unless it is theirs already. */
  public void setFirstPassword(String password) {
    if (password.isEmpty()) {
      throw new AccioException(ErrorCode.INVALID_ARGUMENT, "A password cannot be empty.");
    } else if (!verifier(FIRST).fits(password)) {
      String verifier = ScramVerifier.of(password).text();
      store
          .access()
          .change(
              now ->
                  now.control()
                      .with(now.control().role(FIRST).orElseThrow().withVerifier(verifier)));
    }
  }

  /** The user of a new session, whose password the caller has checked. */
  public SessionUser logIn(String name) {
    AccessStore access = store.access();
    return access
        .control()
        .role(name)
        .filter(DatabaseRole::login)
        .map(role -> new SessionUser(access, role.id(), name, 0, null))
        .orElseThrow(() -> SessionUser.lockedOut(name));
  }
}
