package io.accio.engine;

import io.accio.config.EventLog;
import io.accio.config.LocalConfig;
import io.accio.source.Sources;
import java.util.List;

/**
 * What {@link Accio#reload} has done.
 *
 * @param added the names of sources, like {@code changed} and {@code removed}
 * @param needRestart the keys of {@code local.json} whose new values are not in force
 */
public record Reload(
    List<String> added, List<String> changed, List<String> removed, List<String> needRestart) {

  /**
   * @param inForce what the engine was opened with
   */
  static Reload between(Sources before, Sources after, LocalConfig inForce, LocalConfig wanted) {
    List<String> names = before.differences(after);
    return new Reload(
        names.stream().filter(name -> before.find(name).isEmpty()).toList(),
        names.stream()
            .filter(name -> before.find(name).isPresent() && after.find(name).isPresent())
            .toList(),
        names.stream().filter(name -> after.find(name).isEmpty()).toList(),
        inForce.keysThatNeedRestart(wanted));
  }

  void log() {
    EventLog.info("The configuration has been reloaded.");
    added.forEach(name -> EventLog.info("Source " + name + " has been added."));
    changed.forEach(name -> EventLog.info("Source " + name + " has been changed."));
    removed.forEach(name -> EventLog.info("Source " + name + " has been removed."));
    needRestart.forEach(
        key ->
            EventLog.warn("The new " + key + " in local.json takes effect only after a restart."));
  }
}
