package io.accio.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The machine that the systems and their sources share. */
record Machine(int cores, String architecture, long memoryBytes, String java) {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  static Machine current() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return new Machine(
        system.getAvailableProcessors(),
        system.getArch(),
        system.getTotalMemorySize(),
        System.getProperty("java.version"));
  }

  /** A living process's peak resident size in bytes; null anywhere but on Linux. */
  static @Nullable Long peakMemory(long pid) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : null;
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT, "%d %s cores, %.0f GB, Java %s", cores, architecture, memoryBytes / 1e9, java);
  }
}
