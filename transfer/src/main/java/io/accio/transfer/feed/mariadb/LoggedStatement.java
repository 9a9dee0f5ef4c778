package io.accio.transfer.feed.mariadb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.accio.transfer.feed.FollowedTable;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement that is in the log as its text. We do not parse it, but only judge what it cannot
 * have changed.
 *
 * @param text in upper case, from its first word on. Only its ASCII can be trusted.
 */
record LoggedStatement(String text) {
  private static final int SCHEMA_LENGTH_AT = 8;
  private static final int STATUS_LENGTH_AT = 11;
  private static final int FIXED_LENGTH = 13;

  /** A comment that starts with "!" or "M!" is run. */
  private static final Pattern LEAD =
      Pattern.compile("(?s)(?:\\s|/\\*M?!\\d*+|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+)*+");

  private static final Pattern HARMLESS =
      Pattern.compile(
          "(SAVEPOINT|RELEASE|GRANT|FLUSH|ANALYZE TABLES?|OPTIMIZE|SET PASSWORD|SET DEFAULT ROLE)\\b");
  private static final Pattern DEFINITION =
      Pattern.compile("(CREATE|ALTER|DROP|RENAME|TRUNCATE|REPAIR)\\b");
  private static final Pattern OF_SCHEMA = Pattern.compile("\\b(DATABASE|SCHEMA)\\b");

  /** Names that every character set and kind of quoting spells alike. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w$ -]+");

  static LoggedStatement read(ByteBuffer body) {
    int at = body.position();
    int schemaLength = body.get(at + SCHEMA_LENGTH_AT) & 0xff;
    int statusLength = body.getShort(at + STATUS_LENGTH_AT) & 0xffff;
    body.position(at + FIXED_LENGTH + statusLength + schemaLength + 1);
    String sql = ISO_8859_1.decode(body).toString();
    Matcher lead = LEAD.matcher(sql);
    return new LoggedStatement(
        sql.substring(lead.lookingAt() ? lead.end() : 0).toUpperCase(Locale.ROOT));
  }

  /** What follows some first words, such as the name of an XA transaction. */
  String after(String words) {
    return text.substring(words.length()).strip();
  }

  boolean startsWith(String words) {
    return text.startsWith(words);
  }

  boolean isDefinition() {
    return DEFINITION.matcher(text).lookingAt();
  }

  /** Any statement that changes rows may reach the table through a view or a trigger. */
  boolean mayChange(FollowedTable table) {
    if (isDefinition()) {
      return mayName(table.name()) || (OF_SCHEMA.matcher(text).find() && mayName(table.schema()));
    }
    return !HARMLESS.matcher(text).lookingAt();
  }

  private boolean mayName(String name) {
    String word = "(?<![A-Z_$])" + Pattern.quote(name.toUpperCase(Locale.ROOT)) + "(?![\\w$])";
    return !PLAIN_NAME.matcher(name).matches() || Pattern.compile(word).matcher(text).find();
  }
}
