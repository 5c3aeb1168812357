package dev.weir.internal.store.connection;

import dev.weir.internal.support.Causes;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Puts a failure into words that an operator can act on, and that hold no password. */
public final class RedisErrorMessages {

  private RedisErrorMessages() {}

  /** Names the root of a failure in Redisson, without the arguments that it appends. */
  public static String of(Throwable failure) {
    List<Throwable> causes = Causes.of(failure);
    Throwable root = causes.get(causes.size() - 1);
    boolean certificate = causes.stream().anyMatch(CertificateException.class::isInstance);
    boolean tls = causes.stream().anyMatch(SSLException.class::isInstance);
    String whole = root.getMessage() == null ? root.toString() : root.getMessage();
    String message =
        whole.split("(?i)[.,]? *(channel|command|params|node source):| Try to ", 2)[0].replaceAll(
            "://[^/\\s]*@", "://");
    if (certificate && message.matches("No (subject alternative|name matching).*")) {
      return "its certificate is for another host (" + message + ")";
    }
    if (certificate) {
      return "its certificate is not trusted (" + message + "); see store.tls-ca";
    }
    if (root instanceof TimeoutException && root.getMessage() == null) {
      return "it did not answer in time; if it expects TLS, use rediss://";
    }
    return tls ? "the TLS handshake failed (" + message + ")" : of(message);
  }

  /** Adds its meaning to an error that Redis gave. */
  public static String of(String error) {
    if (error.matches("(?s).*(WRONGPASS|invalid password|without any password).*")) {
      return "the user or the password is wrong (" + error + ")";
    }
    if (error.contains("NOAUTH")) {
      return "it needs a password (" + error + ")";
    }
    if (error.matches("(?s).*(NOPERM|ACL failure|user executing the script).*")) {
      return "the user lacks an ACL right (" + error + ")";
    }
    return error;
  }
}
