package dev.weir.internal.runtime.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.config.AdminSettings;
import dev.weir.internal.support.Digests;
import io.netty.handler.codec.http.HttpHeaders;
import java.security.MessageDigest;
import java.util.regex.Pattern;

/** Who may use the admin port. */
record Access(AdminSettings settings) {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)])(:\\d+)?");

  /** Which token a request has. */
  enum Token {
    NONE,
    WRONG,
    READ,
    FULL
  }

  /** Whether a browser sent the request for a page of another origin. */
  boolean isCrossSite(HttpHeaders headers) {
    String site = headers.get("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = headers.get("Origin");
    return origin != null && !origin.endsWith("://" + headers.get("Host", ""));
  }

  /**
   * Without a token, only by a loopback name on a loopback address: a site that has pointed its own
   * name at 127.0.0.1 is the same origin as far as the browser knows.
   */
  boolean mayRead(HttpHeaders headers) {
    Token token = token(headers);
    return token == Token.FULL
        || token == Token.READ
        || (settings.isLoopback() && LOOPBACK_HOST.matcher(headers.get("Host", "")).matches());
  }

  Token token(HttpHeaders headers) {
    String given = headers.get("Authorization", "").replaceFirst("(?i)^Bearer( +|$)", "");
    if (given.isEmpty()) {
      return Token.NONE;
    }
    if (isSame(given, settings.token())) {
      return Token.FULL;
    }
    return isSame(given, settings.readToken()) ? Token.READ : Token.WRONG;
  }

  /** The time that this takes tells nothing of the token, not even its length. */
  private static boolean isSame(String given, String token) {
    return MessageDigest.isEqual(
        Digests.sha256(given.getBytes(UTF_8)), Digests.sha256(token.getBytes(UTF_8)));
  }
}
