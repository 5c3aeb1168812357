package dev.weir.internal.rules;

import dev.weir.internal.rules.key.ValueExtractor;
import java.time.Duration;
import java.util.Map;

/** The way a limit finds a caller's plan. */
public sealed interface PlanChoice {
  /**
   * The rules name it for some keys.
   *
   * @param names the plan's, for each key value that has one
   */
  record ByKey(Map<String, String> names) implements PlanChoice {}

  /** Each request names it. */
  record FromRequest(ValueExtractor source) implements PlanChoice {}

  /**
   * The application's provider is asked.
   *
   * @param refresh the age at which an answer is asked for again
   */
  record FromProvider(Duration refresh) implements PlanChoice {}
}
