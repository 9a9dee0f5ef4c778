package io.accio.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * The private class loader of the all-in-one jar. It looks in the JDK, then in the bundled jars,
 * and only then in the host application, so neither sees the other's Jackson, Calcite or drivers.
 * Relocating packages instead would break the JNI of Arrow and DuckDB.
 */
final class BundledLibraries extends URLClassLoader {
  private static final String FOLDER = "META-INF/accio-libraries/";
  private static final String DRIVER_LIST = "META-INF/services/java.sql.Driver";

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader host;

  private BundledLibraries(URL[] jars, ClassLoader host) {
    super("accio", jars, ClassLoader.getPlatformClassLoader());
    this.host = host;
  }

  /** A private loader in the all-in-one jar, and otherwise the driver's own. */
  static ClassLoader loader() throws IOException {
    ClassLoader host = BundledLibraries.class.getClassLoader();
    URL folder = host.getResource(FOLDER);
    return folder == null ? host : new BundledLibraries(unpack(folder), host);
  }

  /** The JDK cannot load from a jar inside a jar without holding all of it in memory. */
  private static URL[] unpack(URL folder) throws IOException {
    Path directory = Files.createTempDirectory("accio-driver");
    directory.toFile().deleteOnExit();
    JarURLConnection connection = (JarURLConnection) folder.openConnection();
    connection.setUseCaches(false);
    List<URL> jars = new ArrayList<>();
    try (JarFile bundle = connection.getJarFile()) {
      for (JarEntry entry : Collections.list(bundle.entries())) {
        if (entry.getName().startsWith(FOLDER) && !entry.isDirectory()) {
          Path jar = directory.resolve(Path.of(entry.getName()).getFileName());
          jar.toFile().deleteOnExit();
          try (InputStream content = bundle.getInputStream(entry)) {
            Files.copy(content, jar);
          }
          jars.add(jar.toUri().toURL());
        }
      }
    }
    return jars.toArray(URL[]::new);
  }

  /** The host supplies the driver of any kind of source that is not bundled. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException notBundled) {
      return host.loadClass(name);
    }
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    List<URL> found = Collections.list(super.findResources(name));
    if (name.equals(DRIVER_LIST)) {
      found.addAll(Collections.list(host.getResources(name)));
    }
    return Collections.enumeration(found);
  }
}
