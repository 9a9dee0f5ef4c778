package io.accio.store.access;

import io.accio.parse.Privilege;

/**
 * One privilege of one role.
 *
 * @param grantee a role's id, or {@link DatabaseRole#PUBLIC}
 */
public record Grant(int grantee, Privilege privilege, Securable on) {}
