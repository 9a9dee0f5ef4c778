package io.accio.source;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds plug-ins through {@link ServiceLoader}, among our own classes and the application's. */
public final class Plugins {
  private Plugins() {}

  /**
   * The plug-in that a source names, or else the one that suits its dialect.
   *
   * @param key the configuration key that holds {@code name}
   */
  public static <T extends Plugin> T choose(
      Class<T> kind, Source source, String key, @Nullable String name) {
    List<T> plugins = all(kind);
    return plugins.stream()
        .filter(plugin -> name == null && plugin.suits(source.dialect().name()))
        .findFirst()
        .orElseGet(
            () ->
                named(
                    plugins,
                    Plugin::name,
                    source.name(),
                    key,
                    Objects.requireNonNullElse(name, Plugin.DEFAULT)));
  }

  public static <T> List<T> all(Class<T> kind) {
    return Stream.of(kind.getClassLoader(), Thread.currentThread().getContextClassLoader())
        .distinct()
        .filter(loader -> sees(loader, kind))
        .flatMap(loader -> ServiceLoader.load(kind, loader).stream())
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  static <T> T named(
      List<T> plugins, Function<T, String> nameOf, String source, String key, String name) {
    for (T plugin : plugins) {
      if (nameOf.apply(plugin).equalsIgnoreCase(name)) {
        return plugin;
      }
    }
    List<String> names = plugins.stream().map(nameOf).distinct().sorted().toList();
    throw new AccioException(
        ErrorCode.CONFIGURATION,
        "Source %s has the unknown %s \"%s\".%s The choices are %s."
            .formatted(
                source, key, name, Suggestions.didYouMean(name, names), String.join(", ", names)));
  }

  /** A loader with its own copy of the interface has only plug-ins that we could not call. */
  private static boolean sees(@Nullable ClassLoader loader, Class<?> kind) {
    try {
      return Class.forName(kind.getName(), false, loader).equals(kind);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
