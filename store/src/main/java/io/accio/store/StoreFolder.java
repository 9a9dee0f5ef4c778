package io.accio.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.Closer;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ListenAddress;
import io.accio.config.LocalConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/**
 * The folder of a lasting store, held by this process. It lies inside the configured one, which
 * others may be able to read, because DuckDB makes its files with the default permissions.
 */
public final class StoreFolder implements AutoCloseable {
  /** What a new store has, which every release reads. */
  private static final String FIRST_FORMAT = "1";

  /** Goes up whenever an older Accio would misread the store. */
  private static final String FORMAT = "2";

  /** The file with the address of the server that holds the store. */
  private static final String SERVER_NOTE = "server";

  private static final String USERS = "users.json";

  private final Path path;
  private final Closer locks = Closer.create();

  private StoreFolder(Path path) {
    this.path = path;
  }

  public static boolean exists(Path storage) {
    return Files.exists(LocalConfig.storeFolder(storage));
  }

  public static boolean hasUsers(Path storage) {
    return Files.exists(LocalConfig.storeFolder(storage).resolve(USERS));
  }

  /** Makes the folder if it is missing, and keeps other processes out until this is closed. */
  public static StoreFolder claim(Path storage) {
    Path path = LocalConfig.storeFolder(storage);
    try {
      Files.createDirectories(path);
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
      StoreFolder folder = new StoreFolder(path);
      try {
        folder.lock();
        // A server that has crashed leaves its note behind.
        Files.deleteIfExists(path.resolve(SERVER_NOTE));
        folder.checkFormat();
        return folder;
      } catch (IOException | RuntimeException e) {
        folder.close();
        throw e;
      }
    } catch (IOException e) {
      throw new AccioException(
              ErrorCode.CONFIGURATION, "Cannot use %s as the store (%s).".formatted(path, e), e)
          .withHint("Point storage in local.json at a writable folder.");
    }
  }

  public Path path() {
    return path;
  }

  /** Until this is closed, whoever finds the store held is told of the address. */
  public void noteServer(ListenAddress address) {
    Path note = path.resolve(SERVER_NOTE);
    locks.register(() -> Files.deleteIfExists(note));
    try {
      Files.writeString(note, address + "\n", UTF_8);
    } catch (IOException e) {
      // A server starts on a full disk, so that its users can drop things.
      EventLog.warn("The server's address cannot be noted in its store", e);
    }
  }

  public Path database() {
    return path.resolve("data.duckdb");
  }

  /** The file of the users, their grants and what they own. */
  public Path users() {
    return path.resolve(USERS);
  }

  /** Keeps the first release out. */
  public void raiseFormat() {
    raiseFormat(database());
  }

  @Override
  public void close() {
    try {
      locks.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes over the number in place, so that no crash can leave the file empty. */
  static void raiseFormat(Path database) {
    Path file = database.resolveSibling("format");
    try {
      Files.writeString(file, FORMAT + "\n", UTF_8, CREATE, WRITE, SYNC);
    } catch (IOException e) {
      throw new AccioException(
          ErrorCode.OUT_OF_RESOURCES, "Cannot write %s (%s).".formatted(file, e), e);
    }
  }

  static AccioException inUse(Path folder) {
    Optional<ListenAddress> server = notedServer(folder);
    if (server.isPresent()) {
      return new AccioException(
              ErrorCode.IN_USE,
              "The store in %s is in use by the server that listens on %s."
                  .formatted(folder, server.get()))
          .withHint("Connect to it with psql or another PostgreSQL client, or stop it first.");
    }
    return new AccioException(
        ErrorCode.IN_USE,
        "The store in "
            + folder
            + " is in use by another Accio, and only one at a time can open it."
            + " Close that one, or give this one another storage in local.json.");
  }

  private static Optional<ListenAddress> notedServer(Path folder) {
    try {
      return ListenAddress.parse(Files.readString(folder.resolve(SERVER_NOTE), UTF_8));
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  /**
   * Closing any channel to a file frees the whole process's lock on it, so only one instance in
   * this JVM may open the file that keeps other processes out. A first lock decides which: the JVM
   * remembers that one itself, for all class loaders, whatever the system does with it.
   */
  private void lock() throws IOException {
    try {
      if (open("jvm-lock").tryLock() == null || open("lock").tryLock() == null) {
        throw inUse(path);
      }
    } catch (OverlappingFileLockException e) {
      throw inUse(path);
    }
  }

  private FileChannel open(String name) throws IOException {
    return locks.register(FileChannel.open(path.resolve(name), CREATE, WRITE));
  }

  private void checkFormat() throws IOException {
    Path file = path.resolve("format");
    String found = Files.exists(file) ? Files.readString(file, UTF_8).strip() : "";
    if (found.isEmpty()) {
      Files.writeString(file, FIRST_FORMAT + "\n", UTF_8, CREATE, WRITE, SYNC);
    } else if (!found.equals(FIRST_FORMAT) && !found.equals(FORMAT)) {
      throw new AccioException(
          ErrorCode.CONFIGURATION,
          ("The store in %s has format %s, and this Accio reads format %s. Use the newer Accio that"
                  + " wrote it, or point storage in local.json at another folder.")
              .formatted(path, found, FORMAT));
    }
  }
}
