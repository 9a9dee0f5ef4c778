package io.accio.cost;

/**
 * What a source expects of a query.
 *
 * @param cost in the source's own units, so comparable only with its other estimates
 */
public record Estimate(double rows, double cost) {}
