package io.accio.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the files of a configuration among whatever else its folder holds. */
record ConfigurationFolder(Path folder, Map<String, String> environment) {
  private static final String EXTENSION = ".json";

  Configuration read() {
    List<SourceConfig> sources = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    LocalConfig local = null;
    for (Path file : files()) {
      String name = file.getFileName().toString();
      String lowerName = name.toLowerCase(Locale.ROOT);
      if (lowerName.equals("local" + EXTENSION)) {
        local = LocalFile.read(ConfigParser.parse(file, environment), folder);
      } else if (lowerName.endsWith(EXTENSION)) {
        String source = name.substring(0, name.length() - EXTENSION.length());
        sources.add(SourceFile.read(source, ConfigParser.parse(file, environment), folder));
      } else if (lowerName.endsWith(".json.txt") || lowerName.endsWith(".jsonc")) {
        warnings.add(file + " is not read, because its name does not end in .json.");
      }
    }
    if (sources.isEmpty() && local == null) {
      throw failure(
          "has no sources. Add a NAME.json for each, such as shop.json holding"
              + " {\"url\": \"jdbc:postgresql://host/database\"}."
              + (warnings.isEmpty() ? "" : " " + warnings.get(0)));
    }
    return new Configuration(
        sources, withServersStore(local == null ? LocalConfig.DEFAULT : local), warnings);
  }

  /** Once a server has made a store here, all who read the folder see the same views and tables. */
  private LocalConfig withServersStore(LocalConfig local) {
    Path storage = LocalConfig.serverStorage(folder);
    return local.storage() == null && Files.isDirectory(LocalConfig.storeFolder(storage))
        ? local.withStorage(storage)
        : local;
  }

  private List<Path> files() {
    if (!Files.isDirectory(folder)) {
      throw failure(
          Files.exists(folder)
              ? "is a file. Name the folder that holds it."
              : "does not exist. Name the folder that has a NAME.json for each source.");
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(ConfigurationFolder::isUsersFile).sorted().toList();
    } catch (IOException e) {
      throw failure("cannot be listed. Check its permissions.");
    }
  }

  /** Editors and file managers leave files such as {@code ._shop.json} and {@code .#shop.json}. */
  private static boolean isUsersFile(Path entry) {
    String name = entry.getFileName().toString();
    return !name.startsWith(".") && !name.startsWith("~") && !Files.isDirectory(entry);
  }

  private AccioException failure(String problem) {
    return new AccioException(
        ErrorCode.CONFIGURATION, "The configuration folder " + folder + " " + problem);
  }
}
