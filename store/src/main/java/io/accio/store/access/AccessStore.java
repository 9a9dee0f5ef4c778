package io.accio.store.access;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Sources;
import io.accio.store.StoreFolder;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
    listeners.forEach(Runnable::run);
  }

  public void assign(long object, int owner) {
    store(now -> now.control().withOwner(object, owner));
  }

  /** The file is left until the next change, as nothing will have these ids while it has them. */
  public synchronized void forget(Set<Long> objects) {
    version = version.with(control().withoutObjects(objects));
  }

  /** Runs an action after each change, on the thread that made it, until this is closed. */
  public Cancellation.Registration onChange(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  private synchronized void store(Function<AccessVersion, AccessControl> change) {
    AccessVersion next = version.with(change.apply(version));
    if (folder != null && !next.equals(version)) {
      write(folder, next.control());
    }
    version = next;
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

  /** A crash leaves the old file or the new one. */
  private static void write(StoreFolder folder, AccessControl control) {
    Path file = folder.users();
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    folder.raiseFormat();
    try {
      Files.write(draft, JSON.writeValueAsBytes(control), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
      if (posix) {
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
      }
      Files.move(draft, file, ATOMIC_MOVE);
      if (posix) {
        try (FileChannel directory = FileChannel.open(file.getParent(), READ)) {
          directory.force(true);
        }
      }
    } catch (IOException e) {
      throw new AccioException(
              ErrorCode.OUT_OF_RESOURCES, "Cannot write %s (%s).".formatted(file, e), e)
          .withHint("Make room on its disk, and run the statement again.");
    }
  }
}
