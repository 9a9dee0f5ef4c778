package io.accio.engine.query;

import static java.util.Objects.requireNonNull;

import io.accio.engine.storage.LazyStore;
import io.accio.executor.PlanRunner;
import io.accio.source.Source;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.Store;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Readers;
import io.accio.transfer.SourceSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * What one REPEATABLE READ transaction has seen. Its sources keep snapshots for it. The store keeps
 * none, as that would hold up its checkpoints, so a statement fails if it reads a local table or a
 * view that has changed since the transaction first read any.
 */
public final class TransactionSnapshot implements AutoCloseable {
  private final PlanRunner runner;
  private final LazyStore storage;
  private final SourceSnapshots sources;

  /** The relation, or the plain view's definition, that each name has stood for. */
  private final Map<String, Object> meanings = new HashMap<>();

  /** By {@link #unitOf}. */
  private final Map<Object, FirstRead> firstReads = new HashMap<>();

  /** The statement read this epoch or a later one, and is right whichever it was. */
  private record FirstRead(ReadScope statement, long epoch) {}

  /**
   * @param onRelease is told why, when a source's snapshot has been given up for the sake of others
   */
  public TransactionSnapshot(
      PlanRunner runner, LazyStore storage, BiConsumer<Source, String> onRelease) {
    this.runner = runner;
    this.storage = storage;
    this.sources = new SourceSnapshots(runner::startThread, onRelease);
  }

  public ReadScope forStatement() {
    return new ForStatement();
  }

  public boolean holdsAny() {
    return sources.holdsAny();
  }

  @Override
  public void close() {
    sources.close();
  }

  private Store store() {
    return storage.ifOpen().orElseThrow().store();
  }

  /** The store is one snapshot, but what this transaction has created may be newer than that. */
  private Object unitOf(NamedRelation relation) {
    return Namespace.isDraft(relation.name()) ? relation : storage;
  }

  private void requireSame(String name, Object meaning) {
    if (!meanings.computeIfAbsent(name, key -> meaning).equals(meaning)) {
      throw SourceSnapshots.conflict(
          name + " has been replaced since this transaction first read it.");
    }
  }

  private final class ForStatement implements ReadScope {
    private final Readers readers = runner.readers().in(sources);

    @Override
    public Readers readers() {
      return readers;
    }

    @Override
    public <T> T planning(Cancellation cancellation, Supplier<T> work) {
      return sources.planning(cancellation, work);
    }

    @Override
    public void beforeRun(LocalRelations lookup) {
      for (NamedRelation relation : lookup.stored()) {
        firstReads.merge(
            unitOf(relation),
            new FirstRead(this, store().epoch()),
            (earlier, own) -> equals(earlier.statement()) ? own : earlier);
      }
    }

    @Override
    public void afterStart(LocalRelations lookup) {
      lookup
          .resolved()
          .plainViews()
          .forEach(
              (view, read) -> requireSame(view.name(), List.of(view, read.sql(), read.settings())));
      for (NamedRelation relation : lookup.stored()) {
        requireSame(relation.name(), relation);
        FirstRead first = requireNonNull(firstReads.get(unitOf(relation)));
        if (!equals(first.statement()) && store().hasChangedSince(relation, first.epoch())) {
          throw SourceSnapshots.conflict(
              relation.label()
                  + " has changed since this transaction first read a local table or a materialized view.");
        }
      }
    }
  }
}
