package dev.weir.internal.rules.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Call;
import dev.weir.internal.support.Logged;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the tests on real servers cannot bring about. The server here has Undertow's shape. */
class ArrivalsTest {
  private static final String FORGED = "192.0.2.1";
  private static final Map<String, List<String>> HOPS =
      Map.of("X-Forwarded-For", List.of(FORGED + ", 203.0.113.7"));

  private final ClientIpResolver proxies =
      new ClientIpResolver(List.of(), ClientIpResolver.DEFAULT_HEADER, 64);

  @Test
  void aProxyOnAUnixSocketIsTrustedOnlyIfTheServerTrustsIt() {
    Exchange exchange = new Exchange(UnixDomainSocketAddress.of("site.sock"));

    assertThat(proxies.client(new Shown(FORGED, HOPS, exchange))).isEqualTo("203.0.113.7");
    assertThat(proxies.client(new Shown("", HOPS, exchange))).isEmpty();
  }

  @Test
  void anAddressThatTheServerShowsIsNeitherAKeyNorMatchedAgainstRanges() {
    Call call = new Shown(FORGED, HOPS, new Exchange(new InetSocketAddress("127.0.0.1", 1)));

    assertThat(proxies.client(call)).isEqualTo("127.0.0.1");
    assertThat(proxies.address(call)).isEqualTo(IpAddress.parse("127.0.0.1"));
  }

  @Test
  void forwardedRequestsShareOneBudgetIfTheServerCannotBeRead() {
    Call forwarded = new Shown(FORGED, HOPS, new OtherVersion());

    assertThat(Logged.during(() -> assertThat(proxies.client(forwarded)).isEqualTo("unknown")))
        .anyMatch(line -> line.contains("WARN") && line.contains("OtherVersion#getConnection"));
    assertThat(proxies.address(forwarded)).isNull();
    assertThat(proxies.client(new Shown("203.0.113.9", Map.of(), new OtherVersion())))
        .isEqualTo("203.0.113.9");
  }

  private record Shown(String peer, Map<String, List<String>> sent, Object containerRequest)
      implements Call {
    @Override
    public List<String> headers(String name) {
      return sent.getOrDefault(name, List.of());
    }
  }

  static class OtherVersion {
    public SocketAddress getSourceAddress() {
      return InetSocketAddress.createUnresolved(FORGED, 0);
    }
  }

  /** It is its own connection and its own headers. */
  static final class Exchange extends OtherVersion {
    private final SocketAddress peer;

    Exchange(SocketAddress peer) {
      this.peer = peer;
    }

    public Exchange getConnection() {
      return this;
    }

    public SocketAddress getPeerAddress() {
      return peer;
    }

    public Exchange getRequestHeaders() {
      return this;
    }

    public List<String> get(String name) {
      return HOPS.get(name);
    }
  }
}
