package io.accio.engine;

import com.google.common.collect.Maps;
import io.accio.core.system.scan.TableRows;
import io.accio.parse.Secrets;
import io.accio.setting.Setting;
import io.accio.setting.Settings;
import java.util.Map;

/** The system tables that tell of the session itself. */
final class SessionRows {
  private SessionRows() {}

  static TableRows<?> settings(Settings settings, Settings initial) {
    return TableRows.<Setting<?>>of(wanted -> Settings.all())
        .column("name", Setting::name)
        .column("setting", settings::show)
        .column("short_desc", Setting::description)
        .column("context", setting -> setting.changeable() ? "user" : "internal")
        .column("vartype", setting -> setting.defaultValue() instanceof Boolean ? "bool" : "string")
        .column(
            "source",
            setting -> settings.show(setting).equals(initial.show(setting)) ? "default" : "session")
        .column("boot_val", Settings.DEFAULT::show)
        .column("reset_val", initial::show)
        .fixed("category", "Accio")
        .fixed("pending_restart", false);
  }

  static TableRows<?> statements(PreparedStatements statements) {
    return TableRows.of(wanted -> statements.all().entrySet())
        .column("name", Map.Entry::getKey)
        .column("statement", each -> Secrets.hiddenIn(each.getValue().sql()));
  }

  /** The portal with no name is the one that asks. */
  static TableRows<?> cursors(Cursors cursors) {
    return TableRows.of(
            wanted -> Maps.filterKeys(cursors.all(), name -> !name.isEmpty()).entrySet())
        .column("name", Map.Entry::getKey)
        .column("statement", each -> Secrets.hiddenIn(each.getValue().sql()))
        .column("is_holdable", each -> each.getValue().isHeld())
        .column("is_binary", each -> each.getValue().isBinary())
        .fixed("is_scrollable", false);
  }
}
