package io.accio.server;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Calls the harnesses among the engine's tests. A dependency on a jar of those would fail every
 * build that skips compiling tests, as the launcher's does.
 */
final class EngineTests {
  static final Path RESOURCES = Path.of("../local-engine/src/test/resources");

  private static final Path CLASSES =
      Path.of(System.getProperty("accio.engineTests", "../local-engine/target/test-classes"));

  private EngineTests() {}

  /** Calls the one public static method of this name. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T> T call(String className, String name, Object... arguments) {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {CLASSES.toUri().toURL(), RESOURCES.toUri().toURL()}, own)) {
      Thread.currentThread().setContextClassLoader(loader);
      Method method =
          Stream.of(loader.loadClass("io.accio.engine." + className).getMethods())
              .filter(each -> each.getName().equals(name))
              .findAny()
              .orElseThrow();
      return (T) method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw new AssertionError(e.getCause().getMessage(), e.getCause());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Build local-engine's tests first, with --also-make.", e);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}
