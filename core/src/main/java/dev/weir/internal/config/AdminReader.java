package dev.weir.internal.config;

import dev.weir.internal.config.yaml.ConfigErrors;
import dev.weir.internal.config.yaml.ConfigNode;
import dev.weir.internal.config.yaml.ConfigSection;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.Quoting;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** Reads the {@code admin} section. */
final class AdminReader {
  static final List<String> KEYS = List.of("listen", "token", "read-token");

  private static final int MIN_TOKEN = 12;

  private AdminReader() {}

  static Optional<AdminSettings> read(ConfigNode value, ConfigErrors mistakes) {
    ConfigSection admin = new ConfigSection(value, KEYS, mistakes);
    String token = admin.parse("token", AdminReader::token).orElse("");
    String readToken = admin.parse("read-token", AdminReader::token).orElse("");
    admin.require(
        readToken.isEmpty() || !readToken.equals(token),
        "read-token",
        "read-token is the same as token, so it could make changes; choose another");
    Optional<AdminSettings> settings =
        admin.parse("listen", text -> new AdminSettings(address(text), token, readToken));
    admin.require(
        settings.stream().allMatch(each -> each.isLoopback() || each.hasAnyToken()),
        "listen",
        "an address that other machines can reach needs admin.token or admin.read-token");
    return settings;
  }

  /** A port alone is on loopback. */
  private static InetSocketAddress address(String written) {
    String text = written.strip();
    int colon = text.lastIndexOf(':');
    String host = colon < 0 ? "localhost" : text.substring(0, colon);
    InetAddress address =
        NetUtil.createInetAddressFromIpAddressString(
            host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host);
    if (address == null || !text.substring(colon + 1).matches("\\d+")) {
      throw new IllegalArgumentException(
          Quoting.quote(written) + " is not an address and a port, as 127.0.0.1:9464 is");
    }
    return new InetSocketAddress(address, Counts.between(0, 65_535, text.substring(colon + 1)));
  }

  private static String token(String text) {
    if (text.length() < MIN_TOKEN || !text.matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "the token must be 12 or more ASCII characters, without spaces");
    }
    return text;
  }
}
