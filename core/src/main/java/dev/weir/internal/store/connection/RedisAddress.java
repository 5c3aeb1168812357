package dev.weir.internal.store.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.support.Counts;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Redis URL: {@code redis[s]://[[user]:password@]host[:port][/database]}. Neither its string form
 * nor any error shows the password.
 *
 * @param user empty for none, as is the password
 */
public record RedisAddress(
    boolean tls, String user, String password, String host, int port, int database) {
  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>[a-zA-Z][\\w+-]*)://)?(?:(?<credentials>.*)@)?"
              + "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?/?(?<db>(?<=/)\\d+)?");

  /** Reads a URL. The scheme, the port and the database may be left out. */
  public static RedisAddress parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the Redis address is not of the form redis://[[user]:password@]host[:port][/database]");
    }
    String credentials = parts.group("credentials") == null ? "" : parts.group("credentials");
    int colon = credentials.indexOf(':');
    return new RedisAddress(
        parts.group("scheme") != null && isTls(parts.group("scheme")),
        decode(credentials.substring(0, Math.max(0, colon))),
        decode(credentials.substring(colon + 1)),
        parts.group("host"),
        parts.group("port") == null ? 6379 : Counts.between(1, 65_535, parts.group("port")),
        parts.group("db") == null ? 0 : Counts.between(0, Integer.MAX_VALUE, parts.group("db")));
  }

  /** Reads one URL, or several with commas between them, as a variable may hold. */
  public static List<RedisAddress> parseAll(String urls) {
    return Stream.of(urls.split("(?i),\\s*(?=(redis|valkey)s?://)", -1))
        .map(RedisAddress::parse)
        .toList();
  }

  /** The scheme, host and port alone. */
  String endpoint() {
    return (tls ? "rediss://" : "redis://") + host + ":" + port;
  }

  @Override
  public String toString() {
    return database == 0 ? endpoint() : endpoint() + "/" + database;
  }

  private static boolean isTls(String scheme) {
    return switch (scheme.toLowerCase(Locale.ROOT)) {
      case "redis", "valkey" -> false;
      case "rediss", "valkeys" -> true;
      default ->
          throw new IllegalArgumentException(
              "a Redis address starts with redis:// or rediss://, not " + scheme + "://");
    };
  }

  /** Undoes percent-encoding. A plus, and a percent sign that starts no escape, are themselves. */
  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
