package io.accio.engine.query;

import io.accio.catalog.Table;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.system.objects.CatalogPrivileges;
import io.accio.core.system.objects.CatalogViewer;
import io.accio.source.detail.TableDetails;
import io.accio.store.NamedRelation;
import io.accio.store.SchemaObject;
import io.accio.store.replica.ReplicaStatus;
import io.accio.store.table.UserTable;
import io.accio.store.view.PlainView;
import io.accio.store.view.View;
import io.accio.store.view.ViewStatus;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one planning of a statement shows the catalog of its session: its tables and its rights. */
record SessionCatalog(
    FederatedCatalog catalog,
    LocalRelations relations,
    CatalogPrivileges privileges,
    Consumer<String> warnings,
    Cancellation cancellation)
    implements CatalogViewer {
  @Override
  public Map<Long, TableDetails> ownTables(String schema) {
    return relations.objects(schema).stream()
        .collect(Collectors.toMap(SchemaObject::id, this::details));
  }

  @Override
  public List<Table> statusTables() {
    return Stream.of(
            ViewStatus.table(List.of(), view -> false),
            ReplicaStatus.replicas(List.of()),
            ReplicaStatus.segments(List.of()))
        .map(
            table ->
                new Table(
                    "",
                    table.name().get(0),
                    table.simpleName(),
                    table.toString(),
                    Table.Form.VIEW,
                    table.columns(),
                    List.of()))
        .toList();
  }

  @Override
  public void warn(String message) {
    warnings.accept(message);
  }

  @Override
  public <T> T interruptibly(Supplier<T> work) {
    return cancellation.interruptibly(work);
  }

  /** A view's query may name tables that only its owner sees. */
  private TableDetails details(SchemaObject object) {
    String query =
        object instanceof PlainView view
            ? relations.schema().read(view).sql()
            : object instanceof View view ? view.sql() : null;
    return TableDetails.of(
        relations.schema().describe(object),
        new TableDetails.Summary(
            null,
            catalog.rights().owns(object.id()) ? query : null,
            object instanceof NamedRelation stored && relations.mayRead(stored)
                ? stored.rows()
                : null,
            null),
        position -> object instanceof UserTable table ? table.defaultSql(position) : null);
  }
}
