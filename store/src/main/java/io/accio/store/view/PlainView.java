package io.accio.store.view;

import io.accio.catalog.Column;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.Epoch;
import io.accio.store.NamedColumn;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.target.LocalView;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.Map;

/** A view that holds no rows, only a query that the binder puts in its place. */
public final class PlainView implements SchemaObject {
  /**
   * As the store keeps it.
   *
   * @param columns with the types that they had when it was made, for listings
   */
  @StoreMetadata.Tag(StoreMetadata.PLAIN_VIEW)
  record PlainViewDefinition(
      String name,
      List<NamedColumn> columns,
      String sql,
      List<Settings.Value> settings,
      List<TableReference> references) {}

  private final long id;
  private volatile PlainViewDefinition definition;

  private PlainView(long id, PlainViewDefinition definition) {
    this.id = id;
    this.definition = definition;
  }

  /** Finds those that the store holds. */
  public static void reopen(Epoch epoch, Namespace namespace) {
    epoch
        .metadata()
        .definitions(PlainViewDefinition.class)
        .forEach((id, held) -> namespace.add(new PlainView(id, held)));
  }

  /** No other definition may change meanwhile. */
  public static void create(
      Store store,
      Namespace namespace,
      String name,
      String sql,
      List<NamedColumn> columns,
      List<TableReference> references,
      Settings settings,
      Rights creator,
      Cancellation stop) {
    PlainViewDefinition definition =
        new PlainViewDefinition(name, columns, sql, settings.remembered(), references);
    Namespace.requireDistinct(NamedColumn.names(definition.columns));
    // One may have been dropped since the query was bound.
    for (TableReference each : references) {
      if (each.name().size() == 1 && namespace.stored(each.name().get(0)).isEmpty()) {
        throw Namespace.unknown(new Name(each.name().get(0), true, 0), List.of());
      }
    }
    PlainView view = new PlainView(store.newId(), definition);
    store.raiseFormat();
    store.write(
        stop,
        epoch -> {
          epoch.metadata().define(view.id, definition);
          store.noteCreated(epoch, view.id, creator);
          epoch.afterCommit(() -> namespace.add(view));
        });
  }

  /** How a query reads it. */
  public LocalView asView() {
    PlainViewDefinition now = definition;
    return new LocalView(
        now.name, NamedColumn.names(now.columns), now.sql, now.settings, now.references);
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public String name() {
    return definition.name;
  }

  @Override
  public Statement.Kind kind() {
    return Statement.Kind.VIEW;
  }

  @Override
  public Table describe() {
    List<Column> columns =
        definition.columns.stream()
            .map(each -> Column.plain(each.name(), each.type(), true))
            .toList();
    return new Table("", "", name(), name(), Table.Form.VIEW, columns, List.of());
  }

  @Override
  public void drop(Epoch epoch) {
    epoch.metadata().forget(id);
  }

  @Override
  public void rename(Epoch epoch, Map<String, String> renames) {
    replace(epoch, this, renames);
  }

  /** Takes the query of another, and is renamed too. */
  void replace(Epoch epoch, PlainView model, Map<String, String> renames) {
    PlainViewDefinition given = model.definition;
    PlainViewDefinition next =
        new PlainViewDefinition(
            renames.getOrDefault(name(), name()),
            given.columns,
            given.sql,
            given.settings,
            TableReference.renamed(given.references, renames));
    epoch.metadata().define(id, next);
    epoch.afterCommit(() -> definition = next);
  }

  @Override
  public boolean reads(SchemaObject other) {
    return definition.references.stream().anyMatch(each -> each.isTo(other.name()));
  }

  /** Checks that another's query gives this one's columns, and perhaps more after them. */
  void requireSameColumns(PlainView model) {
    PlainViewDefinition next = model.definition;
    String label = label();
    for (int i = 0; i < definition.columns.size(); i++) {
      NamedColumn column = definition.columns.get(i);
      if (i >= next.columns.size() || !next.columns.get(i).equals(column)) {
        throw new AccioException(
                ErrorCode.INVALID_DEFINITION,
                "The new query of %s must keep its column %s, of type %s, in its place."
                    .formatted(label, column.name(), column.type()))
            .withColumn(column.name())
            .withHint("It may add columns at the end. For any other change, drop the view first.");
      }
    }
  }

  /**
   * Checks that what reads this view can go on reading it with the query of another.
   *
   * @param readers all that read this one, also by way of others
   */
  void requireReplaceable(PlainView model, List<SchemaObject> readers, Rights user) {
    requireSameColumns(model);
    PlainViewDefinition next = model.definition;
    String label = label();
    if (model.reads(this) || readers.stream().anyMatch(model::reads)) {
      throw new AccioException(
          ErrorCode.INVALID_DEFINITION, "The view %s would read itself.".formatted(label));
    }
    boolean same =
        next.equals(
            new PlainViewDefinition(
                next.name,
                definition.columns,
                definition.sql,
                definition.settings,
                definition.references));
    for (SchemaObject each : readers) {
      if (each instanceof View && !same) {
        throw new AccioException(
                ErrorCode.DEPENDED_ON,
                "Replacing a view that a materialized view reads is not supported, and %s reads %s."
                    .formatted(
                        user.sees(each.id())
                            ? Namespace.intendedName(each.name())
                            : "another user's",
                        label))
            .withHint("Drop that materialized view first.");
      }
    }
  }
}
