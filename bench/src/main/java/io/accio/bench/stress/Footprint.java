package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkState;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What this process holds while no query runs. Sizes are in megabytes.
 *
 * @param outsideHeap resident memory less the heap; 0 unless all of the heap is resident, on Linux
 * @param threads those that are not merely waiting in a pool for work
 * @param files open files and sockets
 */
record Footprint(long heap, long outsideHeap, long threads, long files) {
  static final String RESIDENT_HEAP = "-XX:+AlwaysPreTouch";
  private static final Path STATUS = Path.of("/proc/self/status");

  /** Caches fill, the compiler works on, and each pool may hold from none to all of its sockets. */
  private static final Footprint TOLERANCE = new Footprint(16, 96, 12, 40);

  static Footprint now() throws IOException {
    System.gc();
    MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    long threads =
        Thread.getAllStackTraces().entrySet().stream()
            .filter(thread -> !thread.getKey().getName().startsWith("proxy-"))
            .filter(thread -> !isIdle(thread.getValue()))
            .count();
    boolean heapIsResident =
        ManagementFactory.getRuntimeMXBean().getInputArguments().contains(RESIDENT_HEAP);
    return new Footprint(
        heap.getUsed() >> 20,
        heapIsResident ? Math.max(0, status("RssAnon") - (heap.getCommitted() >> 20)) : 0,
        threads,
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
            ? system.getOpenFileDescriptorCount()
            : 0);
  }

  static long peakResident() throws IOException {
    return status("VmHWM");
  }

  void checkNoGrowthSince(Footprint warm) {
    checkState(
        heap <= warm.heap + TOLERANCE.heap
            && outsideHeap <= warm.outsideHeap + TOLERANCE.outsideHeap
            && threads <= warm.threads + TOLERANCE.threads
            && files <= warm.files + TOLERANCE.files,
        "Something leaks: from %s to %s.",
        warm,
        this);
  }

  @Override
  public String toString() {
    return "heap %s MB, outside it %s MB, %s threads, %s files"
        .formatted(heap, outsideHeap, threads, files);
  }

  private static boolean isIdle(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals("getTask"));
  }

  private static long status(String key) throws IOException {
    if (Files.notExists(STATUS)) {
      return 0;
    }
    Matcher size = Pattern.compile(key + ":\\s*(\\d+) kB").matcher(Files.readString(STATUS));
    return size.find() ? Long.parseLong(size.group(1)) >> 10 : 0;
  }
}
