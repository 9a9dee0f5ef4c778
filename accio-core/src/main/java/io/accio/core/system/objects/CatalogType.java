package io.accio.core.system.objects;

import static java.util.Objects.requireNonNull;

import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code pg_type}.
 *
 * @param schema null for {@code pg_catalog}
 * @param base the built-in type that it is, or whose form its values take on the wire
 * @param element 0 unless it takes subscripts
 * @param array 0 if no array has such elements
 * @param labels an enum's
 */
public record CatalogType(
    long oid,
    String name,
    @Nullable CatalogSchema schema,
    PgType base,
    long element,
    long array,
    List<String> labels) {
  static CatalogType of(PgType type) {
    return new CatalogType(
        type.oid(), type.name(), null, type, type.elementOid(), type.arrayOid(), List.of());
  }

  /** A type that Accio holds as its text, and the type of its arrays. */
  static List<CatalogType> withArray(
      long oid, long array, String name, @Nullable CatalogSchema schema, List<String> labels) {
    return List.of(
        new CatalogType(oid, name, schema, PgType.of(SqlType.TEXT), 0, array, labels),
        new CatalogType(
            array,
            "_" + name,
            schema,
            PgType.of(SqlType.arrayOf(SqlType.TEXT)),
            oid,
            0,
            List.of()));
  }

  public boolean isBuiltIn() {
    return oid == base.oid();
  }

  /** As in {@code typtype}. */
  public char form() {
    return labels.isEmpty() ? base.form() : 'e';
  }

  public char category() {
    return isBuiltIn() || element != 0 ? base.category() : labels.isEmpty() ? 'U' : 'E';
  }

  /** As in {@code typlen}. */
  public int length() {
    return labels.isEmpty() ? base.length() : Integer.BYTES;
  }

  public long collation() {
    return isBuiltIn() ? base.collation() : 0;
  }

  /** They ascend, as some clients sort an enum's labels by them. */
  public List<Long> labelOids() {
    return IntStream.range(0, labels.size())
        .mapToObj(i -> requireNonNull(schema).oid(Category.LABEL, name, Integer.toString(i)))
        .sorted()
        .toList();
  }
}
