package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rate of zero refuses everything in the same words, wherever and however it is counted. */
class ZeroRateTest {
  private static final List<String> SETTINGS =
      List.of(
          "rate: 0/s",
          "rate: 0/h, algorithm: fixed-window",
          "rate: 0/h, algorithm: sliding-window",
          "rate: 0/h, algorithm: token-bucket, burst: 5",
          "rate: 0/h, algorithm: leaky-bucket",
          "max: 0, algorithm: concurrency",
          "rate: 0/month, time-zone: Europe/Berlin",
          "rate: [10/s, 0/h], ban: 1h",
          "rate: 0/h, ban: 1h, count: 401",
          "rate: 0/h, instances: 4",
          "rate: 0/h, lease: 10",
          "rate: 0/h, on-outage: allow",
          "rate: 0/h, on-outage: deny");

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private Weir weir;
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"memory", "redis", "outage"})
  void everyRequestIsRefusedAndToldOfNoWait(String store) throws IOException {
    StringBuilder limits = new StringBuilder();
    for (int i = 0; i < SETTINGS.size(); i++) {
      limits.append("  l%1$d: {http: /%1$d, %2$s}\n".formatted(i, SETTINGS.get(i)));
    }
    start(store, limits.toString());

    for (int turn = 0; turn < 2 * SETTINGS.size(); turn++) {
      int i = turn / 2;
      Permit permit = weir.guard().acquire(new PlainRequest("GET /" + i));
      Refusal refusal = permit.refusal();
      assertThat(refusal).as(SETTINGS.get(i)).isNotNull();
      assertThat(refusal.detail()).isEqualTo("Limit 'l" + i + "' admits no such requests.");
      assertThat(refusal.status()).isEqualTo(429);
      assertThat(refusal.headers()).doesNotContainKey("Retry-After");
      assertThat(permit.headers()).containsEntry("X-RateLimit-Limit", "0");
      assertThat(weir.limiter("l" + i).peek("k").retryable()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "redis", "outage"})
  void aPlanOfZeroSpendsNothingAndLeavesTheUsageOfOtherPlans(String store) throws IOException {
    start(
        store,
        """
          all: {http: /**, rate: 3/h, algorithm: fixed-window}
          api: {http: /**, rate: 2/h, algorithm: fixed-window, plan: "query:plan", plans: {off: 0/h}}
          trial: {http: /**, rate: 0/h, shadow: true}
        """);

    assertThat(List.of("/", "/?plan=off", "/?plan=off", "/", "/"))
        .map(target -> weir.guard().acquire(new PlainRequest("GET " + target)).refusal())
        .map(refusal -> refusal == null ? "passes" : refusal.limit())
        .containsExactly("passes", "api", "api", "passes", "api");
  }

  @Test
  void aLimitInCodeStillCannotBeZero() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limit.fixedWindow(0, Duration.ofSeconds(1)));
    assertThatIllegalArgumentException().isThrownBy(() -> Limit.concurrency(0));
  }

  private void start(String store, String limits) throws IOException {
    String rules =
        "store: {redis: '%s', timeout: %s}\nlimits:\n%s"
            .formatted(redis.url(), store.equals("outage") ? "200ms" : "60s", limits);
    Weir.Builder builder = Weir.builder().rules(Files.writeString(folder.resolve("w.yaml"), rules));
    weir = (store.equals("memory") ? builder.inMemory() : builder).build();
    if (store.equals("outage")) {
      redis.process().kill();
    }
  }
}
