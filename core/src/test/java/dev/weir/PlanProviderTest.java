package dev.weir;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.Bench.Store;
import dev.weir.internal.rules.ProvidedPlan;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.support.Logged;
import dev.weir.testkit.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A provider as an application passes it, on real threads and in real time. */
class PlanProviderTest {
  private static final Map<String, Object> LIMIT =
      Map.of(
          "http",
          "/**",
          "key",
          "header:Key",
          "rate",
          "3/h",
          "plan",
          "provider",
          "plan-refresh",
          "1s",
          "ban",
          "1d",
          "plans",
          Map.of("pro", "10/h"));

  private final AtomicInteger questions = new AtomicInteger();
  private final CountDownLatch databaseIsBack = new CountDownLatch(1);
  private volatile PlanProvider database = (limit, key) -> Plan.named("pro");
  private Weir weir;
  private RateLimiter api;

  @AfterEach
  void close() {
    databaseIsBack.countDown();
    if (weir != null) {
      weir.close();
    }
  }

  @Test
  void aKeyHasANamedPlanOrItsOwnRatesOrTheBase() {
    Map<String, Plan> plans =
        Map.of(
            "a",
            Plan.named("PRO"),
            "b",
            Plan.of("7/h", "1,000/month"),
            "c",
            Plan.of("unlimited"),
            "d",
            Plan.named("gold"));
    database = (limit, key) -> plans.get(key);
    start(ofMinutes(1));

    assertThat(Stream.of("a", "b", "c", "d", "e").map(key -> api.tryAcquire(key).limit()))
        .containsExactly(10L, 7L, Long.MAX_VALUE, 3L, 3L);
    assertThat(weir.guard().acquire(request("b")).headers())
        .containsEntry("X-RateLimit-Remaining", "5");
    assertThat(weir.guard().acquireAsync(request("c")).toCompletableFuture().join().headers())
        .isEmpty();
    assertThat(weir.guard().acquire(new PlainRequest("GET /")).headers())
        .containsEntry("X-RateLimit-Limit", "3");
    assertThat(questions).as("nobody asks about a request without a key").hasValue(5);
  }

  @Test
  void callersWhoComeTogetherShareOneQuestionAndNoThreadWaitsForIt() {
    database = this::stall;
    start(ofMinutes(1));

    List<CompletableFuture<Decision>> calls =
        Stream.generate(() -> api.tryAcquireAsync("acme")).limit(20).toList();

    assertThat(calls).noneMatch(CompletableFuture::isDone);
    databaseIsBack.countDown();
    assertThat(calls.stream().filter(call -> call.join().allowed())).hasSize(10);
    assertThat(questions).hasValue(1);
  }

  @Test
  void aChangeKeepsTheUsageAndIsSeenAtOnceOrAtTheNextRefresh() {
    start(ofMinutes(1));
    api.tryAcquire("acme", 6);

    database = (limit, key) -> Plan.of("20/h");
    weir.planChanged("api", "acme");
    assertThat(api.usage("acme"))
        .extracting(Usage::used, Usage::limit)
        .containsExactly(tuple(6L, 20L));

    database = (limit, key) -> Plan.of("30/h");
    Await.until("it is refreshed", () -> api.peek("acme").remaining() == 24);
  }

  @Test
  void anAnswerFromBeforeAChangeDoesNotOverwriteTheNewOne() {
    database = this::stall;
    start(ofMinutes(1));
    CompletableFuture<Decision> early = api.tryAcquireAsync("acme");
    Await.until("it is asked", () -> questions.get() == 1);

    database = (limit, key) -> Plan.of("20/h");
    weir.planChanged("api", "acme");
    assertThat(api.peek("acme").limit()).isEqualTo(20);
    databaseIsBack.countDown();

    assertThat(early.join().limit()).isEqualTo(20);
  }

  @Test
  void aSlowOrFailingProviderLeavesTheLastAnswerInForce() {
    start(ofMillis(100));
    Await.until("it answers", () -> api.peek("acme").limit() == 10);

    database =
        (limit, key) -> {
          throw new IOException("the database is down");
        };
    weir.planChanged("api", "acme");
    assertThat(api.tryAcquire("acme").limit()).isEqualTo(10);

    database = this::stall;
    weir.planChanged("api", "acme");
    assertThat(api.tryAcquire("acme").limit()).isEqualTo(10);
  }

  @Test
  void untilItsPlanIsKnownAKeyHasTheBaseRateButNoBanAndNoLongWait() {
    database = this::stall;
    start(ofMillis(50));

    api.tryAcquire("acme", 3);

    assertThat(api.tryAcquire("acme").retryAfter()).isEqualTo(ofSeconds(1));
    assertThat(weir.guard().acquire(request("acme")).refusal().headers())
        .containsEntry("Retry-After", "1");
    assertThatIllegalStateException()
        .isThrownBy(() -> api.usage("acme"))
        .withMessageContaining("has not told");
    databaseIsBack.countDown();
    Await.until("the plan applies", () -> api.tryAcquire("acme").allowed());
  }

