package io.accio.server.service;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.accio.config.EventLog;
import io.accio.config.ServerConfig.QueryLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file of whole lines, which keeps one predecessor when it is full. One thread uses it. */
final class LogFile implements AutoCloseable {
  private final Path path;
  private final long fullBytes;
  private @Nullable FileChannel channel;

  LogFile(QueryLog config) throws IOException {
    this.path = config.file();
    this.fullBytes = config.fileBytes();
    this.channel = open(path);
  }

  /** Writes all of the lines or none. */
  void append(byte[] lines) throws IOException {
    FileChannel file = withRoomFor(lines.length);
    long size = isPlainFile() ? file.size() : -1;
    try {
      for (ByteBuffer rest = ByteBuffer.wrap(lines); rest.hasRemaining(); ) {
        file.write(rest);
      }
    } catch (IOException e) {
      if (size >= 0) {
        file.truncate(size);
      }
      throw e;
    }
  }

  @Override
  public void close() {
    try (FileChannel unused = channel) {
      channel = null;
    } catch (IOException e) {
      EventLog.ignored("The query log could not be closed", e);
    }
  }

  private FileChannel withRoomFor(int bytes) throws IOException {
    if (channel != null && isPlainFile() && channel.size() + bytes > fullBytes) {
      close();
      Files.move(path, path.resolveSibling(path.getFileName() + ".1"), REPLACE_EXISTING);
    } else if (Files.notExists(path)) {
      close();
    }
    if (channel == null) {
      channel = open(path);
    }
    return channel;
  }

  /** A link or a device, such as {@code /dev/stdout}, is not ours to rename or cut. */
  private boolean isPlainFile() {
    return Files.isRegularFile(path, NOFOLLOW_LINKS);
  }

  private static FileChannel open(Path path) throws IOException {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? FileChannel.open(
            path,
            Set.of(CREATE, APPEND),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
        : FileChannel.open(path, CREATE, APPEND);
  }
}
