package io.accio.transfer;

import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one transaction from seeing two states of what no snapshot covers. Files may be read for as
 * long as they stay the same. Anything else may be read by only one statement.
 */
final class TableVersions {
  /** A file system gives the same time to all writes within one tick of its clock. */
  private static final Duration TICK = Duration.ofMillis(20);

  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /**
   * @param version null if it changed while it was being read
   * @param reader the statement that has read it; null if several have
   */
  private record FileState(@Nullable Map<String, Object> version, @Nullable Object reader) {}

  private final Source source;
  private final Map<Path, FileState> files = new HashMap<>();

  /** The first statement that read each table, by the SQL that names it. */
  private final Map<String, Object> readers = new ConcurrentHashMap<>();

  TableVersions(Source source) {
    this.source = source;
  }

  Source source() {
    return source;
  }

  /**
   * The transaction of one statement, with checks before and after each of its reads.
   *
   * @param held whether it is in a snapshot that the other statements share
   */
  Reader.Transaction checking(
      Reader.Transaction transaction, Connection connection, Object statement, boolean held) {
    return new Reader.Transaction() {
      private final Map<Path, Table> paths = new HashMap<>();

      @Override
      public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
        for (Table table : held ? List.<Table>of() : tables) {
          List<Path> own = source.catalog().files(connection, table);
          own.forEach(path -> paths.put(path, table));
          if (own.isEmpty() && isRepeated(table, statement)) {
            throw withoutSnapshot(table);
          }
        }
        paths.keySet().forEach(TableVersions::awaitNextTick);
        paths.forEach((path, table) -> check(path, table, statement));
        Optional<String> id = transaction.begin(tables, share && held);
        for (Table table : held ? tables : List.<Table>of()) {
          if (isRepeated(table, statement) && transaction.lacksSnapshot(table)) {
            throw withoutSnapshot(table);
          }
        }
        return id;
      }

      @Override
      public boolean read(ReadTask task, BatchSink sink) throws SQLException {
        boolean read = transaction.read(task, paths.isEmpty() ? sink : checked(sink));
        paths.forEach((path, table) -> check(path, table, statement));
        return read;
      }

      @Override
      public LockWaiters lockWaiters(Connection asker) throws SQLException {
        return transaction.lockWaiters(asker);
      }

      @Override
      public void interrupt() throws SQLException {
        transaction.interrupt();
      }

      @Override
      public void close() throws SQLException {
        transaction.close();
      }

      /** The reader of a cursor may never come to the end of it. */
      private BatchSink checked(BatchSink sink) {
        return new BatchSink() {
          @Override
          public BufferAllocator allocator() {
            return sink.allocator();
          }

          @Override
          public void accept(ArrowRecordBatch batch, long bytes) {
            try {
              paths.forEach((path, table) -> check(path, table, statement));
            } catch (RuntimeException e) {
              batch.close();
              throw e;
            }
            sink.accept(batch, bytes);
          }
        };
      }
    };
  }

  private boolean isRepeated(Table table, Object statement) {
    return !readers.computeIfAbsent(table.from(), name -> statement).equals(statement);
  }

  /** One statement alone may see a file change, as it could outside a transaction. */
  private synchronized void check(Path path, Table table, Object statement) {
    Map<String, Object> now = version(path);
    FileState seen = files.getOrDefault(path, new FileState(now, statement));
    boolean alone = statement.equals(seen.reader());
    boolean same = now.equals(seen.version());
    if (!same && !alone) {
      throw SourceSnapshots.conflict(
              "The file that holds %s has changed since this transaction first read it."
                  .formatted(table))
          .withSource(source.name());
    }
    files.put(path, new FileState(same ? now : null, alone ? statement : null));
  }

  private AccioException withoutSnapshot(Table table) {
    return new AccioException(
            ErrorCode.SERIALIZATION,
            "The source keeps no snapshot of %s, so a second read of it in this transaction could give other rows."
                .formatted(table))
        .withSource(source.name())
        .withHint("Read it only once, or use READ COMMITTED.");
  }

  /** It never opens the file, as closing it would release this process's locks on it. */
  private static Map<String, Object> version(Path path) {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      return Files.readAttributes(
          path,
          unix ? "unix:size,lastModifiedTime,ctime,fileKey" : "size,lastModifiedTime,creationTime");
    } catch (NoSuchFileException e) {
      return Map.of();
    } catch (IOException e) {
      throw new AccioException(
          ErrorCode.SOURCE_FAILED, "Cannot tell whether " + path + " has changed.", e);
    }
  }

  /** Returns once any further write must give the file another time. */
  private static void awaitNextTick(Path path) {
    if (version(path).get("lastModifiedTime") instanceof FileTime time) {
      Duration tick = time.toMillis() % 1000 == 0 ? COARSE_TICK : TICK;
      Duration age = Duration.between(time.toInstant(), Instant.now()).abs();
      if (age.compareTo(tick) < 0) {
        Uninterruptibles.sleepUninterruptibly(tick);
      }
    }
  }
}
