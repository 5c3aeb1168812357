package dev.weir.internal.runtime.fleet;

import static dev.weir.internal.runtime.fleet.ChangesTest.ANN;
import static dev.weir.internal.runtime.fleet.ChangesTest.inAnHour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.runtime.Member;
import dev.weir.internal.runtime.admin.NeedsConfirmation;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which addresses an operator's look-up or block takes a key to have. */
class ClientAddressesTest {
  @AutoClose
  private final Member server =
      new Member(
          """
      http: {trusted-proxies: ["fd00::1"]}
      limits:
        ip: {http: /ip, rate: 3/h}
        agent: {http: /agent, key: "header:User-Agent", rate: 3/h}
        both: {http: /both, key: ["header:User-Agent", ip], rate: 3/h}
      """);

  @Test
  void aTextThatAClientSendsIsNotItsAddress() {
    server.operator.block("198.51.100.0/24", ANN, inAnHour(), false);

    assertThat(isBlocked("agent", "198.51.100.7 (no key)")).isFalse();
    assertThat(isBlocked("both", "198.51.100.7", "192.0.2.1")).isFalse();
    assertThat(isBlocked("both", "a + 198.51.100.7", "192.0.2.1")).isFalse();
    assertThat(isBlocked("both", "a + b", "198.51.100.7")).isTrue();
    assertThat(isBlocked("both", "198.51.100.7", "")).isTrue();
  }

  @Test
  void anIpv6ClientIsBlockedOnlyAsFarAsTheRangeReaches() {
    server.operator.block("2001:db8::7", ANN, inAnHour(), false);
    server.operator.block("2001:db8::/120", ANN, inAnHour(), false);
    server.operator.block("2001:db8:1::/48", ANN, inAnHour(), false);

    assertThat(server.inspector.status("ip", List.of("2001:db8::7")).changes()).hasSize(2);
    assertThat(isBlocked("ip", "2001:db8::1:7")).isFalse();
    assertThat(isBlocked("ip", "2001:db8::/64")).isFalse();
    assertThat(isBlocked("ip", "2001:db8:1::/64")).isTrue();
  }

  @Test
  void aBlockOfTheKeyOfAnIpv6ProxyAsksFirst() {
    assertThatThrownBy(
            () -> server.operator.block("ip", List.of("fd00::1"), ANN, inAnHour(), false))
        .isInstanceOf(NeedsConfirmation.class)
        .hasMessageContaining("trusted proxies");
  }

  private boolean isBlocked(String limit, String... key) {
    return !server.inspector.status(limit, List.of(key)).changes().isEmpty();
  }
}
