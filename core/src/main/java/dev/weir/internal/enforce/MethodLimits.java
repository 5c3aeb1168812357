package dev.weir.internal.enforce;

import dev.weir.internal.rules.Rule;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The limits of a method under one version of the rules file.
 *
 * @param rules those that are sound
 * @param mistakes what is wrong with the others, or null if there are no others
 */
public record MethodLimits(List<Rule> rules, @Nullable String mistakes) {
  /** The outbound ones or the others, if there are any. A mistake belongs to both. */
  Optional<MethodLimits> only(boolean outbound) {
    List<Rule> chosen = rules.stream().filter(rule -> rule.isOutbound() == outbound).toList();
    return chosen.isEmpty() && mistakes == null
        ? Optional.empty()
        : Optional.of(new MethodLimits(chosen, mistakes));
  }

  /** What a call throws in place of running without a limit that has a mistake. */
  public static IllegalStateException failure(String method, String mistakes) {
    return new IllegalStateException(
        "%s may not run, because Weir cannot enforce its limit: %s".formatted(method, mistakes));
  }
}
