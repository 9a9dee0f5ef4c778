package io.accio.bench.stress;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.engine.Accio;
import io.accio.workload.server.Daemon;
import io.accio.workload.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The servers of one run, in a temporary folder that goes with them. */
final class StressServers implements AutoCloseable {
  static final int MAX_CONNECTIONS = 4;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder = Files.createTempDirectory("accio-stress-");
  private final List<SourceServer> sites = new ArrayList<>();

  StressServers() throws IOException {
    // Under root PostgreSQL runs as another account.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
  }

  SourceServer add(String name, SourceServer.Product product) {
    return add(name, product, ServerOptions.DEFAULT);
  }

  SourceServer add(String name, SourceServer.Product product, ServerOptions options) {
    SourceServer site = new SourceServer(name, product, options.keptIn(folder.resolve(name)));
    sites.add(site);
    return site;
  }

  List<SourceServer> sites() {
    return List.copyOf(sites);
  }

  /** Opens Accio over every site, with these keys in each source's file and in local.json. */
  Accio open(boolean throughProxies, Map<String, Object> source, Map<String, Object> local)
      throws IOException {
    Path configuration = newFolder();
    for (SourceServer site : sites) {
      describe(site, throughProxies, source, configuration);
    }
    JSON.writeValue(configuration.resolve("local.json").toFile(), local);
    return Accio.open(configuration);
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "sources");
  }

  /** Writes a site's file, with these keys over the usual ones. */
  static void describe(
      SourceServer site, boolean throughProxy, Map<String, Object> own, Path configuration)
      throws IOException {
    Map<String, Object> keys = new HashMap<>();
    keys.put("url", site.url(throughProxy));
    keys.put("maxConnections", MAX_CONNECTIONS);
    keys.put("partition", Map.of("max_row_per_partition", 8_000, "max_parallelism", 3));
    keys.putAll(own);
    JSON.writeValue(configuration.resolve(site.name() + ".json").toFile(), keys);
  }

  @Override
  public void close() {
    sites.forEach(SourceServer::close);
    Daemon.remove(folder);
  }
}
