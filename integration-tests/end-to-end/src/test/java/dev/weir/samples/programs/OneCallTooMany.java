package dev.weir.samples.programs;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;

/** Calls a method twice that may run once, prints what became of each call, and returns. */
public final class OneCallTooMany {
  private OneCallTooMany() {}

  public static void main(String[] arguments) {
    for (int i = 0; i < 2; i++) {
      try {
        export();
      } catch (RateLimitExceededException refusal) {
        long minutes = refusal.retryAfter().plusMinutes(5).toMinutes() / 10 * 10;
        System.out.println(refusal.limitName() + " refused for about " + minutes + " minutes");
      }
    }
  }

  @RateLimit(name = "export", value = "1/h", key = "global")
  private static void export() {
    System.out.println("ran");
  }
}
