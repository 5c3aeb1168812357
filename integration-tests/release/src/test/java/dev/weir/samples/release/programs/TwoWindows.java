package dev.weir.samples.release.programs;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.time.Duration;
import java.util.List;

/** Prints whether each of two methods, once it is spent, asks for a wait of over its period. */
public final class TwoWindows {
  private TwoWindows() {}

  public static void main(String[] arguments) {
    for (Runnable method : List.<Runnable>of(TwoWindows::byDefault, TwoWindows::weighted)) {
      method.run();
      try {
        method.run();
      } catch (RateLimitExceededException refusal) {
        System.out.println(refusal.retryAfter().compareTo(Duration.ofDays(300)) > 0);
      }
    }
  }

  @RateLimit(value = "1/300d", key = "global")
  static void byDefault() {}

  @RateLimit(value = "1/300d", key = "global", algorithm = RateLimit.Algorithm.WEIGHTED_WINDOW)
  static void weighted() {}
}
