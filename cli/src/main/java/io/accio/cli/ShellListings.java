package io.accio.cli;

import static io.accio.core.catalog.CatalogRows.TABLE_HEADINGS;
import static java.util.stream.Collectors.joining;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.CatalogRows;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.NameFilter;
import io.accio.function.Overload;
import io.accio.function.resolve.Functions;
import io.accio.parse.Name;
import io.accio.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The answers to {@code \d} and its kin. An empty argument stands for everything. */
record ShellListings(FederatedCatalog catalog) {

  /** Never their URLs, which may hold passwords. */
  ShellListing sources() {
    return ofEachSource(
        List.of("source", "dialect"),
        source -> List.of(List.of(source.name(), source.dialect().name())));
  }

  ShellListing schemas(String argument) {
    List<String> headings = List.of("source", "schema");
    Function<Source, List<List<String>>> schemas =
        source -> source.schemas().stream().map(name -> List.of(source.name(), name)).toList();
    return argument.isEmpty()
        ? ofEachSource(headings, schemas)
        : new ShellListing(
            headings, schemas.apply(catalog.source(DottedName.parts(argument).get(0))));
  }

  ShellListing tables(String argument) {
    List<Name> parts = DottedName.parts(argument);
    Name last = parts.get(parts.size() - 1);
    if (parts.size() == 1 && (isPattern(last) || (!catalog.isSource(last) && isLocal(last)))) {
      ShellListing remote =
          ofEachSource(TABLE_HEADINGS, source -> tablesIn(source, source.defaultSchema(), last));
      return new ShellListing(
          TABLE_HEADINGS,
          Stream.concat(
                  remote.rows().stream(), CatalogRows.ownTables(catalog, matching(last)).stream())
              .toList(),
          remote.failures());
    }
    if (parts.size() > 3) {
      throw new AccioException(ErrorCode.SYNTAX, "A name has at most three parts.");
    }
    Source source = catalog.source(parts.get(0));
    boolean whole = parts.size() == 1 || (parts.size() == 2 && isSchema(source, last));
    String schema =
        parts.size() == (whole ? 2 : 3)
            ? catalog.schema(source, parts.get(1))
            : source.defaultSchema();
    return new ShellListing(
        TABLE_HEADINGS, tablesIn(source, schema, whole ? new Name("", false, 0) : last));
  }

  ShellListing describe(String argument) {
    List<Name> parts = DottedName.parts(argument);
    Name last = parts.get(parts.size() - 1);
    boolean onlyASource = parts.size() == 1 && catalog.isSource(last) && !isLocal(last);
    if (isPattern(last) || onlyASource) {
      return tables(argument);
    }
    try {
      return new ShellListing(
          CatalogRows.COLUMN_HEADINGS, CatalogRows.columns(catalog.table(parts).table()));
    } catch (AccioException e) {
      boolean twoParts = e.code() == ErrorCode.UNKNOWN_TABLE && parts.size() == 2;
      if (twoParts && isSchema(catalog.source(parts.get(0)), last)) {
        return tables(argument);
      }
      throw e;
    }
  }

  ShellListing functions(String argument) {
    String text = argument.toLowerCase(Locale.ROOT).replace("*", "");
    List<List<String>> rows = new ArrayList<>();
    for (Overload overload : Functions.overloads()) {
      Stream.concat(Stream.of(overload.name()), overload.aliases().stream())
          .filter(name -> NameCompleter.isWord(name) && name.contains(text))
          .forEach(name -> rows.add(List.of(name, parameters(overload))));
    }
    rows.sort(Comparator.comparing(row -> row.get(0)));
    return new ShellListing(List.of("function", "arguments"), rows.stream().distinct().toList());
  }

  /** A source that is down leaves the others to be listed. */
  private ShellListing ofEachSource(
      List<String> headings, Function<Source, List<List<String>>> rowsOf) {
    List<String> failures = new ArrayList<>();
    return new ShellListing(
        headings, catalog.search(failures::add).inSources(null, rowsOf), failures);
  }

  private List<List<String>> tablesIn(Source source, String schema, Name pattern) {
    return CatalogRows.tables(catalog, source, schema, matching(pattern));
  }

  private static NameFilter matching(Name pattern) {
    if (pattern.quoted()) {
      return NameFilter.exactly(pattern.text());
    }
    String regex =
        pattern.text().isEmpty() ? ".*" : Pattern.quote(pattern.text()).replace("*", "\\E.*\\Q");
    return new NameFilter(null, Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL));
  }

  private boolean isLocal(Name name) {
    return name.isAmong(catalog.local().listing().stream().map(Table::name).toList());
  }

  private static boolean isPattern(Name name) {
    return !name.quoted() && (name.text().isEmpty() || name.text().contains("*"));
  }

  private static boolean isSchema(Source source, Name name) {
    return !isPattern(name) && name.isAmong(source.schemas());
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String parameters(Overload overload) {
    return overload.parameters().stream()
        .map(ShellListings::words)
        .collect(joining(", ", "", overload.variadic() ? ", ..." : ""));
  }
}
