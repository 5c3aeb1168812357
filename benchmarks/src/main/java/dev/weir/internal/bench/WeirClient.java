package dev.weir.internal.bench;

import dev.weir.Decision;
import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/** Weir with its default settings, but for the timeout and, if asked, the refusal cache. */
final class WeirClient implements Client {
  /**
   * Among 64 threads that never block, the I/O thread can wait longer than the default for its
   * turn.
   */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final Weir weir;
  private final BiFunction<Long, Duration, Limit> algorithm;
  private int turns;

  WeirClient(String url, BiFunction<Long, Duration, Limit> algorithm, boolean refusalCache) {
    this.weir = Weir.builder().redis(url).timeout(TIMEOUT).refusalCache(refusalCache).build();
    this.algorithm = algorithm;
  }

  @Override
  public Limiter prepare(Workload workload) {
    // A new name, so that no lease or refusal outlives the emptying of Redis.
    RateLimiter limiter =
        weir.limiter("turn-" + turns++, algorithm.apply(workload.permits(), workload.period()));
    List<String> keys = workload.keys();
    return new Limiter(
        key -> outcome(limiter.tryAcquire(keys.get(key))),
        key -> limiter.tryAcquireAsync(keys.get(key)).thenApply(WeirClient::outcome));
  }

  private static Outcome outcome(Decision decision) {
    return decision.degraded() ? Outcome.DEGRADED : Outcome.of(decision.allowed());
  }

  @Override
  public void close() {
    weir.close();
  }
}
