package io.accio.server.login;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256_PLUS;
import static io.accio.server.protocol.FrontendMessage.violation;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import com.ongres.scram.common.ScramFunctions;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.access.ScramVerifier;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one SCRAM-SHA-256 exchange (RFC 5802 and 7677). The library's parsers are
 * for clients: they refuse the empty user name that PostgreSQL's clients send.
 */
final class ScramExchange {
  private static final String EXTENSIONS = "(?:,[A-Za-z]=[^,]*+)";
  private static final Pattern CLIENT_FIRST =
      Pattern.compile(
          "(?<header>(?<binding>n|y|p=tls-server-end-point),,)"
              + "(?<bare>n=[^,]*,r=(?<nonce>[!-+\\--~]+)"
              + EXTENSIONS
              + "{0,10})");
  private static final Pattern CLIENT_FINAL =
      Pattern.compile(
          "(?<signed>c=(?<binding>[^,]+),r=(?<nonce>[^,]+)"
              + EXTENSIONS
              + "{0,10}),p=(?<proof>[A-Za-z0-9+/]{43}=)");
  private static final int NONCE_BYTES = 18;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final ScramVerifier verifier;
  private final byte @Nullable [] channelBinding;
  private String expectedBinding = "";
  private String nonce = "";

  /** All that both sides have said, which their signatures cover. */
  private String transcript = "";

  /**
   * @param channelBinding the hash of the server's certificate, if the connection has one
   */
  ScramExchange(ScramVerifier verifier, byte @Nullable [] channelBinding) {
    this.verifier = verifier;
    this.channelBinding = channelBinding;
  }

  List<String> mechanisms() {
    return channelBinding == null
        ? List.of(SCRAM_SHA_256.getName())
        : List.of(SCRAM_SHA_256_PLUS.getName(), SCRAM_SHA_256.getName());
  }

  /** The answer to the client's first message. */
  String challenge(String mechanism, String clientFirst) {
    if (!mechanisms().contains(mechanism)) {
      throw violation("The client chose a way to log in that the server did not offer.");
    }
    Matcher first = match(CLIENT_FIRST, clientFirst);
    boolean bound = first.group("binding").startsWith("p");
    if (bound != mechanism.equals(SCRAM_SHA_256_PLUS.getName())) {
      throw violation("The client's channel binding does not suit " + mechanism + ".");
    }
    if (channelBinding != null && first.group("binding").equals("y")) {
      throw tampered("The client was not told that the server offers channel binding.");
    }
    byte[] header = first.group("header").getBytes(US_ASCII);
    expectedBinding =
        base64(bound && channelBinding != null ? Bytes.concat(header, channelBinding) : header);
    nonce = first.group("nonce") + base64(ScramFunctions.salt(NONCE_BYTES, RANDOM));
    String challenge =
        "r=" + nonce + ",s=" + base64(verifier.salt()) + ",i=" + verifier.iterations();
    transcript = first.group("bare") + "," + challenge;
    return challenge;
  }

  /** Whether the client's last message proves that it knows the password. */
  boolean verify(String clientFinal) {
    Matcher last = match(CLIENT_FINAL, clientFinal);
    if (!last.group("binding").equals(expectedBinding)) {
      throw tampered("The client's channel binding is not that of this connection.");
    }
    if (!last.group("nonce").equals(nonce)) {
      throw violation("The client's SCRAM message has the wrong nonce.");
    }
    transcript += "," + last.group("signed");
    byte[] proof = Base64.getDecoder().decode(last.group("proof"));
    return ScramFunctions.verifyClientProof(SCRAM_SHA_256, proof, verifier.storedKey(), transcript);
  }

  /** The server's own proof, for a client that has been verified. */
  String signature() {
    return "v="
        + base64(ScramFunctions.serverSignature(SCRAM_SHA_256, verifier.serverKey(), transcript));
  }

  private static Matcher match(Pattern form, String message) {
    Matcher parts = form.matcher(message);
    if (!parts.matches()) {
      throw violation("The client's SCRAM message is malformed.");
    }
    return parts;
  }

  private static AccioException tampered(String problem) {
    return new AccioException(ErrorCode.INVALID_AUTHORIZATION, problem)
        .withHint("Someone may be intercepting the connection.");
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
