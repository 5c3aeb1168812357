package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.RunningClock;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Load that runs while a test breaks Redis, and what must hold whatever the fault.
 *
 * <p>A caller leaves its key at the first degraded decision. So at most one call on each key has an
 * unknown fate, and a single double charge shows. {@link LeasedTraffic} runs beside it.
 */
final class Traffic implements AutoCloseable {
  /** How often a test repeats its fault. scripts/soak raises it. */
  static final int ROUNDS = Integer.getInteger("soak.rounds", 1);

  private static final int CALLERS = 8;
  private static final int LEASED_CALLERS = 2;
  private static final int PERMITS = 50;
  private static final int CALM_STREAK = 200;

  private static final String KEYS_WITHOUT_TTL =
      """
      local lacking = {}
      for _, key in ipairs(redis.call('KEYS', '*')) do
        if redis.call('PTTL', key) == -1 then lacking[#lacking + 1] = key end
      end
      return lacking
      """;

  /** A key, how many of its calls Redis confirmed, and how many were made. */
  private record Account(String key, int confirmed, int calls) {}

  private final Queue<Account> accounts = new ConcurrentLinkedQueue<>();
  private final RunningClock clock = new RunningClock();
  private final AtomicLong slowestNanos = new AtomicLong();
  private final AtomicLong degraded = new AtomicLong();
  private final AtomicLong streak = new AtomicLong();
  private final RateLimiter limiter;
  private final LeasedTraffic leased;
  private final Duration timeout;
  private final CompletableFuture<Void> callers;
  private volatile boolean stopped;

  /** Starts blocking and asynchronous callers, and waits until Redis is deciding for them. */
  Traffic(Weir weir, Duration timeout) {
    Duration year = ofDays(365);
    this.timeout = timeout;
    this.limiter =
        weir.limiter(
            "traffic",
            Limit.fixedWindow(PERMITS, year),
            Limit.weightedWindow(PERMITS, year),
            Limit.slidingWindow(PERMITS, year));
    this.leased = new LeasedTraffic(weir);
    CompletableFuture<?>[] runs = new CompletableFuture<?>[CALLERS + LEASED_CALLERS];
    for (int i = 0; i < runs.length; i++) {
      boolean async = i % 2 == 0;
      Runnable caller = i < CALLERS ? () -> call(async) : () -> callLeased(async);
      runs[i] = CompletableFuture.runAsync(caller, Crowd::startDaemon);
    }
    this.callers = CompletableFuture.allOf(runs);
    awaitRedis();
    Await.until("leases are in use", leased::isUnderWay);
  }

  /** How many decisions have been made without Redis. */
  long degraded() {
    return degraded.get();
  }

  /** Waits until the fault is felt. */
  void awaitOutage() {
    long before = degraded();
    Await.until("decisions are degraded", () -> degraded() > before + CALM_STREAK);
  }

  /** Waits until Redis has made many decisions in a row, counted from now. */
  void awaitRedis() {
    streak.set(0);
    Await.until("Redis decides again", ofSeconds(30), () -> streak.get() >= CALM_STREAK);
  }

  /** Ends the load, and checks a fault that cost Redis no data. */
  void verify(List<RedisServer> masters) {
    verify(masters, true);
  }

  /** Ends the load, and checks a fault that may have cost Redis charges it had confirmed. */
  void verifyAfterDataLoss(List<RedisServer> masters) {
    verify(masters, false);
  }

  /** Fails if any key on the server would stay for ever. */
  static void assertEveryKeyExpires(RedisServer master) {
    assertThat(master.call("EVAL", KEYS_WITHOUT_TTL, 0).texts()).as("keys without TTL").isEmpty();
  }

  /** What Redis itself says is left. */
  static long remaining(RateLimiter limiter, String key) {
    Decision[] last = new Decision[1];
    Await.until("Redis tells the count", () -> !(last[0] = limiter.peek(key)).degraded());
    return last[0].remaining();
  }

  @Override
  public void close() {
    stopped = true;
    Await.until("every call returns", callers::isDone);
    clock.close();
    callers.join();
  }

  private void verify(List<RedisServer> masters, boolean durable) {
    awaitRedis();
    close();
    // No call may wait for two timeouts in a row, or for Redisson's.
    assertThat(Duration.ofNanos(slowestNanos.get()))
        .as("the slowest call, without the machine's stalls")
        .isLessThan(timeout.multipliedBy(2));
    for (Account account : accounts) {
      assertThat(PERMITS - remaining(limiter, account.key()))
          .as("charges to %s", account)
          .isBetween(durable ? account.confirmed() : 0L, (long) account.calls());
    }
    if (durable) {
      leased.verify();
    }
    masters.forEach(Traffic::assertEveryKeyExpires);
  }

  private Decision timed(Supplier<Decision> call) {
    long start = clock.nanos();
    Decision decision = call.get();
    slowestNanos.accumulateAndGet(clock.nanos() - start, Math::max);
    if (decision.degraded()) {
      degraded.incrementAndGet();
      streak.set(0);
      // Degraded decisions are instant, and each leaves an account to check.
      LockSupport.parkNanos(ofMillis(5).toNanos());
    }
    return decision;
  }

  private void callLeased(boolean async) {
    while (!stopped) {
      timed(() -> leased.call(async));
      // Most of these are instant too, and would leave the other callers no processor.
      LockSupport.parkNanos(100_000);
    }
  }

  private void call(boolean async) {
    while (!stopped) {
      String key = UUID.randomUUID().toString();
      int confirmed = 0;
      int calls = 0;
      while (calls == confirmed && calls < PERMITS / 2) {
        calls++;
        Decision decision =
            timed(() -> async ? limiter.tryAcquireAsync(key).join() : limiter.tryAcquire(key));
        if (!decision.degraded()) {
          confirmed++;
          streak.incrementAndGet();
          assertThat(decision.remaining()).isGreaterThanOrEqualTo(PERMITS - calls);
        }
      }
      accounts.add(new Account(key, confirmed, calls));
    }
  }
}
