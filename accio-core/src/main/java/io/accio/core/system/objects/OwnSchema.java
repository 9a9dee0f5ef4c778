package io.accio.core.system.objects;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.accio.catalog.TableEntry;
import io.accio.core.catalog.SystemRelation;
import io.accio.setting.SearchPath;
import io.accio.source.detail.TableDetails;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of Accio's own schemas: {@code public}, {@code pg_temp}, or one of system tables. */
final class OwnSchema extends CatalogSchema {
  private final Supplier<Map<String, TableDetails>> stored;
  private final Supplier<Map<Long, TableDetails>> byId;
  private final Supplier<Map<String, String>> ids = Suppliers.memoize(this::ids);

  OwnSchema(OidRegistry oids, String name, CatalogViewer viewer) {
    super(oids, name, "", name);
    this.byId = Suppliers.memoize(() -> isSystem() ? Map.of() : viewer.ownTables(name));
    this.stored = Suppliers.memoize(() -> Maps.uniqueIndex(stored(viewer), TableDetails::name));
  }

  @Override
  Collection<TableEntry> entries() {
    Stream<String> declared =
        isSystem()
            ? SystemRelation.in(name()).stream().map(each -> each.name().get(1))
            : Stream.of();
    return Stream.concat(declared, stored.get().keySet().stream())
        .flatMap(table -> entry(table).stream())
        .toList();
  }

  @Override
  Optional<TableEntry> entry(String table) {
    return declared(table)
        .map(SystemRelation::form)
        .or(() -> Optional.ofNullable(stored.get().get(table)).map(TableDetails::form))
        .map(form -> new TableEntry(table, form));
  }

  @Override
  Optional<TableDetails> details(String table) {
    return Optional.ofNullable(stored.get().get(table))
        .or(() -> declared(table).map(each -> TableDetails.of(each.describe())));
  }

  @Override
  long tableOid(String table) {
    return declared(table).flatMap(SystemRelation::oid).orElseGet(() -> super.tableOid(table));
  }

  /** A user's table keeps its oid when it is renamed. */
  @Override
  String keyOf(String table) {
    return ids.get().getOrDefault(table, table);
  }

  @Override
  Optional<CatalogRelation> withKey(String key) {
    return isSystem()
        ? table(key)
        : Optional.ofNullable(byId.get().get(Long.valueOf(key))).flatMap(own -> table(own.name()));
  }

  private Map<String, String> ids() {
    return byId.get().entrySet().stream()
        .collect(
            Collectors.toMap(each -> each.getValue().name(), each -> each.getKey().toString()));
  }

  private boolean isSystem() {
    return SearchPath.SYSTEM_SCHEMAS.contains(name());
  }

  private Optional<SystemRelation> declared(String table) {
    return SystemRelation.named(List.of(name(), table));
  }

  private Collection<TableDetails> stored(CatalogViewer viewer) {
    return isSystem()
        ? viewer.statusTables().stream()
            .filter(table -> table.schema().equals(name()))
            .map(table -> TableDetails.of(table))
            .toList()
        : byId.get().values();
  }
}
