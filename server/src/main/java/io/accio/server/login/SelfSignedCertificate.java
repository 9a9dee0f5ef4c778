package io.accio.server.login;

import static io.accio.server.login.Der.sequence;
import static io.accio.server.login.Der.value;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.net.InetAddresses;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ServerConfig;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes the certificate of a server whose user has given it none. */
public final class SelfSignedCertificate {
  private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("06082a8648ce3d040302");
  private static final byte[] COMMON_NAME = HexFormat.of().parseHex("0603550403");
  private static final byte[] ALTERNATIVE_NAMES = HexFormat.of().parseHex("0603551d11");
  private static final byte[] VERSION_3 = value(0xa0, value(Der.INTEGER, new byte[] {2}));
  private static final int EXTENSIONS = 0xa3;
  private static final int DNS_NAME = 0x82;
  private static final int IP_ADDRESS = 0x87;

  /** RFC 5280's date for a certificate that does not expire, as nobody would renew this one. */
  private static final byte[] NO_EXPIRY =
      value(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII));

  private SelfSignedCertificate() {}

  /**
   * The certificate and key that are kept in this folder. If either is missing, both are made, for
   * the given host and for the names and addresses that this machine has now.
   */
  public static ServerConfig.Tls in(Path folder, String host) {
    ServerConfig.Tls files =
        new ServerConfig.Tls(folder.resolve("server.crt"), folder.resolve("server.key"));
    if (Files.exists(files.certificate()) && Files.exists(files.key())) {
      return files;
    }
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      Files.createDirectories(folder);
      // A crash must not leave the new key beside an old certificate.
      Files.deleteIfExists(files.certificate());
      write(files.key(), "PRIVATE KEY", keys.getPrivate().getEncoded());
      write(files.certificate(), "CERTIFICATE", sign(keys, alternativeNames(host)));
    } catch (IOException | GeneralSecurityException e) {
      throw new AccioException(
              ErrorCode.CONFIGURATION, "Cannot make a certificate in " + folder + ": " + e, e)
          .withHint("Make that folder writable, or set tlsCertificate and tlsKey.");
    }
    EventLog.info("Made the self-signed certificate " + files.certificate());
    return files;
  }

  private static byte[] sign(KeyPair keys, byte[] names) throws GeneralSecurityException {
    byte[] name =
        sequence(
            value(
                Der.SET,
                sequence(COMMON_NAME, value(Der.UTF8_STRING, "Accio".getBytes(US_ASCII)))));
    // A client's clock may be behind.
    String yesterday =
        DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'")
            .format(ZonedDateTime.now(ZoneOffset.UTC).minusDays(1));
    byte[] content =
        sequence(
            VERSION_3,
            value(Der.INTEGER, new BigInteger(127, new SecureRandom()).toByteArray()),
            sequence(ECDSA_WITH_SHA256),
            name,
            sequence(value(Der.UTC_TIME, yesterday.getBytes(US_ASCII)), NO_EXPIRY),
            name,
            keys.getPublic().getEncoded(),
            value(
                EXTENSIONS, sequence(sequence(ALTERNATIVE_NAMES, value(Der.OCTET_STRING, names)))));
    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(keys.getPrivate());
    signature.update(content);
    return sequence(
        content,
        sequence(ECDSA_WITH_SHA256),
        value(Der.BIT_STRING, new byte[] {0}, signature.sign()));
  }

  private static byte[] alternativeNames(String host) throws IOException {
    Set<String> hosts = new LinkedHashSet<>(List.of("localhost"));
    if (!InetAddresses.isInetAddress(host)) {
      hosts.add(host);
    }
    try {
      hosts.add(InetAddress.getLocalHost().getHostName());
    } catch (IOException e) {
      EventLog.ignored("This machine's name is not known", e);
    }
    List<byte[]> names = new ArrayList<>();
    hosts.forEach(each -> names.add(value(DNS_NAME, each.getBytes(US_ASCII))));
    NetworkInterface.networkInterfaces()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> !address.isLinkLocalAddress())
        .forEach(address -> names.add(value(IP_ADDRESS, address.getAddress())));
    return sequence(names.toArray(byte[][]::new));
  }

  private static void write(Path file, String label, byte[] content) throws IOException {
    // Only its owner can read a temporary file, from the moment that it exists.
    Path draft = Files.createTempFile(file.getParent(), "tls", ".tmp");
    try {
      String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
      Files.writeString(
          draft,
          "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n",
          StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
