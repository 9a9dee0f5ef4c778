package io.accio.jdbc.internal;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import io.accio.jdbc.AccioDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** Turns a URL and properties into a connection. The driver calls it by reflection. */
public final class Connector {
  private static final String SOURCE_PREFIX = "source.";

  private final SharedEngines engines = new SharedEngines();

  public Connection connect(String url, Properties properties) throws SQLException {
    ClassLoader callers = ContextLoader.enter();
    try {
      Configuration configuration = configuration(url, properties);
      RewriteOptions options = options(properties);
      AccioConnection connection = new AccioConnection(url, engines.lease(configuration), options);
      configuration.warnings().forEach(connection::warn);
      return connection.api();
    } catch (RuntimeException e) {
      throw Failures.translate(e);
    } finally {
      ContextLoader.restore(callers);
    }
  }

  private static Configuration configuration(String url, Properties properties) {
    Map<String, String> urls = new HashMap<>();
    for (String key : properties.stringPropertyNames()) {
      if (key.startsWith(SOURCE_PREFIX)) {
        urls.put(key.substring(SOURCE_PREFIX.length()), properties.getProperty(key));
      }
    }
    String folder = url.substring(AccioDriver.URL_PREFIX.length()).strip();
    // A source's URL typed here would be shown, with its password, as a folder that is missing.
    boolean holdsUrl = folder.contains("jdbc:") || folder.contains("://");
    if (holdsUrl || (folder.isEmpty() && urls.isEmpty())) {
      throw new AccioException(
          ErrorCode.CONFIGURATION,
          "Connect to jdbc:accio:FOLDER, or to jdbc:accio: with a property source.NAME=URL for"
              + " each source.");
    }
    return folder.isEmpty()
        ? Configuration.ofUrls(urls)
        : Configuration.read(Path.of(folder).toAbsolutePath().normalize()).withUrls(urls);
  }

  private static RewriteOptions options(Properties properties) {
    String name = properties.getProperty("strategy", "").strip().toLowerCase(Locale.ROOT);
    if (name.isEmpty()) {
      return RewriteOptions.DEFAULT;
    }
    List<String> names =
        Arrays.stream(Strategy.values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    if (!names.contains(name)) {
      throw new AccioException(
          ErrorCode.CONFIGURATION,
          "The property strategy must be one of "
              + names
              + "."
              + Suggestions.didYouMean(name, names));
    }
    return RewriteOptions.DEFAULT.withStrategy(Strategy.valueOf(name.toUpperCase(Locale.ROOT)));
  }
}
