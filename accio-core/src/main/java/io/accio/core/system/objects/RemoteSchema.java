package io.accio.core.system.objects;

import com.google.common.collect.Sets;
import io.accio.catalog.Rights;
import io.accio.catalog.SqlFunction;
import io.accio.catalog.TableEntry;
import io.accio.source.Source;
import io.accio.source.detail.TableDetails;
import io.accio.source.detail.TableDetails.QualifiedTable;
import java.sql.Connection;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source's schema. Its list of tables is read afresh by each statement, and so are the details of
 * the first few tables that the statement asks about. Any more come from the whole schema's.
 */
final class RemoteSchema extends CatalogSchema {
  private final Source source;
  private final CatalogCache.OfSource cache;
  private final SourceRequests requests;
  private final Rights rights;
  private final Function<String, Optional<CatalogSchema>> siblings;
  private final Map<String, Optional<TableDetails>> described = new HashMap<>();
  private @Nullable Map<String, TableEntry> listed;
  private @Nullable Map<String, TableDetails> whole;
  private @Nullable Map<String, String> indexed;

  /** The function gives the source's other schemas, by the names that it has for them. */
  RemoteSchema(
      Source source,
      String schema,
      boolean isDefault,
      CatalogCache cache,
      SourceRequests requests,
      Rights rights,
      Function<String, Optional<CatalogSchema>> siblings) {
    super(cache.oids(), source.name() + (isDefault ? "" : "." + schema), source.name(), schema);
    this.source = source;
    this.cache = cache.of(source);
    this.requests = requests;
    this.rights = rights;
    this.siblings = siblings;
  }

  @Override
  Collection<TableEntry> entries() {
    return listed().values();
  }

  @Override
  Optional<TableEntry> entry(String table) {
    if (!reads(table)) {
      return Optional.empty();
    } else if (listed == null && !described.containsKey(table) && requests.takeSingleTable()) {
      readAlone(table);
    }
    Optional<TableDetails> known = described.get(table);
    return known == null || listed != null
        ? Optional.ofNullable(listed().get(table))
        : known.map(details -> new TableEntry(table, details.form()));
  }

  @Override
  Optional<TableDetails> details(String table) {
    if (!described.containsKey(table)) {
      TableDetails known = requests.takeSingleTable() ? null : whole().get(table);
      if (known == null) {
        readAlone(table);
      } else {
        described.put(table, Optional.of(shown(known)));
      }
    }
    return described.getOrDefault(table, Optional.empty());
  }

  @Override
  Map<String, String> indexedTables() {
    if (indexed == null) {
      indexed =
          query(connection -> cache.reader.indexedTables(connection, nameInSource()))
              .orElse(Map.of());
    }
    return indexed;
  }

  @Override
  Optional<CatalogSchema> schemaOf(QualifiedTable table) {
    return rights.reads(source.name(), table.schema(), table.table())
        ? siblings.apply(table.schema())
        : Optional.empty();
  }

  @Override
  List<CatalogRelation> referencing(String table) {
    QualifiedTable target = new QualifiedTable(nameInSource(), table);
    return query(connection -> cache.reader.referencing(connection, target))
        .orElse(List.of())
        .stream()
        .flatMap(each -> schemaOf(each).flatMap(schema -> schema.table(each.table())).stream())
        .toList();
  }

  /**
   * Which of two tables with one hash gets it must not depend on which a client asks about first.
   */
  @Override
  long tableOid(String table) {
    if (!cache.numbered.contains(nameInSource())) {
      requests.ask(source, () -> source.tables(nameInSource())).ifPresent(this::number);
    }
    return super.tableOid(table);
  }

  private void number(Collection<String> tables) {
    tables.stream().sorted().forEach(super::tableOid);
    cache.numbered.add(nameInSource());
  }

  private boolean reads(String table) {
    return table.indexOf('\0') < 0 && rights.reads(source.name(), nameInSource(), table);
  }

  private Map<String, TableEntry> listed() {
    if (listed == null) {
      Optional<List<TableEntry>> all = requests.ask(source, () -> source.entries(nameInSource()));
      Map<String, TableEntry> byName = new TreeMap<>();
      all.ifPresent(entries -> entries.forEach(entry -> byName.put(entry.name(), entry)));
      if (all.isPresent() && !cache.numbered.contains(nameInSource())) {
        number(byName.keySet());
      }
      byName.keySet().removeIf(table -> !reads(table));
      listed = byName;
    }
    return listed;
  }

  /** Read again if more than a few tables have been created since. */
  private Map<String, TableDetails> whole() {
    if (whole == null) {
      Supplier<Map<String, TableDetails>> reading =
          () -> requests.ask(source, () -> cache.whole(source, nameInSource())).orElse(Map.of());
      whole = reading.get();
      if (Sets.difference(listed().keySet(), whole.keySet()).size() > SourceRequests.FEW_TABLES) {
        cache.forget(nameInSource());
        whole = reading.get();
      }
    }
    return whole;
  }

  /** A table that cannot be described is still listed. */
  private void readAlone(String table) {
    Optional<List<TableDetails>> found =
        requests.askAbout(
            source,
            name() + "." + table,
            () ->
                source.query(connection -> cache.reader.tables(connection, nameInSource(), table)));
    Optional<TableDetails> details = found.flatMap(one -> one.stream().findFirst());
    details.ifPresent(current -> cache.noteCurrent(nameInSource(), current));
    described.put(table, details.map(this::shown));
    if (found.isEmpty()) {
      listed();
    }
  }

  /** A view's query may name any table of its source. */
  private TableDetails shown(TableDetails table) {
    return rights.reads(source.name()) ? table : table.withSummary(table.summary().withQuery(null));
  }

  private <T> Optional<T> query(SqlFunction<Connection, T> work) {
    return requests.ask(source, () -> source.query(work));
  }
}
