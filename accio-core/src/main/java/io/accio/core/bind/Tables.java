package io.accio.core.bind;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.parse.Name;
import io.accio.core.parse.QueryText;
import io.accio.dialect.Identifiers;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the tables that a statement names. */
final class Tables {
  private static final int TABLES_SHOWN = 10;

  private final Sources sources;
  private final QueryText text;
  private final Set<Table> found = new HashSet<>();

  Tables(Sources sources, QueryText text) {
    this.sources = sources;
    this.text = text;
  }

  Table find(List<Name> parts, Collection<String> withQueries) {
    Name name = parts.get(parts.size() - 1);
    if (parts.size() == 1 || parts.size() > 3) {
      String example = sources.names().isEmpty() ? "source" : sources.names().get(0);
      throw unknown(
          parts.get(0),
          "There is no table "
              + parts.stream().map(Name::toString).collect(Collectors.joining("."))
              + ". Name one as source.table or source.schema.table, such as "
              + example
              + "."
              + name
              + ". "
              + sourceList()
              + name.didYouMean(withQueries));
    }
    Source source = source(parts.get(0));
    String schema = parts.size() == 2 ? source.defaultSchema() : parts.get(1).text();
    Table table = source.table(schema, name.text()).orElseGet(() -> search(source, parts));
    found.add(table);
    return table;
  }

  Source source(Name name) {
    return sources.get(
        only(name, sources.names())
            .orElseThrow(
                () ->
                    unknown(
                        name,
                        "There is no source "
                            + name
                            + "."
                            + name.didYouMean(sources.names())
                            + " "
                            + sourceList())));
  }

  void forgetAll() {
    found.forEach(table -> sources.get(table.source()).forget(table));
  }

  /** Lists names only once the exact one has failed, as a source may have very many. */
  private Table search(Source source, List<Name> parts) {
    Name name = parts.get(parts.size() - 1);
    String schema = parts.size() == 2 ? source.defaultSchema() : schema(source, parts.get(1));
    List<String> tables = source.tables(schema);
    String place = source.name() + (parts.size() == 2 ? "" : "." + schema);
    return only(name, tables)
        .flatMap(exact -> source.table(schema, exact))
        .orElseThrow(
            () ->
                unknown(
                    name,
                    "There is no table "
                        + name
                        + " in "
                        + place
                        + "."
                        + source
                            .catalog()
                            .whyNoTable(name.text())
                            .map(" "::concat)
                            .orElseGet(() -> nearOrSome(name, tables))
                        + (parts.size() == 2 ? otherSchemas(source, name) : "")));
  }

  private static String nearOrSome(Name name, List<String> tables) {
    String suggestion = name.didYouMean(tables);
    if (!suggestion.isEmpty() || tables.isEmpty()) {
      return suggestion;
    }
    return " It has: "
        + tables.stream()
            .limit(TABLES_SHOWN)
            .map(Identifiers::quoteIfNeeded)
            .collect(Collectors.joining(", "))
        + (tables.size() > TABLES_SHOWN
            ? " and " + (tables.size() - TABLES_SHOWN) + " more."
            : ".");
  }

  private static String otherSchemas(Source source, Name name) {
    return source.schemas().size() < 2
        ? ""
        : " A table outside the schema %s is named %s.SCHEMA.%s."
            .formatted(source.defaultSchema(), source.name(), name);
  }

  private String schema(Source source, Name name) {
    List<String> schemas = source.schemas();
    return only(name, schemas)
        .orElseThrow(
            () ->
                unknown(
                    name,
                    "There is no schema "
                        + name
                        + " in "
                        + source.name()
                        + "."
                        + name.didYouMean(schemas)));
  }

  private Optional<String> only(Name name, List<String> candidates) {
    List<String> matches = name.among(candidates, Function.identity());
    if (matches.size() > 1) {
      throw text.error(
          ErrorCode.AMBIGUOUS_NAME,
          name.at(),
          name
              + " could be "
              + String.join(" or ", matches)
              + ". Put the one that you mean in double quotes.");
    }
    return matches.stream().findFirst();
  }

  private String sourceList() {
    return sources.names().isEmpty()
        ? "No source is configured."
        : "The sources are: " + String.join(", ", sources.names()) + ".";
  }

  private AccioException unknown(Name name, String message) {
    return text.error(ErrorCode.UNKNOWN_TABLE, name.at(), message);
  }
}
