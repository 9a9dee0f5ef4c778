package io.accio.parse;

import com.google.common.base.Enums;
import io.accio.config.ErrorCode;
import io.accio.parse.AccessStatement.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses GRANT and REVOKE. */
record GrantParser(QueryText text, Tokens tokens) {
  private static final Set<String> OTHER_PRIVILEGES =
      Set.of("references", "trigger", "execute", "set", "maintain");

  private static final List<String> OTHER_OBJECTS =
      List.of(
          "sequence",
          "function",
          "procedure",
          "routine",
          "language",
          "type",
          "domain",
          "tablespace",
          "parameter",
          "large object",
          "foreign server",
          "foreign data wrapper",
          "all sequences",
          "all functions",
          "all procedures",
          "all routines");

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (!tokens.sees("grant") && !tokens.sees("revoke")) {
      return null;
    }

    boolean grant = tokens.take().is("grant");
    refuse("grant option", "admin option");
    boolean all = tokens.accept("all", "privileges") || tokens.accept("all");
    List<Name> words = all ? List.of() : tokens.commaList(tokens::label);
    if (tokens.sees("(")) {
      throw tokens
          .unsupported("A privilege on single columns")
          .withHint("Make a view of those columns, and grant SELECT on that.");
    } else if (!all && !tokens.sees("on")) {
      return new AccessStatement.Membership(grant, words, grantees(grant));
    }

    tokens.expect("on");
    return new AccessStatement.Privileges(
        grant,
        words.stream().map(this::privilege).toList(),
        level(),
        tokens.commaList(this::dottedName),
        grantees(grant));
  }

  private Privilege privilege(Name word) {
    String name = word.text().equals("temp") ? "TEMPORARY" : word.text().toUpperCase(Locale.ROOT);
    if (OTHER_PRIVILEGES.contains(word.text())) {
      throw text.error(
          ErrorCode.UNSUPPORTED, word.at(), "The privilege " + name + " is not supported.");
    }
    return Enums.getIfPresent(Privilege.class, name)
        .toJavaUtil()
        .orElseThrow(
            () -> text.error(ErrorCode.SYNTAX, word.at(), "There is no privilege " + word + "."));
  }

  private Level level() {
    if (tokens.accept("all", "tables", "in", "schema")) {
      return Level.ALL_TABLES;
    } else if (Stream.of(".", ",", "to", "from").anyMatch(tokens.peek(1)::is)) {
      // The words below are not reserved, and so may name a table.
      return Level.TABLE;
    }

    refuse(OTHER_OBJECTS.toArray(String[]::new));
    return tokens
        .acceptAny("table", "schema", "source", "database")
        .map(word -> Level.valueOf(word.toUpperCase(Locale.ROOT)))
        .orElse(Level.TABLE);
  }

  private List<Name> dottedName() {
    List<Name> parts = new ArrayList<>(List.of(tokens.name()));
    while (tokens.accept(".")) {
      parts.add(tokens.label());
    }
    return parts;
  }

  private List<Name> grantees(boolean grant) {
    tokens.expect(grant ? "to" : "from");
    List<Name> grantees =
        tokens.commaList(
            () -> {
              tokens.accept("group");
              return RoleParser.role(tokens);
            });
    refuse("with grant option", "with admin option", "granted by");
    // With no grant options, no grant can depend on another.
    if (!grant) {
      tokens.acceptAny("cascade", "restrict");
    }
    return grantees;
  }

  private void refuse(String... phrases) {
    for (String phrase : phrases) {
      if (tokens.sees(phrase.split(" "))) {
        throw tokens.unsupported("In GRANT and REVOKE, " + phrase.toUpperCase(Locale.ROOT));
      }
    }
  }
}
