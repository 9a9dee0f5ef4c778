package io.accio.core.system.objects;

import static java.util.stream.Collectors.joining;

import io.accio.function.Role;
import io.accio.types.PgType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row of {@code pg_proc}.
 *
 * @param variadic whether its last parameter may repeat
 */
public record CatalogFunction(
    long oid,
    String name,
    List<PgType> parameters,
    PgType result,
    Role role,
    boolean variadic,
    boolean strict,
    boolean deterministic) {
  /** As in {@code prokind}. */
  public char kind() {
    return switch (role) {
      case AGGREGATE, ORDERED_SET -> 'a';
      case WINDOW -> 'w';
      default -> 'f';
    };
  }

  public String argumentsSql() {
    return IntStream.range(0, parameters.size())
        .mapToObj(
            i ->
                (variadic && i == parameters.size() - 1 ? "VARIADIC " : "")
                    + parameters.get(i).sqlName())
        .collect(joining(", "));
  }

  public String resultSql() {
    return (role == Role.TABLE ? "SETOF " : "") + result.sqlName();
  }
}
