package io.accio.engine.activity;

/**
 * Who uses a session, at one moment.
 *
 * @param userId stays the same when the user is renamed, and is never given to another
 * @param application the setting {@code application_name}
 */
public record Caller(int userId, String user, String application) {}
