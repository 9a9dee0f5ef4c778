package io.accio.core;

import io.accio.types.SqlType;

/**
 * A column that a pushdown or the whole query gives. Its values have the {@linkplain SqlType#stored
 * stored} form of {@code type}.
 *
 * @param targetType the type that holds it in the target engine, in that engine's SQL
 * @param origin what to call it in a message, such as {@code shop.orders.total}
 */
public record PlanColumn(String name, SqlType type, String targetType, String origin) {}