  @Test
  void whatTheBaseRateNeverAllowsMayBeRetriedUntilThePlanIsKnown() {
    database = this::stall;
    startWith(Map.of("api", with("rate", "0/h"), "other", with("http", "/other")));

    assertThat(weir.limiter("other").tryAcquire("acme", 5).retryAfter()).isEqualTo(ofSeconds(1));
    assertThat(weir.guard().acquire(request("acme")).refusal().headers())
        .containsEntry("Retry-After", "1");

    database = (limit, key) -> null;
    Await.until("it is final", () -> !api.tryAcquire("nobody").retryable());
  }

  @Test
  void aGuessedPlanDoesNotHideTheWaitOfAnotherLimit() {
    database = this::stall;
    Map<String, Object> other = Map.of("http", "/**", "rate", "1/min", "algorithm", "fixed-window");
    startWith(Map.of("api", with("rate", "1/d"), "other", other));

    weir.guard().acquire(request("acme"));

    assertThat(weir.guard().acquire(request("acme")).refusal().limit()).isEqualTo("other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10/h", "unlimited"})
  void waitersMoveToAPlanThatComesLate(String rate) {
    database =
        (limit, key) -> {
          databaseIsBack.await();
          return Plan.of(rate);
        };
    start(ofMillis(50));
    api.tryAcquire("acme", 3);

    CompletableFuture<Decision> first = api.acquireAsync("acme", 1, ofMinutes(1));
    CompletableFuture<Decision> costly = api.acquireAsync("acme", 5, ofMinutes(1));
    assertThat(api.acquireAsync("acme", 1, ofMillis(100)).join().retryAfter())
        .isEqualTo(ofSeconds(1));
    databaseIsBack.countDown();

    assertThat(first.join().allowed()).isTrue();
    assertThat(costly.join().allowed()).isTrue();
  }

  @Test
  void aResetReachesTheKeysOwnRates() {
    database = (limit, key) -> Plan.of("1/d");
    start(ofMinutes(1));
    api.tryAcquire("acme");

    api.reset("acme");

    assertThat(api.tryAcquire("acme").allowed()).isTrue();
  }

  @Test
  void anUnknownPlanIsLoggedOnce() {
    Site site =
        new Site(
            new Bench(Store.MEMORY),
            "api: {http: /**, rate: 3/h, plan: 'header:Plan', plans: {pro: 10/h}}");

    List<String> log =
        Logged.during(
            () ->
                Stream.of("7/h", "7/h", "prro", "pro")
                    .forEach(plan -> site.begin(new PlainRequest("GET /").header("Plan", plan))));

    assertThat(log).hasSize(2);
    assertThat(log.get(0)).contains("\"api\"", "\"7/h\" is not the name of a plan");
    assertThat(log.get(1)).contains("unknown plan \"prro\"");
  }

  @Test
  void aMistakeIsAnErrorThatNamesIt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Plan.of("20/fortnight"))
        .withMessageContaining("fortnight");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Plan.named("pro").renewingOn(32))
        .withMessageContaining("32");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Plan.named("pro").renewingOn(0))
        .withMessageContaining("but is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().build())
        .withMessageContaining("there is no PlanProvider");
    start(ofMinutes(1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> weir.planChanged("apy", "acme"))
        .withMessageContaining("apy");
  }

  @Test
  void aPlanSurvivesBeingPassedAsText() {
    for (Plan plan :
        List.of(
            Plan.named("pro/annual").renewingOn(19),
            Plan.of("20/s", "1,000 per month").renewingOn(31),
            Plan.named("unlimited").renewingOn(2),
            Plan.named("100/h"),
            Plan.named("pro, renewing on 40"),
            Plan.named("\"pro\""),
            Plan.of("unlimited"))) {
      assertThat(ProvidedPlan.parse(plan.toString())).isEqualTo(plan.terms);
    }
  }

  @Test
  void aPlanThatIsNamedUnlimitedKeepsItsRatesWhenItIsPassedAsText() {
    try (Shop shop =
        new Shop(new Bench(Store.MEMORY), "rate: 3/h, plan: provider, plans: {unlimited: 99/h}")) {
      shop.databaseHasText = true;
      shop.give("acme", Plan.named("unlimited"));

      assertThat(shop.api.tryAcquire("acme").limit()).isEqualTo(99);
    }
  }

  private void start(Duration timeout) {
    start(builder().timeout(timeout));
  }

  private void startWith(Map<String, Object> limits) {
    start(Weir.builder().inMemory().rules("weir", Map.of("limits", limits)).timeout(ofMillis(50)));
  }

  private void start(Weir.Builder builder) {
    weir =
        builder
            .planProvider(
                (limit, key) -> {
                  PlanProvider asked = database;
                  questions.incrementAndGet();
                  return asked.plan(limit, key);
                })
            .build();
    api = weir.limiter("api");
  }

  private Plan stall(String limit, String key) throws InterruptedException {
    databaseIsBack.await();
    return Plan.named("pro");
  }

  private static Weir.Builder builder() {
    return Weir.builder().inMemory().rules("weir", Map.of("limits", Map.of("api", LIMIT)));
  }

  private static Map<String, Object> with(String key, Object value) {
    Map<String, Object> limit = new HashMap<>(LIMIT);
    limit.put(key, value);
    return limit;
  }

  private static PlainRequest request(String key) {
    return new PlainRequest("GET /").header("Key", key);
  }
}
