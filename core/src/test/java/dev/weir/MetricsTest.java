package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.runtime.MetricsAccess;
import dev.weir.internal.support.Logged;
import dev.weir.micrometer.WeirMetrics;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same figures through /metrics, Micrometer and a listener. */
class MetricsTest {
  private static final String LIMITS =
      """
      api: {rate: [2/d, 100/h], algorithm: sliding-window}
      trial: {rate: 1/d, algorithm: sliding-window, shadow: true}
      idle: {rate: 1/d}
      """;
  private static final Limit ONE = Limit.slidingWindow(1, Duration.ofDays(1));

  @TempDir Path directory;
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Heard heard = new Heard();

  private static final class Heard implements WeirListener {
    final Queue<String> decisions = new ConcurrentLinkedQueue<>();
    final Queue<String> others = new ConcurrentLinkedQueue<>();

    @Override
    public void onDecision(String limit, Outcome outcome, boolean degraded) {
      decisions.add(limit + " " + outcome + (degraded ? " degraded" : ""));
    }

    @Override
    public void onRedisCall(Duration latency) {
      others.add("call");
    }

    @Override
    public void onReload(boolean applied) {
      others.add("reload " + applied);
    }

    @Override
    public void onStatus(boolean breakerOpen, long trackedKeys) {
      others.add("open " + breakerOpen);
      others.add("keys " + trackedKeys);
    }

    void await(String event) {
      Await.until(event, () -> others.contains(event));
    }
  }

  private Operated start(Weir.Builder builder) throws IOException {
    Operated site = new Operated(directory, builder.listener(heard), "", LIMITS);
    new WeirMetrics(site.weir).bindTo(registry);
    return site;
  }

  private double counter(String name, String... tags) {
    return registry.get(name).tags(tags).functionCounter().count();
  }

  @Test
  void eachDecisionCountsOnceUnderItsLimitAndNeverUnderItsKey() throws IOException {
    try (Operated site = start(Weir.builder())) {
      site.acquire("api", "alice", 2);
      site.weir.limiter("api").tryAcquireAsync("alice").toCompletableFuture().join();
      site.acquire("trial", "alice", 3);
      site.weir.limiter("api").peek("alice");

      assertThat(site.scrape())
          .containsEntry("counter weir_decisions_total ['api', 'allowed']", 2.0)
          .containsEntry("counter weir_decisions_total ['api', 'refused']", 1.0)
          .containsEntry("counter weir_decisions_total ['trial', 'allowed']", 1.0)
          .containsEntry("counter weir_decisions_total ['trial', 'refused']", 0.0)
          .containsEntry("counter weir_decisions_total ['trial', 'shadow-refused']", 2.0)
          .containsEntry("counter weir_decisions_total ['idle', 'allowed']", 0.0)
          .containsEntry("counter weir_degraded_decisions_total ['api']", 0.0);
      assertThat(site.get("/metrics")).doesNotContain("alice", "weir_redis");
      assertThat(counter("weir.decisions", "limit", "api", "outcome", "refused")).isOne();
      assertThat(counter("weir.decisions", "limit", "trial", "outcome", "shadow-refused"))
          .isEqualTo(2);
      assertThat(heard.decisions)
          .containsExactly(
              "api ALLOWED",
              "api ALLOWED",
              "api REFUSED",
              "trial ALLOWED",
              "trial SHADOW_REFUSED",
              "trial SHADOW_REFUSED");
    }
  }

  @Test
  void anOddNameThatAppearsLateArrivesWhole() throws IOException {
    String name = "a\"b\\c\n{é},=";
    try (Operated site = start(Weir.builder())) {
      assertThat(site.weir.limiter(name, ONE).tryAcquire("k").allowed()).isTrue();

      assertThat(site.scrape())
          .containsEntry("counter weir_decisions_total ['a\"b\\\\c\\n{\\xe9},=', 'allowed']", 1.0);
      assertThat(counter("weir.decisions", "limit", name, "outcome", "allowed")).isOne();
    }
  }

