package dev.weir.internal.bench;

import dev.weir.Plan;
import dev.weir.Weir;
import java.util.HashMap;
import java.util.Map;

/**
 * A monthly quota that is never reached, with or without a provider of mixed plans and billing
 * days.
 */
final class Customers {
  static final int COUNT = 100_000;

  private static final int PERMITS = LocalLimiter.PERMITS;

  private Customers() {}

  /** A Weir whose limit {@code api} counts by the header {@code Key}. */
  static Weir open(Weir.Builder builder, boolean provided) {
    Map<String, Object> limit =
        new HashMap<>(Map.of("http", "/**", "key", "header:Key", "rate", PERMITS + "/month"));
    if (provided) {
      limit.put("plan", "provider");
      limit.put("plans", Map.of("free", PERMITS + 1 + "/month", "pro", PERMITS + 2 + "/month"));
    }
    return builder
        .rules("weir", Map.of("limits", Map.of("api", limit)))
        .planProvider(Customers::plan)
        .build();
  }

  /**
   * One customer in a hundred has a rate of its own, and one in five pays and has a billing day.
   */
  private static Plan plan(String limit, String key) {
    int number = Integer.parseInt(key.substring(key.indexOf('-') + 1));
    if (number % 5 != 0) {
      return Plan.named("free");
    }
    Plan paid = number % 100 == 0 ? Plan.of(PERMITS + number + "/month") : Plan.named("pro");
    return paid.renewingOn(1 + number % 31);
  }
}
