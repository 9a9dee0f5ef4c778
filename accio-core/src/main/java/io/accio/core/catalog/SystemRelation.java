package io.accio.core.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.parse.Keywords;
import io.accio.setting.SearchPath;
import io.accio.target.LocalTable;
import io.accio.target.LocalView;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A system table or view, as the files beside this class declare it. */
public final class SystemRelation {
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^(?:table|view) (\\w+)(?: (\\d+))?((?:\\R  .*)++)");
  private static final Pattern VIEW =
      Pattern.compile("(?ms)^CREATE VIEW (\\S+)\\s+\\(([^)]*)\\) AS\\s(.*?);$");
  private static final Splitter COMMAS = Splitter.on(',').trimResults();
  private static final Map<String, Map<String, SystemRelation>> BY_SCHEMA =
      new ConcurrentHashMap<>();
  private static final Supplier<Map<String, MatchResult>> VIEWS =
      Suppliers.memoize(
          () ->
              VIEW.matcher(read("views.sql"))
                  .results()
                  .collect(Collectors.toMap(view -> view.group(1), view -> view)));

  private final List<String> name;
  private final @Nullable Long oid;
  private final Supplier<List<Column>> columns;

  private SystemRelation(String schema, MatchResult declaration) {
    this.name = List.of(schema, declaration.group(1));
    this.oid = declaration.group(2) == null ? null : Long.valueOf(declaration.group(2));
    this.columns =
        Suppliers.memoize(
            () -> COMMAS.splitToStream(declaration.group(3)).map(SystemRelation::column).toList());
  }

  /** Reads no file for a name that cannot be one of them. */
  public static Optional<SystemRelation> named(List<String> name) {
    boolean possible =
        name.size() == 2
            && SearchPath.SYSTEM_SCHEMAS.contains(name.get(0))
            && (!name.get(0).equals(SearchPath.CATALOG) || name.get(1).startsWith("pg_"));
    return possible
        ? Optional.ofNullable(declared(name.get(0)).get(name.get(1)))
        : Optional.empty();
  }

  public static Collection<SystemRelation> in(String schema) {
    return declared(schema).values();
  }

  /** The value of a column that has been given none. */
  public static @Nullable String zero(Column column) {
    if (column.nullable()) {
      return null;
    }
    return switch (column.type().kind()) {
      case BOOLEAN -> "f";
      case REG -> "-";
      case ARRAY -> "{}";
      case BYTEA -> "\\x";
      case TEXT, BYTE_CHAR, VECTOR -> "";
      default -> "0";
    };
  }

  public List<String> name() {
    return name;
  }

  public List<Column> columns() {
    return columns.get();
  }

  /** The oid that it has in every PostgreSQL, which only a table of {@code pg_catalog} has. */
  public Optional<Long> oid() {
    return Optional.ofNullable(oid);
  }

  public Table.Form form() {
    return oid == null ? Table.Form.VIEW : Table.Form.TABLE;
  }

  /** As listings show it. */
  public Table describe() {
    return new Table("", name.get(0), name.get(1), toString(), form(), columns(), List.of());
  }

  /** What a query is bound to, before its rows have been computed. */
  public LocalTable asTable() {
    return new LocalTable(name, toString(), columns(), 0);
  }

  /** Its query, if it is one of those in {@code views.sql}. */
  public Optional<LocalView> asView() {
    MatchResult view = VIEWS.get().get(toString());
    if (view == null) {
      return Optional.empty();
    }
    List<String> given = COMMAS.splitToList(view.group(2));
    String values =
        columns().stream()
            .map(
                column -> {
                  String zero = zero(column);
                  String value =
                      given.contains(column.name())
                          ? "given." + Keywords.quote(column.name())
                          : zero == null ? "NULL" : "'" + zero + "'";
                  return "CAST(%s AS %s)".formatted(value, PgType.of(column.type()).sqlName());
                })
            .collect(joining(", "));
    String sql =
        "SELECT %s FROM (%s) AS given (%s)"
            .formatted(
                values, view.group(3), given.stream().map(Keywords::quote).collect(joining(", ")));
    return Optional.of(
        new LocalView(
            name.get(1), columns().stream().map(Column::name).toList(), sql, List.of(), List.of()));
  }

  @Override
  public String toString() {
    return String.join(".", name);
  }

  private static Map<String, SystemRelation> declared(String schema) {
    return BY_SCHEMA.computeIfAbsent(
        schema,
        key -> {
          Map<String, SystemRelation> all = new TreeMap<>();
          DECLARATION
              .matcher(read(schema + ".txt"))
              .results()
              .forEach(each -> all.put(each.group(1), new SystemRelation(schema, each)));
          return all;
        });
  }

  private static Column column(String declaration) {
    List<String> words = Splitter.on(' ').splitToList(declaration.replace("!", ""));
    SqlType type = PgType.named(words.get(1)).flatMap(PgType::type).orElseThrow();
    return Column.plain(words.get(0), type, !declaration.endsWith("!"));
  }

  private static String read(String file) {
    try {
      return Resources.toString(Resources.getResource(SystemRelation.class, file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