  @Test
  void trackedKeysAndReloadsAreCounted() throws IOException {
    try (Operated site = start(Weir.builder())) {
      List.of("a", "b", "c").forEach(key -> site.acquire("trial", key, 1));
      heard.await("keys 3");
      site.write("api: {rate: nonsense}");
      heard.await("reload false");
      assertThat(counter("weir.reloads", "result", "applied")).isZero();
      site.write(LIMITS + "more: {rate: 1/s}");
      heard.await("reload true");

      assertThat(site.scrape())
          .containsEntry("gauge weir_tracked_keys []", 3.0)
          .containsEntry("counter weir_reloads_total ['applied']", 1.0)
          .containsEntry("counter weir_reloads_total ['rejected']", 1.0);
      assertThat(registry.get("weir.tracked.keys").gauge().value()).isEqualTo(3);
      assertThat(counter("weir.reloads", "result", "rejected")).isOne();
    }
  }

  @Test
  void theGaugesOfTheRulesFollowTheFile() throws IOException {
    try (Operated site = start(Weir.builder())) {
      double first = digestOf(LIMITS);
      assertGauge(site, "weir.rules.valid", 1);
      assertGauge(site, "weir.rules.digest", first);

      site.write("api: {rate: nonsense}");
      heard.await("reload false");
      assertGauge(site, "weir.rules.valid", 0);
      assertGauge(site, "weir.rules.digest", first);
      assertGauge(site, "weir.rules.awaiting.restart", 0);

      String mended = LIMITS + "jobs: {algorithm: concurrency, max: 2, methods: [a.B#c]}";
      site.write(mended);
      heard.await("reload true");
      assertGauge(site, "weir.rules.valid", 1);
      assertGauge(site, "weir.rules.digest", digestOf(mended));
      assertGauge(site, "weir.rules.awaiting.restart", 1);
      assertThat(digestOf(mended)).isNotEqualTo(first);
      assertThat(site.scrape()).containsEntry("gauge weir_calls_in_flight ['jobs']", 0.0);
    }
  }

  @Test
  void aCallIsInFlightFromItsSlotUntilItsFirstRelease() throws IOException {
    try (Operated site = start(Weir.builder())) {
      RateLimiter jobs = site.weir.limiter("jobs", Limit.concurrency(3));
      Decision first = jobs.tryAcquire("ann", 3);
      Decision second = jobs.tryAcquire("bob");
      assertThat(jobs.tryAcquire("ann").allowed()).isFalse();
      jobs.peek("bob");
      site.acquire("api", "ann", 1);
      assertThat(site.scrape())
          .containsEntry("gauge weir_calls_in_flight ['jobs']", 2.0)
          .doesNotContainKey("gauge weir_calls_in_flight ['api']");

      first.release();
      first.release();
      assertThat(registry.get("weir.calls.in.flight").tag("limit", "jobs").gauge().value()).isOne();
      second.release();
      assertThat(site.scrape()).containsEntry("gauge weir_calls_in_flight ['jobs']", 0.0);
    }
  }

  private void assertGauge(Operated site, String name, double value) throws IOException {
    assertThat(site.scrape()).containsEntry("gauge " + name.replace('.', '_') + " []", value);
    assertThat(registry.get(name).gauge().value()).isEqualTo(value);
  }

  private static double digestOf(String limits) {
    FileText text = new FileText("weir.yaml", "limits:\n" + limits.indent(2));
    return (double) Long.parseLong(Configuration.parse(text, Map.of()).digest(), 16);
  }

