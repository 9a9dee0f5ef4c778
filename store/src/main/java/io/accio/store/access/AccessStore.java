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
import io.accio.store.StoreFolder;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the present {@link AccessControl}, and keeps it in a file of its own in the store's folder.
 * So neither a login nor a REVOKE waits for DuckDB. Readers take no lock.
 */
public final class AccessStore {
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(SerializationFeature.FAIL_ON_EMPTY_BEANS).build();

  /** Each role's rights are worked out when they are first needed. */
  private record Version(AccessControl control, Map<Integer, UserRights> rights) {}

  private final @Nullable StoreFolder folder;
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private volatile Version version;

  /**
   * @param folder null if nothing is to outlast this process
   */
  public AccessStore(@Nullable StoreFolder folder) {
    this.folder = folder;
    this.version =
        new Version(
            folder != null && Files.exists(folder.users())
                ? read(folder.users())
                : AccessControl.initial(),
            new ConcurrentHashMap<>());
  }

  public AccessControl control() {
    return version.control;
  }

  public UserRights rights(int role) {
    Version now = version;
    return now.rights.computeIfAbsent(role, id -> new UserRights(now.control, id));
  }

  /** Returns once the change is on the disk, and every listener has heard of it. */
  public void change(UnaryOperator<AccessControl> change) {
    synchronized (this) {
      AccessControl next = change.apply(control());
      if (next.equals(control())) {
        return;
      } else if (folder != null) {
        write(folder, next);
      }
      version = new Version(next, new ConcurrentHashMap<>());
    }
    listeners.forEach(Runnable::run);
  }

  /** Runs an action after each change, on the thread that made it, until this is closed. */
  public Cancellation.Registration onChange(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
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
