package io.accio.store.access;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.source.Sources;
import io.accio.store.Epoch;
import io.accio.store.StoreFolder;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the present {@link AccessControl}, and keeps it in a file of its own in the store's folder.
 * So neither a login nor a REVOKE waits for DuckDB. Readers take no lock.
 */
public final class AccessStore {
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(SerializationFeature.FAIL_ON_EMPTY_BEANS).build();

  private final @Nullable StoreFolder folder;
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private final Lock writing = new ReentrantLock();
  private volatile AccessVersion version;

  /**
   * @param folder null if nothing is to outlast this process
   */
  public AccessStore(@Nullable StoreFolder folder, Sources sources) {
    this.folder = folder;
    this.version =
        new AccessVersion(
            folder != null && Files.exists(folder.users())
                ? read(folder.users())
                : AccessControl.initial(),
            sources);
  }

  /** Whether what it holds outlasts this process. */
  public boolean isDurable() {
    return folder != null;
  }

  public AccessControl control() {
    return version.control();
  }

  public AccessVersion version() {
    return version;
  }

  /** Returns once the change is on the disk, and every listener has heard of it. */
  public void change(Function<AccessVersion, AccessControl> change) {
    store(change);
    announce();
  }

  /**
   * Makes a change together with an epoch. All that can refuse it comes before the epoch's commit,
   * and leaves only a file to rename. The caller must {@link #announce} it, as listeners can be too
   * slow for the store's writer.
   */
  @SuppressWarnings("LockNotBeforeTry") // The epoch's end unlocks, whichever way it comes.
  public void changeWith(Epoch epoch, Function<AccessVersion, AccessControl> change) {
    AtomicReference<AccessVersion> next = new AtomicReference<>(version);
    epoch.beforeCommit(
        () -> {
          writing.lock();
          epoch.onRollback(writing::unlock);
          next.set(prepare(change));
        });
    epoch.afterCommit(
        () -> {
          AccessVersion before = version;
          version = requireNonNull(next.get());
          try {
            if (!version.equals(before)) {
              replaceFile();
            }
          } catch (AccioException e) {
            EventLog.warn("A committed change of rights reaches the disk only with the next", e);
          } finally {
            writing.unlock();
          }
        });
  }

  /** Tells the listeners that rights may have changed. */
  public void announce() {
    listeners.forEach(Runnable::run);
  }

  public void assign(long object, int owner) {
    store(now -> now.control().withOwner(object, owner));
  }

  /** The file is left until the next change, as nothing will have these ids while it has them. */
  public void forget(Set<Long> objects) {
    inTurn(() -> version = version.with(control().withoutObjects(objects)));
  }

  /** Runs an action after each change, on the thread that made it, until this is closed. */
  public Cancellation.Registration onChange(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  private void store(Function<AccessVersion, AccessControl> change) {
    inTurn(
        () -> {
          AccessVersion next = prepare(change);
          if (!next.equals(version)) {
            replaceFile();
            version = next;
          }
        });
  }

  private void inTurn(Runnable work) {
    writing.lock();
    try {
      work.run();
    } finally {
      writing.unlock();
    }
  }

  private static AccessControl read(Path file) {
    try {
      return JSON.readValue(Files.readAllBytes(file), AccessControl.class);
    } catch (IOException e) {
      // The parser's own message would quote the file, which holds verifiers.
      String why = e instanceof JsonProcessingException ? "it is damaged" : e.toString();
      throw new AccioException(
              ErrorCode.CONFIGURATION, "Cannot read the users in %s: %s.".formatted(file, why))
          .withHint("Restore the store from a backup, or delete that file to start with no users.");
    }
  }

  /** Gives the version after a change, and writes it beside the file if it is another. */
  private AccessVersion prepare(Function<AccessVersion, AccessControl> change) {
    AccessVersion next = version.with(change.apply(version));
    if (folder != null && !next.equals(version)) {
      Path draft = draftOf(folder.users());
      folder.raiseFormat();
      try {
        Files.write(
            draft, JSON.writeValueAsBytes(next.control()), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        if (isPosix(draft)) {
          Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
        }
      } catch (IOException e) {
        throw unwritable(folder.users(), e);
      }
    }
    return next;
  }

  /** A crash leaves the old file or the new one. */
  private void replaceFile() {
    if (folder == null) {
      return;
    }
    Path file = folder.users();
    try {
      Files.move(draftOf(file), file, ATOMIC_MOVE);
      if (isPosix(file)) {
        try (FileChannel directory = FileChannel.open(folder.path(), READ)) {
          directory.force(true);
        }
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  private static Path draftOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".new");
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static AccioException unwritable(Path file, IOException cause) {
    return new AccioException(
            ErrorCode.OUT_OF_RESOURCES, "Cannot write %s (%s).".formatted(file, cause), cause)
        .withHint("Make room on its disk, and run the statement again.");
  }
}
