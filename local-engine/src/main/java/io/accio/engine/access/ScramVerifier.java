package io.accio.engine.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.Saslprep;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * What is kept of a password, by SCRAM-SHA-256 (RFC 5802 and 7677). It can check one, and no more.
 */
public final class ScramVerifier {
  private static final String PREFIX = "SCRAM-SHA-256$";
  private static final String BASE64 = "([A-Za-z0-9+/]{1,256}={0,2})";
  private static final Pattern FORM =
      Pattern.compile(
          Pattern.quote(PREFIX) + "([1-9]\\d{0,6}):" + BASE64 + "\\$" + BASE64 + ":" + BASE64);
  private static final int ITERATIONS = 4096;
  private static final int SALT_BYTES = 16;
  private static final int KEY_BYTES = 32;

  private final int iterations;
  private final byte[] salt;
  private final byte[] storedKey;
  private final byte[] serverKey;

  private ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    this.iterations = iterations;
    this.salt = salt;
    this.storedKey = storedKey;
    this.serverKey = serverKey;
  }

  /** With a new salt. */
  static ScramVerifier of(String password) {
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return of(password, salt, ITERATIONS);
  }

  /** Whether the text sets out to be a verifier, and so is not meant as a password. */
  static boolean isMeant(String text) {
    return text.startsWith(PREFIX);
  }

  /** Reads PostgreSQL's text form. */
  static ScramVerifier parse(String text) {
    Matcher parts = FORM.matcher(text);
    Base64.Decoder base64 = Base64.getDecoder();
    try {
      checkArgument(parts.matches());
      ScramVerifier verifier =
          new ScramVerifier(
              Integer.parseInt(parts.group(1)),
              base64.decode(parts.group(2)),
              base64.decode(parts.group(3)),
              base64.decode(parts.group(4)));
      checkArgument(
          verifier.storedKey.length == KEY_BYTES && verifier.serverKey.length == KEY_BYTES);
      return verifier;
    } catch (IllegalArgumentException malformed) {
      throw new AccioException(
          ErrorCode.INVALID_ARGUMENT, "The password starts as a SCRAM verifier does, but is none.");
    }
  }

  /** One that no password fits, which is always the same for a secret and a name. */
  static ScramVerifier decoy(String secret, String name) {
    byte[] salt = Arrays.copyOf(hmac(secret.getBytes(UTF_8), name), SALT_BYTES);
    return new ScramVerifier(ITERATIONS, salt, new byte[KEY_BYTES], new byte[KEY_BYTES]);
  }

  public int iterations() {
    return iterations;
  }

  public byte[] salt() {
    return salt.clone();
  }

  public byte[] storedKey() {
    return storedKey.clone();
  }

  public byte[] serverKey() {
    return serverKey.clone();
  }

  /** Whether it was made from this password. */
  public boolean fits(String password) {
    return MessageDigest.isEqual(storedKey, of(password, salt, iterations).storedKey);
  }

  /** PostgreSQL's text form. */
  String text() {
    Base64.Encoder base64 = Base64.getEncoder();
    return "%s%s:%s$%s:%s"
        .formatted(
            PREFIX,
            iterations,
            base64.encodeToString(salt),
            base64.encodeToString(storedKey),
            base64.encodeToString(serverKey));
  }

  private static ScramVerifier of(String password, byte[] salt, int iterations) {
    byte[] salted = pbkdf2(Saslprep.of(password), salt, iterations);
    return new ScramVerifier(
        iterations,
        salt,
        Hashing.sha256().hashBytes(hmac(salted, "Client Key")).asBytes(),
        hmac(salted, "Server Key"));
  }

  private static byte[] hmac(byte[] key, String text) {
    return Hashing.hmacSha256(key).hashString(text, UTF_8).asBytes();
  }

  private static byte[] pbkdf2(String password, byte[] salt, int iterations) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(
              new PBEKeySpec(password.toCharArray(), salt, iterations, KEY_BYTES * Byte.SIZE))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java lacks PBKDF2", e);
    }
  }
}