  @Test
  void limitThatCannotApplyIsLoggedOnceAndCountedUntilItApplies() throws IOException {
    try (Operated site = start(Weir.builder())) {
      UnappliedLimits unapplied = MetricsAccess.of(site.weir).unapplied();
      Runnable report = () -> unapplied.report("Shop#buy()", "it is native");

      assertThat(Logged.during(report))
          .containsExactly("WARN Weir does not enforce Shop#buy(): it is native");
      assertThat(Logged.during(report)).isEmpty();
      assertThat(site.scrape()).containsEntry("gauge weir_unapplied_limits []", 1.0);
      assertThat(registry.get("weir.unapplied.limits").gauge().value()).isOne();

      unapplied.clear("Shop#buy()");
      assertThat(site.scrape()).containsEntry("gauge weir_unapplied_limits []", 0.0);
      assertThat(registry.get("weir.unapplied.limits").gauge().value()).isZero();
    }
  }

  @Test
  void limitsThatCannotApplyShareOneEntryBeyondFiveHundred() {
    UnappliedLimits unapplied = new UnappliedLimits();

    List<String> log =
        Logged.during(
            () -> IntStream.range(0, 2_000).forEach(i -> unapplied.report("Proxy" + i, "why")));

    assertThat(log).hasSize(501);
    assertThat(unapplied.all()).hasSize(501).containsEntry("further limits", "only 500 are listed");
  }

  @Test
  void redisIsTimedAndItsLossShows() throws IOException {
    try (RedisServer redis = RedisServer.start();
        Operated site = start(Weir.builder().redis(redis.url()).timeout(Duration.ofSeconds(5)))) {
      site.acquire("api", "alice", 2);
      heard.await("call");

      Map<String, Double> well = site.scrape();
      assertThat(well)
          .containsEntry("gauge weir_redis_breaker_open []", 0.0)
          .containsEntry("counter weir_degraded_decisions_total ['api']", 0.0);
      assertThat(well.get("summary weir_redis_latency_seconds_count []")).isGreaterThanOrEqualTo(2);
      assertThat(well.get("summary weir_redis_latency_seconds ['0.999']")).isBetween(1e-6, 10.0);
      assertThat(registry.get("weir.redis.latency").functionTimer().count())
          .isGreaterThanOrEqualTo(2);

      redis.process().kill();
      Await.until(
          "the breaker opens",
          () -> {
            site.acquire("idle", "bob", 1);
            return heard.others.contains("open true");
          });
      site.acquire("api", "carol", 1);

      assertThat(site.scrape())
          .containsEntry("gauge weir_redis_breaker_open []", 1.0)
          .containsEntry("counter weir_degraded_decisions_total ['api']", 1.0);
      assertThat(registry.get("weir.redis.breaker.open").gauge().value()).isOne();
      assertThat(counter("weir.degraded.decisions", "limit", "api")).isOne();
      assertThat(heard.decisions).endsWith("api ALLOWED degraded");
    }
  }

  @Test
  void aListenerThatThrowsHarmsNeitherTheDecisionNorTheNextListener() {
    WeirListener broken =
        new WeirListener() {
          @Override
          public void onDecision(String limit, Outcome outcome, boolean degraded) {
            if (outcome == Outcome.ALLOWED) {
              throw new IllegalStateException("broken");
            }
            throw new NoClassDefFoundError("missing");
          }
        };
    try (Weir weir = Weir.builder().listener(broken).listener(heard).build()) {
      RateLimiter limiter = weir.limiter("api", ONE);

      List<String> log =
          Logged.during(
              () -> {
                assertThat(limiter.tryAcquire("k").allowed()).isTrue();
                assertThat(limiter.tryAcquire("k").allowed()).isFalse();
              });

      assertThat(heard.decisions).containsExactly("api ALLOWED", "api REFUSED");
      assertThat(log).singleElement().asString().startsWith("WARN A listener");
    }
  }

  @Test
  void aRegistryThatRejectsAMeterDoesNotHarmTheDecision() {
    try (Weir weir = Weir.inMemory()) {
      new WeirMetrics(weir).bindTo(registry);
      registry.counter("weir.decisions", "limit", "late", "outcome", "allowed").increment();

      assertThat(weir.limiter("late", ONE).tryAcquire("k").allowed()).isTrue();
    }
  }
}
