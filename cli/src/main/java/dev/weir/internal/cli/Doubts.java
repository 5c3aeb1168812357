package dev.weir.internal.cli;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.rules.Plan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.List;

/** Finds what is allowed in a rules file, but is hardly what its writer meant. */
final class Doubts {
  private Doubts() {}

  static List<String> about(Configuration configuration) {
    List<String> doubts = new ArrayList<>();
    for (Rule rule : configuration.rules().all()) {
      for (Plan plan : rule.plans().all()) {
        String where =
            configuration.where(rule.name())
                + ": limit "
                + Quoting.quote(rule.name())
                + (plan.name().isEmpty() ? "" : ", plan " + Quoting.quote(plan.name()));
        about(plan, rule.prices().highest()).forEach(doubt -> doubts.add(where + ": " + doubt));
      }
    }
    return doubts;
  }

  private static List<String> about(Plan plan, long cost) {
    List<String> doubts = new ArrayList<>();
    List<Quota> rates =
        plan.budgets().stream()
            .filter(budget -> budget.role().isRate())
            .map(Budget::quota)
            .toList();
    for (Quota rate : rates) {
      if (cost > rate.permits()) {
        doubts.add("a request that costs " + cost + " can never pass " + rate);
      }
      rates.stream()
          .filter(other -> !other.equals(rate) && alwaysComesFirst(other, rate))
          .findFirst()
          .ifPresent(
              other -> doubts.add(rate + " can never bind, since " + other + " is spent first"));
    }
    return doubts;
  }

  /** Buckets are left out, since their permits are a burst and not a rate. */
  private static boolean alwaysComesFirst(Quota tight, Quota loose) {
    if (tight.flow() != null || loose.flow() != null) {
      return false;
    }
    double periods = Math.ceil((double) loose.period() / tight.period());
    return periods == 1
        ? tight.permits() <= loose.permits()
        : periods * tight.permits() < loose.permits();
  }
}
