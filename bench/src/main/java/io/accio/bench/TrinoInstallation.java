package io.accio.bench;

import com.google.common.io.MoreFiles;
import io.accio.workload.server.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The unpacked Trino server, and a JDK that can run it. */
record TrinoInstallation(Path home, Path java) {
  static final String VERSION = "476";

  private static final int LEAST_JDK = 24;
  private static final Path SYSTEM_JDKS = Path.of("/usr/lib/jvm");
  private static final Pattern JDK_VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

  /** Finds the JDK, and fetches the server through Maven unless the cache has it. */
  static TrinoInstallation prepare(Path cache, @Nullable Path jdk, PrintWriter progress)
      throws IOException {
    Path java = findJdk(jdk).resolve("bin/java").toAbsolutePath();
    String name = "trino-server-" + VERSION;
    Path home = cache.resolve(name);
    if (Files.notExists(home)) {
      progress.println("Fetching Trino " + VERSION + " (820 MB), once");
      Path unfinished = Files.createDirectories(cache.resolve(name + ".unfinished"));
      Programs.run(
          unfinished,
          List.of(
              "mvn",
              "--batch-mode",
              "--quiet",
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy",
              "-Dartifact=io.trino:trino-server:" + VERSION + ":tar.gz",
              "-DoutputDirectory=" + unfinished));
      Programs.run(unfinished, List.of("tar", "xzf", name + ".tar.gz"));
      Files.move(unfinished.resolve(name), home);
      Files.delete(unfinished.resolve(name + ".tar.gz"));
      Files.delete(unfinished);
    }
    return new TrinoInstallation(home, java);
  }

  private static Path findJdk(@Nullable Path chosen) throws IOException {
    List<Path> candidates = new ArrayList<>();
    if (chosen != null) {
      candidates.add(chosen);
    } else {
      candidates.add(Path.of(System.getProperty("java.home")));
      if (Files.isDirectory(SYSTEM_JDKS)) {
        candidates.addAll(MoreFiles.listFiles(SYSTEM_JDKS));
      }
    }
    for (Path jdk : candidates) {
      Path release = jdk.resolve("release");
      Matcher version = JDK_VERSION.matcher(Files.exists(release) ? Files.readString(release) : "");
      if (version.find() && Integer.parseInt(version.group(1)) >= LEAST_JDK) {
        return jdk;
      }
    }
    throw new IllegalStateException(
        "Trino needs JDK %s or later, and %s holds none. Give one's folder with --trino-jdk."
            .formatted(LEAST_JDK, chosen == null ? SYSTEM_JDKS : chosen));
  }
}
