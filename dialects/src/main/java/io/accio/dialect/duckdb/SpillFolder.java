package io.accio.dialect.duckdb;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A temporary folder that only our own account can enter. It is removed when it is closed or the
 * JVM exits; and if the process is killed, by the next process that makes one.
 *
 * <p>Its process holds a lock on a file in it, so a folder whose lock can be taken is abandoned.
 */
public final class SpillFolder implements AutoCloseable {
  private static final String PREFIX = "accio-spill-";
  private static final String LOCK = "lock";

  /** Merely opening and closing a file would drop the lock that this process has on it. */
  private static final String OWN_PREFIX = ownPrefix();

  private final Path path;
  private final FileChannel lock;
  private final Thread atExit = new Thread(this::remove, "accio-spill-removal");

  private SpillFolder(Path path) throws IOException {
    this.path = path;
    // The file gets its name once it is locked, so that nobody takes a new folder for an old one.
    Path unlocked = path.resolve(LOCK + ".new");
    this.lock = FileChannel.open(unlocked, CREATE_NEW, WRITE);
    lock.tryLock();
    Files.move(unlocked, path.resolve(LOCK));
  }

  /** Makes one under {@code java.io.tmpdir}. */
  public static SpillFolder create() {
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      SpillFolder folder = new SpillFolder(Files.createTempDirectory(parent, OWN_PREFIX));
      folder.removeAbandonedIn(parent);
      unlessExiting(() -> Runtime.getRuntime().addShutdownHook(folder.atExit));
      return folder;
    } catch (IOException e) {
      throw new AccioException(
          ErrorCode.OUT_OF_RESOURCES,
          "Cannot make a folder for spill files (%s). Point java.io.tmpdir at a writable folder."
              .formatted(e.getMessage()),
          e);
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    remove();
    unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(atExit));
  }

  private synchronized void remove() {
    try (lock) {
      delete(path);
    } catch (IOException ignored) {
      // It is gone already, or the next process will find it abandoned.
    }
  }

  private void removeAbandonedIn(Path parent) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (!folder.getFileName().toString().startsWith(OWN_PREFIX)) {
          removeIfAbandoned(folder);
        }
      }
    } catch (IOException ignored) {
      // Some temporary folders may be written to but not listed.
    }
  }

  private void removeIfAbandoned(Path folder) {
    try {
      if (Files.isDirectory(folder, NOFOLLOW_LINKS)
          && Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
        try (FileChannel theirs = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
          if (theirs.tryLock() != null) {
            delete(folder);
          }
        }
      }
    } catch (IOException | OverlappingFileLockException ignored) {
      // Someone else is making or removing it.
    }
  }

  private static void delete(Path folder) throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static void unlessExiting(Runnable changeOfHooks) {
    try {
      changeOfHooks.run();
    } catch (IllegalStateException ignored) {
      // The hooks are running.
    }
  }

  /** In a container, every run may have the same process id. */
  private static String ownPrefix() {
    ProcessHandle process = ProcessHandle.current();
    long start = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    return PREFIX + process.pid() + "-" + start + "-";
  }
}
