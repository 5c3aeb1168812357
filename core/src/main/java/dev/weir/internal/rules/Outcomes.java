package dev.weir.internal.rules;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a limit makes of the way in which work ends.
 *
 * @param counted the outcomes that keep their charge; if there is none, all do
 * @param clearing those that give the key its whole budget back, unless they are among the counted
 */
public record Outcomes(List<OutcomeMatcher> counted, List<OutcomeMatcher> clearing) {
  /** Those of a limit that keeps every charge. */
  public static final Outcomes ALL_ALIKE = new Outcomes(List.of(), List.of());

  /** Whether the limit needs to know the outcome. */
  public boolean matter() {
    return !counted.isEmpty() || !clearing.isEmpty();
  }

  /** Whether it counts one of the answers that authentication gives to a wrong password. */
  public boolean countFailedLogins() {
    for (OutcomeMatcher kind : counted) {
      if (kind instanceof OutcomeMatcher.Redirect
          || (kind instanceof OutcomeMatcher.Statuses statuses
              && statuses.least() <= 401
              && statuses.most() >= 401)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it counts nothing but failures, so that a client who succeeds never spends it. */
  public boolean countOnlyFailures() {
    for (OutcomeMatcher kind : counted) {
      if (kind instanceof OutcomeMatcher.Success
          || (kind instanceof OutcomeMatcher.Statuses statuses && statuses.least() < 400)) {
        return false;
      }
    }
    return !counted.isEmpty();
  }

  /** All that it tells apart. */
  public Stream<OutcomeMatcher> all() {
    return Stream.concat(counted.stream(), clearing.stream());
  }

  /** Whether work that ends so keeps its charge: it is counted, or for all one knows would be. */
  public boolean keepCharge(Outcome outcome) {
    return count(outcome)
        || (outcome.abandoned() && counted.stream().anyMatch(kind -> kind.cannotRuleOut(outcome)));
  }

  /** Whether the outcome is known to be a counted one. Only those can lead to a ban. */
  public boolean count(Outcome outcome) {
    return counted.isEmpty() || includes(counted, outcome);
  }

  /** Whether work that ends so clears what its key has spent. */
  public boolean clear(Outcome outcome) {
    return !outcome.abandoned() && includes(clearing, outcome) && !includes(counted, outcome);
  }

  private static boolean includes(List<OutcomeMatcher> kinds, Outcome outcome) {
    for (OutcomeMatcher kind : kinds) {
      if (kind.includes(outcome)) {
        return true;
      }
    }
    return false;
  }
}
