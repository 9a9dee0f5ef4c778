package io.accio.server.login;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.server.protocol.FrontendMessage;
import io.accio.setting.Settings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What a client asks for as it connects: a user, a database and the first values of settings. */
public record StartupMessage(Map<String, String> parameters) implements Login.Request {
  private static final String DATABASE = "accio";
  private static final String EXTENSION_PREFIX = "_pq_.";
  private static final Set<String> NO_SETTINGS =
      Set.of("user", "database", "options", "replication");
  private static final Pattern OFF = Pattern.compile("(?i)false|off|no|0");

  /** Reads what follows the protocol's version. */
  static StartupMessage read(FrontendMessage message) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name = message.string(); !name.isEmpty(); name = message.string()) {
      parameters.put(name, message.string());
    }
    message.end();
    if (get(parameters, "user").isEmpty()) {
      throw new AccioException(
          ErrorCode.INVALID_AUTHORIZATION, "The start-up message names no user.");
    }
    return new StartupMessage(parameters);
  }

  public String user() {
    return get(parameters, "user");
  }

  /** The extensions of the protocol that it asks for. The server knows none. */
  List<String> extensions() {
    return parameters.keySet().stream().filter(name -> name.startsWith(EXTENSION_PREFIX)).toList();
  }

  /** Fails unless it asks for an ordinary session in the one database. */
  public void checkDatabase() {
    String database = get(parameters, "database").isEmpty() ? user() : get(parameters, "database");
    if (!database.equals(DATABASE)) {
      throw new AccioException(ErrorCode.UNKNOWN_DATABASE, "There is no database " + database + ".")
          .withHint("Connect to the database " + DATABASE + ", in which each source is a schema.");
    }
    if (!OFF.matcher(parameters.getOrDefault("replication", "off")).matches()) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "Replication connections are not supported.");
    }
  }

  /** The settings in {@code options}, and over them those that are parameters of their own. */
  public Settings settings() {
    Settings settings = Settings.DEFAULT;
    for (Iterator<String> words = words(get(parameters, "options")).iterator(); words.hasNext(); ) {
      String word = words.next();
      String option = word.equals("-c") && words.hasNext() ? word + words.next() : word;
      int equals = option.indexOf('=');
      if (equals < 0 || !(option.startsWith("-c") || option.startsWith("--"))) {
        throw new AccioException(
                ErrorCode.SYNTAX, "The connection's option " + option + " is not valid.")
            .withHint("Write each as -c name=value.");
      }
      settings =
          settings.with(
              option.substring(2, equals).replace('-', '_'), option.substring(equals + 1));
    }
    for (var parameter : parameters.entrySet()) {
      String name = parameter.getKey();
      if (!NO_SETTINGS.contains(name) && !name.startsWith(EXTENSION_PREFIX)) {
        settings = settings.with(name, parameter.getValue());
      }
    }
    return settings;
  }

  /** Splits at white space. A backslash makes the next character an ordinary one. */
  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!escaped && Character.isWhitespace(c)) {
        words.add(word.toString());
        word.setLength(0);
      } else if (escaped || c != '\\') {
        word.append(c);
      }
      escaped = !escaped && c == '\\';
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }

  private static String get(Map<String, String> parameters, String name) {
    return parameters.getOrDefault(name, "");
  }
}
