package io.accio.config;

import java.io.File;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the form of a source's URL, and anchors the file that it names. */
final class SourceUrls {
  static final String EXPECTED_FORM =
      "A URL starts with jdbc: or file:, as in jdbc:postgresql://host:5432/database,"
          + " jdbc:sqlite:shop.db or file:data/.";

  /** Leaves out absolute paths, drive letters, names such as {@code :memory:} and bare options. */
  private static final Pattern RELATIVE_FILE =
      Pattern.compile(
          "(jdbc:duckdb:|jdbc:sqlite:(file:)?+|file:)(?![/\\\\;?~]|\\w*:)(?:\\./)?(.+)");

  private SourceUrls() {}

  static boolean hasKnownScheme(String url) {
    return url.startsWith("jdbc:") || url.startsWith("file:");
  }

  /** Makes a relative path start at {@code folder}, so it means one file from any directory. */
  static String resolve(String url, Path folder) {
    Matcher relative = RELATIVE_FILE.matcher(url);
    if (!relative.matches()) {
      return url;
    }
    Path base = folder.toAbsolutePath();
    boolean percentEncoded = relative.group(2) != null;
    return relative.group(1)
        + (percentEncoded ? base.toUri().getRawPath() : base + File.separator)
        + relative.group(3);
  }
}
