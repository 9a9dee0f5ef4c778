package io.accio.cost;

/**
 * What a source knows of a column's values.
 *
 * @param distinct how many different values it has, NULL aside
 * @param width the bytes of an average value
 * @param clustered whether rows are stored in about the order of its values
 */
public record ColumnStatistics(
    double distinct, double nullFraction, double width, boolean clustered) {}
