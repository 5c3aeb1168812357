package dev.weir.internal.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Plan;
import dev.weir.PlanProvider;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.testkit.RedisServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The page's reset of a customer whose provider gives a period that the rules do not have. */
class ProvidedRateResetTest {
  private static final String RULES =
      """
      store: {redis: '%s', timeout: 60s, refusal-cache: false}
      limits: {api: {http: /**, key: 'header:Key', rate: 1000/month, plan: provider}}
      """;
  private static final PlanProvider PLANS = (limit, key) -> Plan.of("1000/month", "1/d");
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void theCustomerPassesAgain(boolean inRedis, boolean byHandle) {
    try (Instance server = start(inRedis ? REDIS.url() : "")) {
      assertResetWorks(server, server, "acme" + byHandle, byHandle);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aServerThatHasNeverSeenTheCustomerCanDoIt(boolean byHandle) {
    try (Instance server = start(REDIS.url());
        Instance other = start(REDIS.url())) {
      assertResetWorks(server, other, "globex" + byHandle, byHandle);
    }
  }

  private static void assertResetWorks(
      Instance server, Instance page, String key, boolean byHandle) {
    assertThat(List.of(passes(server, key), passes(server, key))).containsExactly(true, false);
    Inspector inspector = new Inspector(page.runtime);
    String named = byHandle ? inspector.status("api", List.of(key)).handle() : key;

    assertThat(inspector.reset("api", List.of(named), "ann", "").stored()).isTrue();

    assertThat(List.of(passes(server, key), passes(server, key))).containsExactly(true, false);
  }

  private Instance start(String redis) {
    return new Instance(folder, "127.0.0.1", RULES.formatted(redis));
  }

  private static boolean passes(Instance server, String key) {
    PlainRequest request = new PlainRequest("GET /").header("Key", key);
    request.setAttribute("dev.weir.plan-provider", PLANS);
    return server.runtime.guard().acquire(request).refusal() == null;
  }
}
