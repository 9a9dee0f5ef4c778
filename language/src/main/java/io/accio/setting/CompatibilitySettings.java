package io.accio.setting;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL's settings that clients set or ask for, and that no code here reads. One that would
 * change a value takes only what Accio does anyway.
 */
final class CompatibilitySettings {
  private static final String NO_EFFECT = "PostgreSQL's setting, which has no effect here.";

  private CompatibilitySettings() {}

  static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>();
    all.addAll(ofServer());
    all.addAll(ofValues());
    all.addAll(withoutEffect());
    return all;
  }

  private static List<Setting<?>> ofServer() {
    return List.of(
        Setting.fixed(
            "server_version", "The PostgreSQL that Accio behaves as.", Settings.SERVER_VERSION),
        Setting.fixed("server_version_num", "That version as a number.", "150000"),
        Setting.fixed("server_encoding", "The encoding of the database.", "UTF8"),
        Setting.fixed("integer_datetimes", "Whether times are sent as integers.", "on"),
        Setting.fixed("in_hot_standby", "Whether this is a standby server.", "off"),
        Setting.fixed("lc_collate", "The locale that orders text.", "C.UTF-8"),
        Setting.fixed("lc_ctype", "The locale that classifies letters.", "C.UTF-8"),
        Setting.fixed("max_identifier_length", "The longest name that clients expect.", "63"),
        Setting.fixed("max_index_keys", "The most columns of a key that clients expect.", "32"),
        Setting.fixed("role", "A role that the user has changed to.", "none"),
        Setting.fixed("password_encryption", "How passwords are kept.", "scram-sha-256"),
        Setting.fixed(
            "idle_session_timeout", "How long a session may be idle; 0 for any time.", "0"),
        Setting.fixed("max_prepared_transactions", "The most two-phase transactions.", "0"));
  }

  private static List<Setting<?>> ofValues() {
    return List.of(
        Setting.read(
            "client_encoding", "The encoding of text.", "UTF8", CompatibilitySettings::encoding),
        Setting.read(
            "DateStyle",
            "How dates are written and read.",
            "ISO, MDY",
            CompatibilitySettings::dateStyle),
        Setting.read(
            "extra_float_digits",
            "From 1 to 3, which all print a float exactly.",
            "1",
            CompatibilitySettings::floatDigits),
        Setting.fixed("IntervalStyle", "How intervals are written.", "postgres"),
        Setting.fixed("bytea_output", "How a bytea is written.", "hex"),
        Setting.fixed("timezone_abbreviations", "What a zone's abbreviation means.", "Default"),
        Setting.fixed("lc_monetary", "The locale of amounts of money.", "C", "C.UTF-8", "POSIX"),
        Setting.fixed("lc_numeric", "The locale of formatted numbers.", "C", "C.UTF-8", "POSIX"),
        Setting.fixed("lc_time", "The locale of formatted times.", "C", "C.UTF-8", "POSIX"),
        Setting.fixedFlag(
            "standard_conforming_strings",
            "Whether a backslash in a string is just a backslash.",
            true),
        Setting.fixedFlag("array_nulls", "Whether NULL in an array's text is no string.", true),
        Setting.fixedFlag("transform_null_equals", "Whether = NULL means IS NULL.", false),
        Setting.fixedFlag(
            "quote_all_identifiers", "Whether quote_ident quotes every name.", false));
  }

  private static List<Setting<?>> withoutEffect() {
    Stream<Setting<?>> flags =
        Stream.of(
                "check_function_bodies",
                "enable_bitmapscan",
                "enable_hashagg",
                "enable_hashjoin",
                "enable_indexonlyscan",
                "enable_indexscan",
                "enable_material",
                "enable_mergejoin",
                "enable_nestloop",
                "enable_seqscan",
                "enable_sort",
                "escape_string_warning",
                "geqo",
                "row_security",
                "synchronize_seqscans")
            .map(name -> Setting.flag(name, NO_EFFECT, true));
    Stream<Setting<?>> others =
        Stream.of(
            Setting.flag("jit", NO_EFFECT, false),
            Setting.choice(
                "synchronous_commit",
                NO_EFFECT,
                "on",
                "off",
                "local",
                "remote_write",
                "remote_apply"),
            Setting.choice(
                "plan_cache_mode", NO_EFFECT, "auto", "force_custom_plan", "force_generic_plan"),
            Setting.choice("xmloption", NO_EFFECT, "content", "document"),
            Setting.text("cursor_tuple_fraction", NO_EFFECT, "0.1"),
            Setting.text("default_table_access_method", NO_EFFECT, "heap"),
            Setting.text("default_tablespace", NO_EFFECT, ""),
            Setting.text("lc_messages", NO_EFFECT, "C"),
            Setting.text("maintenance_work_mem", NO_EFFECT, "64MB"),
            Setting.text("max_parallel_workers_per_gather", NO_EFFECT, "2"),
            Setting.text("random_page_cost", NO_EFFECT, "4"),
            Setting.text("temp_buffers", NO_EFFECT, "8MB"),
            Setting.text("work_mem", NO_EFFECT, "4MB"));
    return Stream.concat(flags, others).<Setting<?>>map(Setting::unlisted).toList();
  }

  /** SQL_ASCII asks for no conversion, so such a client gets UTF-8 too. */
  private static String encoding(String name) {
    return switch (Ascii.toLowerCase(name).replaceAll("[^a-z0-9]", "")) {
      case "utf8", "unicode" -> "UTF8";
      case "sqlascii" -> "SQL_ASCII";
      default ->
          throw Setting.always("client_encoding", "UTF8")
              .withHint("Have the client use UTF-8. For psql, set PGCLIENTENCODING=UTF8.");
    };
  }

  private static String dateStyle(String text) {
    if (!text.matches("(?i)\\s*+(?:(?:iso|mdy|us|noneuro|noneuropean|default)\\b[\\s,]*+){1,4}")) {
      throw Setting.always("DateStyle", "ISO, MDY");
    }
    return "ISO, MDY";
  }

  private static String floatDigits(String text) {
    if (!text.strip().matches("[123]")) {
      throw Setting.always("extra_float_digits", "1, 2 or 3");
    }
    return text.strip();
  }
}
