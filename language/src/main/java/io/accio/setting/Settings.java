package io.accio.setting;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.Collation;
import io.accio.types.TimeZones;
import io.accio.types.Zone;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The values of one session's settings, and the list of all that there are. It never changes: SET
 * gives a new one.
 *
 * <p>To add a setting, register it below. SET, RESET, SHOW, {@code current_setting}, the driver's
 * properties and the shell's completion then know it. The binder gets these values with each query,
 * and must put whatever it takes from them into the bound query, as that is the plan cache's key.
 * One that decides what a query means is {@linkplain Setting#asRemembered marked}, and a view then
 * keeps the value that it was made under.
 */
public final class Settings {
  /** The PostgreSQL that Accio behaves as, in the form that clients parse. */
  public static final String SERVER_VERSION = "15.0 (Accio)";

  private static final Map<String, Setting<?>> BY_NAME =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public static final Setting<String> STRATEGY =
      register(
          Setting.choice(
              "strategy",
              "How the planner decides which joins run in a source.",
              "benefit",
              "goo",
              "dpsize",
              "pushdown",
              "nopush"));
  public static final Setting<Duration> MAX_STALENESS =
      register(
          Setting.duration(
              "max_staleness",
              "How old a replica or view may be that answers in place of a table.",
              Duration.ZERO));
  public static final Setting<Boolean> USE_COPIES =
      register(
          Setting.flag(
              "use_copies", "Whether replicas and views may answer in place of tables.", true));
  public static final Setting<Collation> DEFAULT_COLLATION =
      register(
          new Setting<>(
                  "default_collation",
                  "The collation of text that has none of its own.",
                  true,
                  Collation.C_UTF8,
                  Collation::named,
                  Collation::name)
              .asRemembered());

  public static final Setting<SearchPath> SEARCH_PATH =
      register(
          new Setting<>(
                  "search_path",
                  "The schemas in which a table with no prefix is looked for.",
                  true,
                  SearchPath.DEFAULT,
                  SearchPath::parse,
                  SearchPath::toString)
              .asRemembered());

  public static final Setting<Duration> STATEMENT_TIMEOUT =
      register(
          Setting.timeout("statement_timeout", "How long a statement may take; 0 for any time."));

  public static final Setting<Duration> IDLE_IN_TRANSACTION_TIMEOUT =
      register(
          Setting.timeout(
                  "idle_in_transaction_session_timeout",
                  "How long a transaction may be idle while it holds what others may need.")
              .withDefault(Duration.ofMinutes(5)));

  public static final Setting<String> APPLICATION_NAME =
      register(Setting.text("application_name", "A name that the client gives itself.", ""));

  public static final Setting<Zone> TIME_ZONE =
      register(
          new Setting<>(
                  "TimeZone",
                  "The time zone of timestamps.",
                  true,
                  Zone.UTC,
                  TimeZones::ofSetting,
                  Zone::shown)
              .asRemembered());

  public static final Setting<Duration> LOCK_TIMEOUT =
      register(
          Setting.timeout(
              "lock_timeout",
              "How long to wait for another transaction's hold on the local tables; 0 for 30 seconds."));

  public static final Setting<String> CLIENT_MIN_MESSAGES =
      register(
          Setting.choice(
              "client_min_messages",
              "The least severe message that is shown.",
              "notice",
              "warning",
              "error",
              "info",
              "log",
              "debug",
              "debug1",
              "debug2",
              "debug3",
              "debug4",
              "debug5"));

  /** For each mode of a transaction, the setting that gives it until the transaction does. */
  private static final IdentityHashMap<Setting<?>, Setting<?>> MODE_DEFAULTS =
      new IdentityHashMap<>();

  public static final Setting<IsolationLevel> TRANSACTION_ISOLATION =
      registerMode(
          "isolation level",
          (name, description) ->
              new Setting<>(
                  name + "isolation",
                  description,
                  true,
                  IsolationLevel.READ_COMMITTED,
                  text -> IsolationLevel.named(name + "isolation", text),
                  IsolationLevel::toString));

  public static final Setting<Boolean> TRANSACTION_READ_ONLY =
      registerMode(
          "read-only mode",
          (name, description) -> Setting.flag(name + "read_only", description, false));

  private static final Setting<String> SESSION_AUTHORIZATION =
      register(Setting.text("session_authorization", "The session's user.", "accio").unlisted());

  private static final Setting<Boolean> IS_SUPERUSER =
      register(
          Setting.flag("is_superuser", "Whether that was a superuser when the session began.", true)
              .unlisted());

  static {
    register(Setting.fixed("role", "The role that SET ROLE has chosen.", "none"));
    register(Setting.fixed("password_encryption", "How passwords are kept.", "scram-sha-256"));
    registerMode(
        "deferrable mode, which has no effect,",
        (name, description) -> Setting.flag(name + "deferrable", description, false).unlisted());
    CompatibilitySettings.all().forEach(Settings::register);
  }

  /** Those that a server tells its client of, whenever they change. */
  private static final List<String> REPORTED =
      List.of(
          "application_name",
          "client_encoding",
          "DateStyle",
          "default_transaction_read_only",
          "in_hot_standby",
          "integer_datetimes",
          "IntervalStyle",
          "is_superuser",
          "server_encoding",
          "server_version",
          "session_authorization",
          "standard_conforming_strings",
          "TimeZone");

  /** The name of a setting that an application makes up, such as {@code app.tenant}. */
  private static final Pattern CUSTOM =
      Pattern.compile("(?=.{1,127}$)[\\p{L}_][\\p{L}\\d_$]*+(?:\\.[\\p{L}_][\\p{L}\\d_$]*+)++");

  private static final int MAX_SETTINGS = 1000;
  private static final int MAX_VALUE_LENGTH = 1 << 16;

  /** What a session starts with. */
  public static final Settings DEFAULT = new Settings(Map.of(), true);

  /** The defaults, for a query that outlives any session, such as a view's. */
  public static final Settings NO_SESSION = new Settings(Map.of(), false);

  /** A setting's name and its value as SHOW gives it, as the store keeps them. */
  public record Value(String name, String text) {}

  private final Map<String, Object> changed;
  private final boolean ofSession;

  private Settings(Map<String, Object> changed, boolean ofSession) {
    this.changed = changed;
    this.ofSession = ofSession;
  }

  /** Those that a definition was made under, from what {@link #remembered} gave then. */
  public static Settings recalled(List<Value> values) {
    Settings settings = NO_SESSION;
    for (Value value : values) {
      settings = settings.with(value.name(), value.text());
    }
    return settings;
  }

  /** In the order of their names. */
  public static List<Setting<?>> all() {
    return List.copyOf(BY_NAME.values());
  }

  /** The names of those that SET can change. */
  public static List<String> changeable() {
    return all().stream().filter(Setting::changeable).map(Setting::name).toList();
  }

  /** The setting of this name, in any case. */
  public static Optional<Setting<?>> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** Likewise, or an error that lists those there are. A name with a dot is the caller's own. */
  public static Setting<?> named(String name) {
    if (CUSTOM.matcher(name).matches()) {
      return Setting.text(Ascii.toLowerCase(name), "", "");
    }
    return find(name).orElseThrow(() -> unknown(name));
  }

  /** Whether it is a mode of the open transaction, and so lasts no longer. */
  public static boolean isMode(Setting<?> setting) {
    return MODE_DEFAULTS.containsKey(setting);
  }

  /** Whether there is such a setting. One of the caller's own exists once it has been set. */
  public boolean has(String name) {
    return find(name).isPresent() || changed.containsKey(Ascii.toLowerCase(name));
  }

  /** The value of a setting that must exist, as SHOW gives it. */
  public String show(String name) {
    if (!has(name)) {
      throw unknown(name);
    }
    return show(named(name));
  }

  /** Every value as SHOW gives it, by its setting's name in lower case. */
  public Map<String, String> shown() {
    Map<String, String> values = new TreeMap<>();
    Stream.concat(BY_NAME.keySet().stream(), changed.keySet().stream())
        .forEach(name -> values.put(Ascii.toLowerCase(name), show(name)));
    return values;
  }

  /** The names and values that a server tells its client of. */
  public Map<String, String> reported() {
    return Maps.toMap(REPORTED, this::show);
  }

  /** What a definition must keep to mean the same later. Built-in defaults are left out. */
  public List<Value> remembered() {
    return all().stream()
        .filter(Setting::remembered)
        .filter(setting -> !show(setting).equals(DEFAULT.show(setting)))
        .map(setting -> new Value(setting.name(), show(setting)))
        .toList();
  }

  /** These, with the values of others for all that have not been set. */
  public Settings over(Settings defaults) {
    Map<String, Object> merged = new HashMap<>(defaults.changed);
    merged.putAll(changed);
    return new Settings(merged, ofSession);
  }

  public boolean ofSession() {
    return ofSession;
  }

  @SuppressWarnings("unchecked") // Only a setting's own values are put under its name.
  public <T> T get(Setting<T> setting) {
    Object value = changed.get(setting.name());
    if (value != null) {
      return (T) value;
    }
    Setting<?> fallback = MODE_DEFAULTS.get(setting);
    return fallback == null ? setting.defaultValue() : (T) get(fallback);
  }

  /** The value as SHOW gives it. */
  public <T> String show(Setting<T> setting) {
    return setting.printer().apply(get(setting));
  }

  /** As {@code SET name = 'text'} would leave them. */
  public Settings with(String name, String text) {
    Setting<?> setting = named(name);
    if (text.length() > MAX_VALUE_LENGTH) {
      throw new AccioException(
          ErrorCode.TOO_LARGE,
          "A setting's value may have at most " + MAX_VALUE_LENGTH + " characters.");
    }
    Object value = setting.reader().apply(text);
    if ((setting.equals(SESSION_AUTHORIZATION) || setting.equals(IS_SUPERUSER))
        && !value.equals(get(setting))) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "Changing " + name + " is not supported.")
          .withHint("Connect as the other user.");
    }
    return put(setting, value);
  }

  /** For a session of this user. They only show who that is, and decide nothing. */
  public Settings withUser(String name, boolean superuser) {
    return put(SESSION_AUTHORIZATION, name).put(IS_SUPERUSER, superuser);
  }

  /** As {@code SET name = a, b} would leave them. Only a path and a date style take a list. */
  public Settings with(String name, List<String> values) {
    Setting<?> setting = named(name);
    if (setting.equals(SEARCH_PATH)) {
      return put(setting, new SearchPath(values));
    } else if (values.size() != 1 && !setting.name().equals("DateStyle")) {
      throw new AccioException(
          ErrorCode.INVALID_ARGUMENT, "SET " + setting.name() + " takes only one value.");
    }
    return with(name, String.join(", ", values));
  }

  /** With one setting as it is in the others. */
  public Settings reset(String name, Settings others) {
    Setting<?> setting = named(name);
    return put(setting, others.get(setting));
  }

  /** With one setting left to whatever these are {@linkplain #over put over}. */
  public Settings without(Setting<?> setting) {
    Map<String, Object> next = new HashMap<>(changed);
    next.remove(setting.name());
    return new Settings(next, ofSession);
  }

  /** With the transaction's modes as the others have them, whatever the defaults become. */
  public Settings withModesOf(Settings others) {
    Map<String, Object> next = new HashMap<>(changed);
    MODE_DEFAULTS.keySet().forEach(mode -> next.put(mode.name(), others.get(mode)));
    return new Settings(next, ofSession);
  }

  private static AccioException unknown(String name) {
    return new AccioException(ErrorCode.UNKNOWN_OBJECT, "There is no setting " + name + ".")
        .withHint("Those that can be changed are " + String.join(", ", changeable()) + ".");
  }

  /** Registers a transaction's mode and its default, given the prefix and description of each. */
  private static <T> Setting<T> registerMode(
      String what, BiFunction<String, String, Setting<T>> make) {
    Setting<T> mode =
        register(
            make.apply("transaction_", "The " + what + " of the open transaction.").unlisted());
    MODE_DEFAULTS.put(
        mode,
        register(make.apply("default_transaction_", "The " + what + " of each new transaction.")));
    return mode;
  }

  private Settings put(Setting<?> setting, Object value) {
    if (changed.size() >= MAX_SETTINGS && !has(setting.name())) {
      throw new AccioException(
          ErrorCode.TOO_LARGE, "A session may set at most " + MAX_SETTINGS + " settings.");
    }
    Map<String, Object> next = new HashMap<>(changed);
    next.put(setting.name(), value);
    return new Settings(next, ofSession);
  }

  private static <T> Setting<T> register(Setting<T> setting) {
    BY_NAME.put(setting.name(), setting);
    return setting;
  }
}
