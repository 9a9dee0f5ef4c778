package io.accio.types;

import com.ibm.icu.text.StringPrep;
import com.ibm.icu.text.StringPrepParseException;

/** The form in which SCRAM hashes a password, by RFC 4013. */
public final class Saslprep {
  private Saslprep() {}

  /** As in PostgreSQL and its clients, a password that the rules refuse is used as it is. */
  public static String of(String password) {
    if (password.chars().allMatch(c -> c < 128)) {
      return password;
    }
    try {
      String prepared =
          StringPrep.getInstance(StringPrep.RFC4013_SASLPREP).prepare(password, StringPrep.DEFAULT);
      return prepared.isEmpty() ? password : prepared;
    } catch (StringPrepParseException refused) {
      return password;
    }
  }
}
