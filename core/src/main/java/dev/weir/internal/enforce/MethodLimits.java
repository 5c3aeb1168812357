package dev.weir.internal.enforce;

import dev.weir.internal.rules.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The limits of a method under one version of the rules file.
 *
 * @param rules those that are sound
 * @param mistakes what is wrong with the others, or null if there are no others
 */
public record MethodLimits(List<Rule> rules, @Nullable String mistakes) {
  /** What a call throws in place of running without a limit that has a mistake. */
  public static IllegalStateException failure(String method, String mistakes) {
    return new IllegalStateException(
        "%s may not run, because Weir cannot enforce its limit: %s".formatted(method, mistakes));
  }
}
