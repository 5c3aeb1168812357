package dev.weir.internal.cli.replay;

import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;

/** Gathers what one limit does in a replay. */
final class LimitStats {
  private static final int OFFENDERS = 10;

  final MissingFields missing;

  private final TopRefused top = new TopRefused((limit, key) -> show(key));
  private final Rule rule;
  private final Clients clients;
  private long requests;
  private long refused;
  private long keyless;

  LimitStats(Rule rule, int mostClients) {
    this.rule = rule;
    this.missing = new MissingFields(rule);
    this.clients =
        new Clients(
            rule.plans().base().specs().stream()
                .filter(spec -> spec.role().isRate())
                .map(LimitSpec::rate)
                .toList(),
            mostClients);
  }

  void add(PermitRequest request, boolean fits, int status, long now) {
    requests++;
    keyless += Keys.isAnonymous(request.key()) ? 1 : 0;
    if (!fits) {
      refused++;
      top.trim();
      top.count(rule.name(), request.key());
    }
    Outcome outcome = new Outcome(status, null, null);
    clients.add(request, rule.outcomes().count(outcome), !fits, now);
    if (rule.outcomes().clear(outcome)) {
      clients.clear(request.key());
    }
  }

  Report.Limit result() {
    return new Report.Limit(
        rule.name(), rule.isShadow(), requests, refused, clients, top.top(OFFENDERS), notes());
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(UnsupportedRules.notes(rule));
    notes.addAll(missing.notes());
    if (keyless > 0) {
      notes.add(
          TextReport.format(
              "the log has no %s for %,d requests, which count by address", rule.key(), keyless));
    }
    if (requests == 0 && rule.scope().context().isPresent()) {
      notes.add("it is confined to one application; name that with --context-path");
    }
    return notes;
  }

  private static String show(String key) {
    String values = String.join(" + ", Keys.values(key));
    return values.substring(0, Math.min(200, values.length()))
        + (Keys.isAnonymous(key) ? " (no key)" : "");
  }
}
