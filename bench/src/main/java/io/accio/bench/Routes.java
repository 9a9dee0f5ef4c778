package io.accio.bench;

import com.google.common.collect.Maps;
import io.accio.workload.Layout;
import java.util.Map;

/**
 * The sources as a system is configured with them: each under its own name, and again under a name
 * that goes through the link. One warm system can then count bytes and be timed with no proxy.
 *
 * @param urls by source name
 */
record Routes(Map<String, String> urls, Link link) {
  static String linked(String source) {
    return source + "_linked";
  }

  static Layout linked(Layout layout) {
    return new Layout(layout.name(), Maps.transformValues(layout.sources(), Routes::linked));
  }
}
