package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.adapter.Permit;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Under which plan a request is charged, and how much in the end. */
@ParameterizedClass
@EnumSource(Store.class)
class BilledRequestTest {
  private static final String ESTIMATED = "rate: 1000/h, cost: 'attribute:tokens', estimate: 400";
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  private final Store store;
  private final PlainRequest request = new PlainRequest("POST /").header("Key", "acme");
  @TempDir private Path folder;
  @AutoClose private Weir weir;

  BilledRequestTest(Store store) {
    this.store = store;
  }

  @ParameterizedTest
  @CsvSource({"400, 1", "404, 1", "422, 1", "200, 400", "500, 400"})
  void aRequestWithoutACostKeepsItsEstimateUnlessItWasTurnedDown(int status, long charged)
      throws IOException {
    begin(ESTIMATED).complete(status, null);

    assertThat(used()).isEqualTo(charged);
  }

  @Test
  void aClientThatLeavesKeepsItsEstimateWhateverTheServerRecords() throws IOException {
    begin(ESTIMATED).complete(499, new CancellationException());

    assertThat(used()).isEqualTo(400);
  }

  @ParameterizedTest
  @CsvSource({"200, 0, false", "200, 0, true", "400, 0, false", "400, 70, false", "400, 70, true"})
  void aLateCostIsChargedAsItIsGiven(int status, long cost, boolean asFuture) throws IOException {
    Permit permit = begin(ESTIMATED);

    request.setAttribute("tokens", asFuture ? CompletableFuture.completedFuture(cost) : cost);
    permit.complete(status, null);

    assertThat(used()).isEqualTo(cost);
  }

  @Test
  void aRequestThatWasTurnedDownCostsOneUntilItsFutureCompletes() throws IOException {
    Permit permit = begin(ESTIMATED);
    CompletableFuture<Long> tokens = new CompletableFuture<>();
    request.setAttribute("tokens", tokens);

    permit.complete(400, null);
    assertThat(used()).isOne();

    tokens.complete(30L);
    Await.until("it is settled", () -> used() == 30);
  }

  @Test
  void aPlanNamedUnlimitedThatTheLimitLacksGivesTheBaseRateHoweverTheProviderIsGiven()
      throws IOException {
    PlanProvider provider = (limit, key) -> Plan.named("unlimited");
    BiFunction<String, String, String> asText = (limit, key) -> Plan.named("unlimited").toString();
    Path rules = rules("rate: 3/h, plan: provider");
    weir = Weir.builder().rules(rules).planProvider(provider).build();

    assertThat(weir.guard().acquire(request).headers()).containsEntry("X-RateLimit-Limit", "3");
    for (Object given : List.of(provider, asText)) {
      PlainRequest inContext = new PlainRequest("POST /").header("Key", "acme");
      inContext.setAttribute("dev.weir.plan-provider", given);
      // The filter and the agent start so, since the builder insists on a provider.
      try (WeirRuntime filter =
          new WeirRuntime(Configuration.parse(FileText.read(rules), Map.of()))) {
        assertThat(filter.guard().acquire(inContext).headers())
            .containsEntry("X-RateLimit-Limit", "3");
      }
    }
  }

  private Permit begin(String settings) throws IOException {
    weir = Weir.load(rules(settings));
    return weir.guard().acquire(request);
  }

  private long used() {
    return weir.limiter("api").usage("acme").get(0).used();
  }

  private Path rules(String settings) throws IOException {
    REDIS.call("FLUSHALL");
    return Files.writeString(
        folder.resolve("weir.yaml"),
        """
        store: {redis: '%s', timeout: 60s}
        limits: {api: {http: /**, key: 'header:Key', %s}}
        """
            .formatted(store == Store.REDIS ? REDIS.url() : "", settings));
  }
}
