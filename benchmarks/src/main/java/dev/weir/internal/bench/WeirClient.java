package dev.weir.internal.bench;

import dev.weir.Decision;
import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/** Weir with its default settings. */
final class WeirClient implements Client {
  private final Weir weir;
  private final BiFunction<Long, Duration, Limit> algorithm;

  WeirClient(String url, BiFunction<Long, Duration, Limit> algorithm) {
    this.weir = Weir.builder().redis(url).build();
    this.algorithm = algorithm;
  }

  @Override
  public Limiter prepare(Workload workload) {
    RateLimiter limiter =
        weir.limiter(workload.name(), algorithm.apply(workload.permits(), workload.period()));
    List<String> keys = workload.keys();
    return key -> {
      Decision decision = limiter.tryAcquire(keys.get(key));
      return decision.degraded() ? Outcome.DEGRADED : Outcome.of(decision.allowed());
    };
  }

  @Override
  public void close() {
    weir.close();
  }
}
