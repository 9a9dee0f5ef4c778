package io.accio.cli;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.ListenAddress;
import io.accio.config.LocalConfig;
import io.accio.engine.access.Users;
import io.accio.server.service.Service;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves a configuration folder until the process is told to stop.
 *
 * @param reader reads that folder
 * @param listen overrides the folder's address
 */
record ServerRun(
    Invocation invocation,
    Path folder,
    Supplier<Configuration> reader,
    @Nullable ListenAddress listen) {
  private static final String PASSWORD_VARIABLE = "ACCIO_PASSWORD";
  private static final int PASSWORD_BYTES = 12;

  /** Gives what a user needs in order to log in, once the server listens. */
  private interface Welcome {
    String to(Service service);
  }

  void serve() throws IOException {
    run(
        givenPassword().orElse(null),
        service -> {
          String line = "To connect:\n\n  " + psql(service.address()) + "\n";
          if (service.users().hasPassword(Users.FIRST)) {
            return line;
          }
          // Only now, or a start that failed would have set a password that nobody has seen.
          String password = newPassword();
          service.users().setFirstPassword(password);
          return "The password of the user %s is %s\nIt is shown only this once. %s"
              .formatted(Users.FIRST, password, line);
        });
  }

  /** Makes a password at each start, so that it can always print a line that works. */
  void serveDemo() throws IOException {
    String password = givenPassword().orElseGet(ServerRun::newPassword);
    String shown = givenPassword().isPresent() ? "\"$" + PASSWORD_VARIABLE + "\"" : password;
    run(
        password,
        service ->
            "Ctrl-C stops it. In another terminal, run:\n\n  PGPASSWORD=%s %s\n\nand try:\n\n  \\dt shop.*\n  %s;\n"
                .formatted(shown, psql(service.address()), DemoCommand.SUGGESTED_QUERY));
  }

  private void run(@Nullable String password, Welcome welcome) throws IOException {
    CommandLog.startUnlessSet("info");
    try (ServerSignals signals = new ServerSignals();
        Service service = new Service(this::configuration, password)) {
      Cancellation.Registration unused =
          invocation
              .cancellation()
              .onCancel(
                  () -> {
                    signals.stop();
                    service.disconnectAll();
                  });
      String login = welcome.to(service);
      print("The store is in " + service.storage() + ".");
      Optional<ListenAddress> metrics = service.monitoringAddress();
      if (metrics.isPresent()) {
        print("Metrics are at http://" + metrics.get() + "/metrics.");
      }
      print("Listening on " + service.address() + ".\n" + login);
      while (signals.next() == ServerSignals.Request.RELOAD) {
        reload(service);
      }
    }
  }

  private static void reload(Service service) {
    try {
      service.reload();
    } catch (AccioException logged) {
      // The service has said why, and goes on as it was.
    }
  }

  private Configuration configuration() {
    Configuration read = reader.get();
    LocalConfig local = read.local();
    if (local.storage() == null) {
      local = local.withStorage(LocalConfig.serverStorage(folder));
    }
    if (listen != null) {
      local = local.withServer(local.server().withListen(listen));
    }
    return new Configuration(read.sources(), local, read.warnings());
  }

  private void print(String lines) throws IOException {
    invocation.out().append(TerminalText.lines(lines)).append('\n').flush();
  }

  private static String psql(ListenAddress address) {
    boolean everywhere = address.resolve().getAddress().isAnyLocalAddress();
    return "psql -h %s -p %s -U %s"
        .formatted(everywhere ? "localhost" : address.host(), address.port(), Users.FIRST);
  }

  private static Optional<String> givenPassword() {
    String password = System.getenv(PASSWORD_VARIABLE);
    if (password != null && password.isEmpty()) {
      throw new AccioException(ErrorCode.CONFIGURATION, PASSWORD_VARIABLE + " is empty.")
          .withHint("Set it to a password, or unset it to have one made.");
    }
    return Optional.ofNullable(password);
  }

  private static String newPassword() {
    byte[] bytes = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
