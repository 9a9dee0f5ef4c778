package io.accio.parse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses SET, RESET and SHOW. */
record SettingParser(Tokens tokens) {
  /** The forms of SET that ask for what Accio cannot honour. */
  private static final List<String> REFUSED =
      List.of("constraints", "role", "catalog", "xml option", "session authorization");

  /** With these, pools take a session back to its own user, which it has never left. */
  private static final List<String> OWN_ROLE =
      List.of("set role none", "set session authorization default", "reset session authorization");

  /** The settings that SQL names with keywords of its own. */
  private static final Map<String, String> PHRASES =
      Map.of(
          "time zone",
          "timezone",
          "transaction isolation level",
          "transaction_isolation",
          "session authorization",
          "session_authorization");

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    Token first = tokens.peek();
    if (OWN_ROLE.stream().anyMatch(form -> tokens.accept(form.split(" ")))) {
      Name role = new Name("role", false, first.start());
      return first.is("reset")
          ? new Statement.Reset(role)
          : new Statement.Set(role, List.of(), false);
    } else if (tokens.accept("set")) {
      return set();
    } else if (tokens.accept("reset")) {
      return new Statement.Reset(tokens.accept("all") ? null : setting());
    } else if (tokens.accept("show")) {
      return new Statement.Show(tokens.accept("all") ? null : setting());
    }
    return null;
  }

  private Statement set() {
    if (tokens.accept("role", "none")) {
      return new Statement.Set(new Name("role", false, tokens.at()), List.of(), false);
    } else if (tokens.sees("session", "authorization")) {
      Name setting = setting();
      return new Statement.Set(
          setting, tokens.accept("default") ? List.of() : List.of(value()), false);
    }

    refuseOtherForms();
    boolean scoped = !tokens.peek(1).is(".");
    boolean local = scoped && tokens.accept("local");
    if (local || (scoped && tokens.accept("session"))) {
      refuseOtherForms();
    }
    int at = tokens.at();
    if (tokens.sees("time", "zone")) {
      return new Statement.Set(setting(), zone(), local);
    } else if (tokens.accept("names")) {
      boolean none =
          tokens.accept("default") || tokens.sees(";") || tokens.peek().type() == Token.Type.END;
      return new Statement.Set(
          new Name("client_encoding", false, at), none ? List.of() : List.of(value()), local);
    } else if (tokens.accept("schema")) {
      return new Statement.Set(new Name("search_path", false, at), List.of(value()), local);
    }
    Name setting = setting();
    if (tokens.sees("from", "current")) {
      throw tokens.unsupported("SET … FROM CURRENT");
    } else if (!tokens.accept("to")) {
      tokens.expect("=");
    }
    return new Statement.Set(
        setting, tokens.accept("default") ? List.of() : tokens.commaList(this::value), local);
  }

  private void refuseOtherForms() {
    for (String form : REFUSED) {
      if (tokens.sees(form.split(" ")) && !tokens.peek(1).is(".")) {
        throw tokens.unsupported("SET " + form.toUpperCase(Locale.ROOT));
      }
    }
  }

  private List<String> zone() {
    if (tokens.acceptAny("default", "local").isPresent()) {
      return List.of();
    } else if (!tokens.accept("interval")) {
      return List.of(value());
    } else if (tokens.peek().type() != Token.Type.STRING) {
      throw tokens.unexpected("an offset in quotes, such as '+05:30'");
    }
    String offset = tokens.take().text();
    boolean hours = !tokens.accept("hour", "to", "minute") && tokens.accept("hour");
    // HOUR gives a bare number its unit, and drops the minutes of anything else.
    return List.of(hours ? offset.replaceFirst("[:.].*", "") : "INTERVAL '" + offset + "'");
  }

  private String value() {
    Optional<String> sign = tokens.acceptAny("-", "+");
    Token.Type type = tokens.peek().type();
    if (type == Token.Type.NUMBER) {
      return sign.filter("-"::equals).orElse("") + tokens.take().text();
    } else if (sign.isEmpty() && type == Token.Type.STRING) {
      return tokens.take().text();
    } else if (sign.isEmpty() && (type == Token.Type.WORD || type == Token.Type.QUOTED_NAME)) {
      return dotted().text();
    }
    throw tokens.unexpected(sign.isEmpty() ? "a value" : "a number");
  }

  private Name setting() {
    int at = tokens.at();
    for (Map.Entry<String, String> phrase : PHRASES.entrySet()) {
      if (tokens.accept(phrase.getKey().split(" "))) {
        return new Name(phrase.getValue(), false, at);
      }
    }
    return dotted();
  }

  private Name dotted() {
    Name name = tokens.label();
    while (tokens.accept(".")) {
      name = new Name(name.text() + "." + tokens.label().text(), name.quoted(), name.at());
    }
    return name;
  }
}
