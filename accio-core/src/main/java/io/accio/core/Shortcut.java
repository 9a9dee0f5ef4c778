package io.accio.core;

/**
 * A far cheaper plan to try first, for a query with a LIMIT and no order. It reads only the start
 * of a large table.
 *
 * @param rows if it gives this many, they are an answer; if fewer, they must be thrown away
 */
public record Shortcut(RewritePlan plan, long rows) {}
