package io.accio.source.detail;

import io.accio.source.detail.TableDetails.QualifiedTable;
import java.util.List;

/**
 * An enum or a base type that a source's user or one of its extensions has defined.
 *
 * @param sqlName as a column's {@link io.accio.types.SqlType} has it
 * @param labels an enum's, in their order
 * @param tables those that have a column of it, or of an array of it
 */
public record SourceType(
    String sqlName, String schema, String name, List<String> labels, List<QualifiedTable> tables) {}
