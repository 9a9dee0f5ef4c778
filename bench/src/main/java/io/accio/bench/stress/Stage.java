package io.accio.bench.stress;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.engine.Accio;
import io.accio.workload.server.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The servers of one run, in a temporary folder that goes with them. */
final class Stage implements AutoCloseable {
  static final int MAX_CONNECTIONS = 4;

  private final Path folder = Files.createTempDirectory("accio-stress-");
  private final List<Site> sites = new ArrayList<>();

  Stage() throws IOException {
    // Under root PostgreSQL runs as another account.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
  }

  Site add(String name, Site.Product product) {
    Site site = new Site(name, product, folder);
    sites.add(site);
    return site;
  }

  List<Site> sites() {
    return List.copyOf(sites);
  }

  /** Opens Accio over every site, with these keys in each source's file and in local.json. */
  Accio open(boolean throughProxies, Map<String, Object> source, Map<String, Object> local)
      throws IOException {
    ObjectMapper json = new ObjectMapper();
    Path configuration = Files.createTempDirectory(folder, "sources");
    for (Site site : sites) {
      Map<String, Object> keys = new HashMap<>(source);
      keys.put("url", site.url(throughProxies));
      keys.put("maxConnections", MAX_CONNECTIONS);
      keys.put("partition", Map.of("max_row_per_partition", 8_000, "max_parallelism", 3));
      json.writeValue(configuration.resolve(site.name() + ".json").toFile(), keys);
    }
    json.writeValue(configuration.resolve("local.json").toFile(), local);
    return Accio.open(configuration);
  }

  @Override
  public void close() {
    sites.forEach(Site::close);
    Daemon.remove(folder);
  }
}
