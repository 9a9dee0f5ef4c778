package io.accio.workload.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** The private folder that holds a server's data, log and password. */
record ServerFolder(Path path, boolean temporary, String password) {
  private static final String PASSWORD_FILE = "password";

  static ServerFolder open(String name, ServerOptions options) throws IOException {
    Path kept = options.keptIn();
    Path path =
        kept == null
            ? Files.createTempDirectory("accio-" + name + "-")
            : Files.createDirectories(kept.toAbsolutePath());
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    // Any local account can reach a loopback port, and a superuser can run programs.
    Path passwordFile = path.resolve(PASSWORD_FILE);
    if (Files.notExists(passwordFile)) {
      Files.writeString(passwordFile, UUID.randomUUID().toString());
    }
    return new ServerFolder(path, kept == null, Files.readString(passwordFile));
  }

  Path data() {
    return path.resolve("data");
  }

  Path passwordFile() {
    return path.resolve(PASSWORD_FILE);
  }

  void removeIfTemporary() {
    if (temporary) {
      Daemon.remove(path);
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
