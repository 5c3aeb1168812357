package dev.weir.samples.release.programs;

import dev.weir.Decision;
import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;

/** Makes two calls on a limit of one, in memory or under the rules file that it is given. */
public final class ApiUser {
  private ApiUser() {}

  public static void main(String[] arguments) {
    try (Weir weir = arguments.length == 0 ? Weir.inMemory() : Weir.load(Path.of(arguments[0]))) {
      RateLimiter limiter =
          arguments.length == 0
              ? weir.limiter("api", Limit.slidingWindow(1, Duration.ofHours(1)))
              : weir.limiter("api");
      print(limiter.tryAcquire("alice"));
      print(limiter.tryAcquireAsync("alice").join());
    }
  }

  private static void print(Decision decision) {
    System.out.println(decision.degraded() ? "degraded" : decision.allowed());
  }
}
