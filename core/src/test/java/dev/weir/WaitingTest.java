package dev.weir;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Bench.Store;
import dev.weir.WeirListener.Outcome;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Callers that wait for permits, in real time. A wait that must not happen is an hour long. */
@ParameterizedClass
@EnumSource(Store.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WaitingTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  private static final Duration HOUR = ofHours(1);
  private static final Duration LONG = ofDays(100);
  private static final List<Outcome> HEARD = new CopyOnWriteArrayList<>();
  private static final Map<String, Object> LIMITS =
      Map.of(
          "banning", Map.of("algorithm", "sliding-window", "rate", "1/200ms", "ban", "1h"),
          "hourly", Map.of("algorithm", "sliding-window", "rate", "1/h", "ban", "1d"),
          "jobs", Map.of("algorithm", "sliding-window", "rate", "1/h", "count", "exception"),
          "trial", Map.of("rate", "1/h", "shadow", "true"),
          "prepaid", Map.of("stock", "credits"));

  private static Weir weir;

  @Parameter Store store;

  private final String key = UUID.randomUUID().toString();

  @BeforeParameterizedClassInvocation
  static void start(Store store) {
    weir = open(store);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    weir.close();
  }

  @Test
  void everyTimedAlgorithmLetsItsWaitersPassNoFasterThanItsRate() {
    Duration period = ofMillis(100);
    List<List<Limit>> limits = new ArrayList<>();
    Stream.of(Counting.values()).forEach(each -> limits.add(List.of(each.limit(2, period))));
    limits.add(List.of(Limit.leakyBucket(2, period, 1, ZERO)));
    limits.add(List.of(Limit.leakyBucket(2, period, 1, HOUR)));
    limits.add(List.of(Limit.fixedWindow(2, period).lease(10)));
    limits.add(List.of(Limit.calendarDay(99, ZoneId.of("UTC")), Limit.slidingWindow(2, period)));

    for (List<Limit> rates : limits) {
      RateLimiter limiter = limiter(rates.toArray(Limit[]::new));
      long start = System.nanoTime();
      assertThat(waiters(limiter, 6)).allMatch(each -> each.join().allowed());
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as("%s", rates)
          .isGreaterThan(ofMillis(190));
    }
  }

  @Test
  void waitersOfSeveralLimiterObjectsPassInTheOrderOfTheirCalls() {
    Limit limit = Limit.fixedWindow(20, HOUR);
    weir.limiter("shared", limit).tryAcquire(key, 19);
    List<CompletableFuture<Decision>> waiters =
        Stream.of(5, 1, 3, 1)
            .map(cost -> weir.limiter("shared", limit).acquireAsync(key, cost, LONG))
            .toList();
    awaitSleep(weir.limiter("shared", limit));
    assertThat(waiters).as("though one permit is free").noneMatch(CompletableFuture::isDone);

    weir.limiter("shared", limit).reset(key);

    assertThat(waiters).map(each -> each.join().remaining()).containsExactly(15L, 14L, 11L, 10L);
  }

  @Test
  void aWaitThatWouldBeTooLongIsRefusedAtOnceWithTheRetryTimeOfTheStore() throws Exception {
    RateLimiter limiter = spent(Limit.slidingWindow(1, HOUR));

    assertRefusedFor(limiter.acquire(key, 1, ofMinutes(30)), HOUR);
  }

  @Test
  void thoseAheadCountTowardTheWait() throws Exception {
    List<Limit> limits =
        List.of(
            Limit.fixedWindow(1, HOUR),
            Limit.slidingWindow(1, HOUR),
            Limit.tokenBucket(1, HOUR, 1),
            Limit.leakyBucket(1, HOUR, 1, ZERO));
    for (Limit limit : limits) {
      RateLimiter limiter = spent(limit);
      List<CompletableFuture<Decision>> ahead = waiters(limiter, 2);
      CompletableFuture<Decision> patient = limiter.acquireAsync(key, 1, ofMinutes(181));

      assertRefusedFor(limiter.acquire(key, 1, ofMinutes(210)), ofHours(4));
      assertThat(patient).as("%s", limit).isNotDone();
      patient.cancel(false);
      assertRefusedFor(limiter.acquire(key, 1, ofMinutes(150)), ofHours(3));
      assertThat(ahead).noneMatch(CompletableFuture::isDone);
    }
  }

  @Test
  void aCalendarQuotaGivesTheWaitUntilItsMonthEnds() throws Exception {
    RateLimiter limiter = spent(Limit.calendarMonth(1, ZoneId.of("UTC")));

    Duration untilMonthEnds = limiter.peek(key).retryAfter();

    assertRefusedFor(limiter.acquire(key, 1, ZERO), untilMonthEnds.plusSeconds(1));
  }

  @Test
  void aCostAboveTheLimitIsRefusedAtOnceAlsoBehindOthers() throws Exception {
    for (Limit limit : List.of(Limit.fixedWindow(1, HOUR), Limit.concurrency(1))) {
      RateLimiter limiter = limiter(limit);
      Decision holder = limiter.tryAcquire(key);
      assertThat(limiter.acquire(key, 2, LONG).retryable()).isFalse();
      waiters(limiter, 1);
      assertThat(limiter.acquire(key, 2, LONG).retryable()).isFalse();
      holder.release();
    }
  }

  @Test
  void callersThatCannotWaitAreNotRefusedJustForArrivingTogether() {
    RateLimiter limiter = limiter(Limit.fixedWindow(3, HOUR));

    List<CompletableFuture<Decision>> callers =
        Stream.generate(() -> limiter.acquireAsync(key, 1, ZERO)).limit(4).toList();

    assertThat(callers).map(each -> each.join().allowed()).containsExactly(true, true, true, false);
  }

  @Test
  void aStockIsSpentButNotWaitedFor() throws Exception {
    weir.stock("credits").initialize(key, 1);

    assertThat(weir.limiter("prepaid").acquire(key, 1, LONG).allowed()).isTrue();
    assertThat(weir.limiter("prepaid").acquire(key, 1, LONG).retryable()).isFalse();
  }

  @Test
  void aShadowLimitMakesNobodyWait() {
    assertThat(waiters(weir.limiter("trial"), 3)).allMatch(each -> each.join().allowed());
  }

  @Test
  void aSlotPassesFromOneWaiterToTheNext() throws Exception {
    RateLimiter limiter = limiter(Limit.concurrency(1));
    Decision holder = limiter.acquire(key, 1, ZERO);
    List<CompletableFuture<Decision>> waiters = waiters(limiter, 2);

    holder.release();
    Decision next = waiters.get(0).join();
    assertThat(limiter.acquire(key, 1, ofMillis(60)).allowed()).isFalse();
    assertThat(waiters.get(1)).isNotDone();
    next.release();

    assertThat(waiters.get(1).join().allowed()).isTrue();
  }

  @Test
  void waitersForASlotAreRefusedOnlyWhenTheirTimeIsOver() {
    RateLimiter limiter = limiter(Limit.concurrency(1));
    Decision holder = limiter.tryAcquire(key);

    long start = System.nanoTime();
    CompletableFuture<Decision> head = limiter.acquireAsync(key, 1, ofMillis(200));
    CompletableFuture<Decision> behind = limiter.acquireAsync(key, 1, ofMillis(100));

    assertThat(behind.join().allowed()).isFalse();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(ofMillis(100));
    assertThat(head.join().retryAfter()).isPositive();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(ofMillis(200));
    holder.release();
  }

  @Test
  void anOutcomeThatIsNotCountedRefundsAWaiterAndWakesTheNext() throws Exception {
    RateLimiter jobs = weir.limiter("jobs");
    Decision first = jobs.acquire(key, 1, LONG);
    CompletableFuture<Decision> second = jobs.acquireAsync(key, 1, LONG);
    awaitSleep(jobs);

    first.complete(0, null);

    assertThat(second.join().allowed()).isTrue();
  }

  @Test
  void anInterruptEndsTheWaitAndLeavesNoPlaceInALeakyBucket() throws Exception {
    RateLimiter limiter = spent(Limit.leakyBucket(1, HOUR, 10, HOUR));
    FutureTask<Decision> call = new FutureTask<>(() -> limiter.acquire(key, 1, LONG));
    Thread caller = new Thread(call);
    caller.start();
    Await.until("it waits", () -> caller.getState() == Thread.State.WAITING);
    awaitSleep(limiter);

    caller.interrupt();

    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(limiter.peek(key).resetAfter()).isLessThanOrEqualTo(HOUR);
  }

  @Test
  void aThreadThatIsAlreadyInterruptedIsChargedNothing() {
    RateLimiter limiter = limiter(Limit.fixedWindow(1, HOUR));

    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> limiter.acquire(key, 1, LONG))
        .isInstanceOf(InterruptedException.class);
    assertThat(limiter.peek(key).remaining()).isOne();
  }

  @Test
  void whenTheHeadIsCancelledACheaperWaiterPassesAtOnce() {
    RateLimiter limiter = spent(Limit.fixedWindow(2, HOUR));
    CompletableFuture<Decision> head = limiter.acquireAsync(key, 2, LONG);
    CompletableFuture<Decision> cheaper = limiter.acquireAsync(key, 1, LONG);
    awaitSleep(limiter);

    head.cancel(false);

    assertThat(cheaper.join().allowed()).isTrue();
  }

  @Test
  void waitingStartsNoBanAndOnlyFinalOutcomesAreCounted() {
    HEARD.clear();

    assertThat(waiters(weir.limiter("banning"), 3)).allMatch(each -> each.join().allowed());

    assertThat(HEARD).containsExactly(Outcome.ALLOWED, Outcome.ALLOWED, Outcome.ALLOWED);
    assertThat(weir.limiter("banning").peek(key).retryAfter()).isLessThan(ofSeconds(1));
  }

  @Test
  void givingUpStartsTheBanAndIsCountedOnce() throws Exception {
    RateLimiter hourly = weir.limiter("hourly");
    hourly.tryAcquire(key);
    HEARD.clear();

    assertRefusedFor(hourly.acquire(key, 1, ofMinutes(1)), ofDays(1));

    assertThat(HEARD).containsExactly(Outcome.REFUSED);
    assertRefusedFor(hourly.acquire(key, 1, ofHours(2)), ofDays(1));
  }

  @Test
  void aCallbackMayItselfWaitInTheSameQueue() {
    RateLimiter limiter = spent(Limit.slidingWindow(1, ofMillis(50)));

    CompletableFuture<Decision> inner =
        limiter
            .acquireAsync(key, 1, LONG)
            .thenApply(outer -> limiter.acquireAsync(key, 1, LONG).join());

    assertThat(inner.join().allowed()).isTrue();
  }

  @Test
  void closingTheWeirFailsItsWaitersAndAllWhoComeLater() {
    Weir closing = open(store);
    RateLimiter limiter = closing.limiter("closing", Limit.fixedWindow(1, HOUR));
    limiter.tryAcquire(key);
    List<CompletableFuture<Decision>> waiters = waiters(limiter, 2);

    closing.close();

    assertThat(waiters)
        .allSatisfy(
            each -> assertThatThrownBy(each::join).hasCauseInstanceOf(IllegalStateException.class));
    assertThatIllegalStateException()
        .isThrownBy(() -> limiter.acquire("other", 1, LONG))
        .withMessageContaining("closed");
  }

  @Test
  void aBadArgumentIsNamedAndAnyLongWaitIsAccepted() throws Exception {
    RateLimiter limiter = limiter(Limit.fixedWindow(1, HOUR));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> limiter.acquire(key, 1, ofSeconds(-5)))
        .withMessage("maxWait must be zero or more, but is -5s");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limiter.acquireAsync(key, 0, LONG))
        .withMessageStartingWith("cost must be");
    assertThatNullPointerException()
        .isThrownBy(() -> limiter.acquireAsync(key, 1, null))
        .withMessage("maxWait");
    assertThatNullPointerException()
        .isThrownBy(() -> limiter.acquire(null, 1, LONG))
        .withMessage("key");
    assertThat(limiter.acquire(key, 1, ChronoUnit.FOREVER.getDuration()).allowed()).isTrue();
  }

  private static Weir open(Store store) {
    Weir.Builder builder =
        Weir.builder()
            .rules("waiting", Map.of("limits", LIMITS))
            .listener(
                new WeirListener() {
                  @Override
                  public void onDecision(String limit, Outcome outcome, boolean degraded) {
                    if (limit.equals("banning") || limit.equals("hourly")) {
                      HEARD.add(outcome);
                    }
                  }
                });
    return store == Store.MEMORY
        ? builder.inMemory().build()
        : builder.redis(REDIS.url()).timeout(ofMinutes(1)).build();
  }

  private static RateLimiter limiter(Limit... limits) {
    return weir.limiter(UUID.randomUUID().toString(), limits);
  }

  /** A limiter from which the key has taken one permit. */
  private RateLimiter spent(Limit limit) {
    RateLimiter limiter = limiter(limit);
    assertThat(limiter.tryAcquire(key).allowed()).isTrue();
    return limiter;
  }

  private List<CompletableFuture<Decision>> waiters(RateLimiter limiter, int count) {
    return Stream.generate(() -> limiter.acquireAsync(key, 1, LONG)).limit(count).toList();
  }

  /** A caller that cannot wait is refused only once the store has refused the head. */
  private void awaitSleep(RateLimiter limiter) {
    assertThat(limiter.acquireAsync(key, 1, ZERO).join().allowed()).isFalse();
  }

  private static void assertRefusedFor(Decision decision, Duration wait) {
    assertThat(decision.allowed()).isFalse();
    assertThat(decision.retryAfter()).isBetween(wait.minusMinutes(1), wait);
  }
}
