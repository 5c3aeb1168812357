package dev.weir.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A CA and a server certificate for 127.0.0.1, made afresh so that they never expire. */
public final class PrivateCa {
  /** The password of {@link #keyStore}. */
  public static final String PASSWORD = "store-secret";

  private final Path directory;

  /** Writes its files into a directory. */
  public PrivateCa(Path directory) throws IOException, GeneralSecurityException {
    this.directory = directory;
    generate("-alias ca -dname CN=ca -ext bc:c");
    generate("-alias server -dname CN=server -ext san=ip:127.0.0.1 -signer ca");
    KeyStore store = KeyStore.getInstance(keyStore().toFile(), PASSWORD.toCharArray());
    write("ca.pem", "CERTIFICATE", store.getCertificate("ca").getEncoded());
    write("server.pem", "CERTIFICATE", store.getCertificate("server").getEncoded());
    write("key.pem", "PRIVATE KEY", store.getKey("server", PASSWORD.toCharArray()).getEncoded());
  }

  /** The CA's certificate, as PEM. */
  public Path certificate() {
    return directory.resolve("ca.pem");
  }

  /** Both certificates, as PKCS 12. */
  public Path keyStore() {
    return directory.resolve("store.p12");
  }

  /** Starts a Redis that speaks TLS on a port, beside its plain one. */
  public RedisServer startRedis(int tlsPort, String... more) {
    List<String> options = new ArrayList<>(List.of(more));
    options.addAll(List.of("--tls-port", String.valueOf(tlsPort), "--tls-auth-clients", "no"));
    options.addAll(List.of("--tls-cert-file", directory.resolve("server.pem").toString()));
    options.addAll(List.of("--tls-key-file", directory.resolve("key.pem").toString()));
    return RedisServer.start(options.toArray(String[]::new));
  }

  private void generate(String options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC"));
    command.addAll(List.of("-keystore", keyStore().toString(), "-storepass", PASSWORD));
    command.addAll(List.of(options.split(" ")));
    try (Child keytool = Child.start(command, Map.of())) {
      if (keytool.exitCode() != 0) {
        throw new AssertionError(keytool.out() + keytool.err());
      }
    }
  }

  private void write(String file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    Files.write(
        directory.resolve(file),
        List.of("-----BEGIN " + label + "-----", text, "-----END " + label + "-----"));
  }
}
