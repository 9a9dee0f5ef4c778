package io.accio.server.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.ongres.scram.common.util.TlsServerEndpoint;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.ServerConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The server's certificate and key, ready for handshakes. */
public final class TlsIdentity {
  private static final Pattern PEM_BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]+)-----END");
  private static final Pattern KEY_LABEL = Pattern.compile("(RSA |EC )?PRIVATE KEY");

  private final SslContext context;
  private final X509Certificate certificate;

  private TlsIdentity(SslContext context, X509Certificate certificate) {
    this.context = context;
    this.certificate = certificate;
  }

  /** Fails now for files that would make every handshake fail. */
  public static TlsIdentity read(ServerConfig.Tls files) {
    List<X509Certificate> chain = certificates(files.certificate());
    PublicKey publicKey = chain.get(0).getPublicKey();
    try {
      PrivateKey key = key(files.key(), publicKey);
      requirePair(key, publicKey);
      return new TlsIdentity(
          SslContextBuilder.forServer(key, chain)
              .sslProvider(SslProvider.JDK)
              .protocols("TLSv1.3", "TLSv1.2")
              // PostgreSQL's clients do not resume sessions.
              .sessionCacheSize(1)
              .build(),
          chain.get(0));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw unusable(files.key(), "it is not the key of " + files.certificate())
          .withHint("The server's own certificate must come first in that file.");
    }
  }

  SslContext context() {
    return context;
  }

  /** What ties a login to this certificate. Some kinds of signature have no such hash. */
  Optional<byte[]> channelBinding() {
    try {
      return Optional.of(TlsServerEndpoint.getChannelBindingHash(certificate));
    } catch (GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  private static List<X509Certificate> certificates(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (MatchResult block : blocks(file)) {
        if (block.group(1).equals("CERTIFICATE")) {
          chain.add(
              (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
        }
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw unusable(file, "a certificate in it is damaged");
    }
    if (chain.isEmpty()) {
      throw unusable(file, "it holds no certificate in PEM form");
    }
    return chain;
  }

  private static PrivateKey key(Path file, PublicKey publicKey) throws GeneralSecurityException {
    MatchResult block =
        blocks(file).stream()
            .filter(each -> KEY_LABEL.matcher(each.group(1)).matches())
            .findFirst()
            .orElseThrow(
                () ->
                    unusable(file, "it holds no unencrypted private key in PEM form")
                        .withHint("openssl pkey -in OLD -out NEW takes a passphrase off."));
    // Java reads only PKCS #8, which is an older form together with the name of its algorithm.
    byte[] pkcs8 =
        block.group(1).equals("PRIVATE KEY")
            ? der(block)
            : Der.sequence(
                Der.value(Der.INTEGER, new byte[] {0}),
                Der.firstOf(publicKey.getEncoded()),
                Der.value(Der.OCTET_STRING, der(block)));
    return KeyFactory.getInstance(publicKey.getAlgorithm())
        .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
  }

  private static void requirePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("The keys are no pair.");
    }
  }

  private static List<MatchResult> blocks(Path file) {
    try {
      return PEM_BLOCK.matcher(Files.readString(file, ISO_8859_1)).results().toList();
    } catch (IOException e) {
      throw unusable(file, Files.exists(file) ? "it cannot be read" : "there is no such file");
    }
  }

  private static byte[] der(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private static AccioException unusable(Path file, String why) {
    return new AccioException(
        ErrorCode.CONFIGURATION, "Cannot use " + file + " for TLS: " + why + ".");
  }
}
