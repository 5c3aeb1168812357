package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * Tells a customer's plan to the limits that have {@code plan: provider}.
 *
 * <p>Weir calls it on threads of its own, so it may query a database, but cannot see the request.
 * It is asked once for a key however many requests are waiting, and again in the background when
 * the answer is older than the limit's {@code plan-refresh}. If it is slow or throws, the last
 * answer stays in force.
 */
@FunctionalInterface
public interface PlanProvider {
  /**
   * The key's plan under a limit, or null for the limit's own rate.
   *
   * @param key as the client sent it, once normalised, so it may be nobody's; of a key with several
   *     sources, the first value
   */
  @Nullable Plan plan(String limit, String key) throws Exception;
}
