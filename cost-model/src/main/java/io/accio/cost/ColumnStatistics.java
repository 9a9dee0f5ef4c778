package io.accio.cost;

/**
 * What a source knows of a column's values.
 *
 * @param distinct how many different values it has, NULL aside
 * @param width the bytes of an average value
 */
public record ColumnStatistics(double distinct, double nullFraction, double width) {}
