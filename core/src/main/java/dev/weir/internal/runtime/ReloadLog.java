package dev.weir.internal.runtime;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Logs what a reload has changed. It writes the names of limits, parsed rates and Weir's own
 * keywords, and nothing else from the file: any other value may be a secret. So may the name of a
 * plan, as under {@code plan: header:X-Api-Key}.
 */
final class ReloadLog {
  private ReloadLog() {}

  static void write(String file, Configuration old, Configuration next) {
    LOG.info("Weir reloaded {}: {}, digest {}", file, next.rules(), next.digest());
    for (Rule rule : old.rules().all()) {
      if (next.rules().named(rule.name()).isEmpty()) {
        LOG.warn("Weir removed limit {}, which was {}", Quoting.quote(rule.name()), rates(rule));
      }
    }
    for (Rule rule : next.rules().all()) {
      String name = Quoting.quote(rule.name());
      Rule before = old.rules().named(rule.name()).orElse(null);
      if (before == null) {
        LOG.info("Weir added limit {}: {}", name, rates(rule));
        continue;
      }
      List<String> edits = edits(before, rule, next.changedKeysOf(rule.name(), old));
      if (!edits.isEmpty()) {
        LOG.info("Weir changed limit {}: {}", name, String.join("; ", edits));
      }
    }
    if (!next.overloadText().equals(old.overloadText())) {
      LOG.info(
          "Weir {} the overload section",
          next.overload().isEmpty() ? "removed" : old.overload().isEmpty() ? "added" : "changed");
    }
    List<String> http = next.changedHttpKeys(old);
    if (!http.isEmpty()) {
      LOG.info("Weir changed the http section: {}", editsUnder(http));
    }
  }

  private static List<String> edits(Rule old, Rule next, List<String> keys) {
    List<String> edits = new ArrayList<>();
    List<String> otherKeys = new ArrayList<>(keys);
    if (!rates(old).equals(rates(next))) {
      edits.add("from " + rates(old) + " to " + rates(next));
      otherKeys.removeAll(List.of("rate", "max"));
    }
    edits.addAll(planEdits(ratesByPlan(old), ratesByPlan(next)));
    if (!otherKeys.isEmpty()) {
      edits.add(editsUnder(otherKeys));
    }
    return edits;
  }

  /** The same edit of several plans is given once. */
  private static Set<String> planEdits(Map<String, String> old, Map<String, String> next) {
    Set<String> edits = new TreeSet<>();
    old.forEach(
        (plan, before) -> {
          String after = next.get(plan);
          if (after == null) {
            edits.add("a plan of " + before + " removed");
          } else if (!after.equals(before)) {
            edits.add("a plan from " + before + " to " + after);
          }
        });
    next.forEach(
        (plan, after) -> {
          if (!old.containsKey(plan)) {
            edits.add("a plan of " + after + " added");
          }
        });
    return edits;
  }

  private static String editsUnder(List<String> keys) {
    return "edits under " + String.join(", ", keys);
  }

  /** Leaves out the base, which comes first. */
  private static Map<String, String> ratesByPlan(Rule rule) {
    Map<String, String> rates = new HashMap<>();
    rule.plans().all().stream().skip(1).forEach(plan -> rates.put(plan.name(), rates(plan)));
    return rates;
  }

  private static String rates(Rule rule) {
    return rates(rule.plans().base());
  }

  private static String rates(ResolvedPlan plan) {
    return plan.specs().isEmpty()
        ? "no limit"
        : plan.specs().stream()
            .filter(spec -> spec.role().isRate())
            .map(spec -> spec.rate().toString())
            .collect(Collectors.joining(" and "));
  }
}
