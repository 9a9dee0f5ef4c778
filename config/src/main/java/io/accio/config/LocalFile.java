package io.accio.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the keys of {@code local.json}. */
final class LocalFile {
  private static final List<String> KEYS =
      List.of(
          "memoryLimit",
          "queueTimeoutSeconds",
          "storage",
          "settings",
          "server",
          "costParams",
          "dialect",
          "schema");
  private static final List<String> RESERVED = List.of("type", "url");

  private LocalFile() {}

  static LocalConfig read(ConfigValue document, Path folder) {
    ConfigObject file = new ConfigObject(document, KEYS, RESERVED);
    file.refuse("url", "local.json describes the engine, and a source needs another file name");
    return new LocalConfig(
        file.get("costParams").map(OperationNames::costFactors).orElse(Map.of()),
        file.get("memoryLimit").map(ConfigValue::bytes).orElse(null),
        TargetConfig.read(file),
        file.get("storage")
            .map(
                setting -> setting.path(folder, "a folder, such as \"store\" or \"${HOME}/accio\""))
            .orElse(null),
        file.get("queueTimeoutSeconds")
            .map(ConfigValue::seconds)
            .orElse(LocalConfig.DEFAULT_QUEUE_TIMEOUT),
        file.get("settings").map(LocalFile::settings).orElse(Map.of()),
        file.get("server")
            .map(server -> ServerObject.read(server, folder))
            .orElse(ServerConfig.DEFAULT));
  }

  private static Map<String, String> settings(ConfigValue object) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (ConfigValue setting : object.members()) {
      if (setting.shape() != ConfigValue.Shape.NULL
          && values.put(setting.key(), setting.text()) != null) {
        throw setting.place().failure(setting.key() + " is set twice. Keep one.");
      }
    }
    return values;
  }
}
