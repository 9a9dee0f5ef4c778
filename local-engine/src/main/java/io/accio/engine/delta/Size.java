package io.accio.engine.delta;

/**
 * How large a relation and its latest changes are.
 *
 * @param rows about how many rows it has
 * @param changes about how many rows its table of changes has; 0 exactly if it has not changed, and
 *     then that table is not read
 */
public record Size(long rows, long changes) {}
