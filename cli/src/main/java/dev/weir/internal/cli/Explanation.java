package dev.weir.internal.cli;

import dev.weir.adapter.Call;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.enforce.Cors;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Condition;
import dev.weir.internal.rules.Conditions;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.request.Paths;
import dev.weir.internal.runtime.admin.Standing;
import dev.weir.internal.store.Keys;
import dev.weir.internal.support.Json;
import java.util.ArrayList;
import java.util.List;

/** What the rules would make of one request. */
final class Explanation {
  private final List<String> lines = new ArrayList<>();
  private final List<Json> limits = new ArrayList<>();
  private final Configuration rules;
  private final Decider decider;
  private final Call request;
  private boolean allowed = true;
  private boolean planProvided;

  Explanation(Configuration rules, Decider decider, Call request) {
    this.rules = rules;
    this.decider = decider;
    this.request = request;
  }

  Answer answer(boolean shared) {
    List<Rules.Match> matches = rules.rules().matching(request.method(), Paths.readings(request));
    boolean exempt =
        rules
            .http()
            .exemptions()
            .cover(InvocationContext.of(rules.http().callers(), request, List.of(), List.of()));
    boolean preflight = Cors.preflightFor(request) != null;
    if (exempt || preflight) {
      lines.add(
          exempt
              ? "It is exempt from every limit."
              : "It is a CORS preflight, which meets only http.preflight-rate.");
    } else if (matches.isEmpty()) {
      lines.add("No limit matches.");
    } else {
      matches.forEach(this::explain);
      lines.add(
          (planProvided ? "At the base rate, it" : "It")
              + (allowed ? " would pass." : " would be refused."));
      if (!shared) {
        lines.add(
            "These rules count in each server's memory, so the amounts left are a new key's.");
      }
    }
    Json json =
        new Json()
            .with("allowed", allowed)
            .with("exempt", exempt)
            .with("preflight", preflight)
            .with("limits", limits);
    return new Answer(lines, json, Answer.DONE);
  }

  private void explain(Rules.Match match) {
    Rule rule = match.rule();
    Json json =
        new Json()
            .with("limit", rule.name())
            .with("route", match.readings().get(0).route())
            .with("shadow", rule.isShadow());
    limits.add(json);
    lines.add(
        rule.name()
            + " matches by "
            + match.readings().get(0).route()
            + (rule.isShadow() ? ", as a shadow" : ""));
    InvocationContext invocation =
        InvocationContext.ofRequest(rules.http().callers(), request, match::variable);
    if (!explain(rule.scope().when(), invocation, json)) {
      return;
    }
    try {
      Charge charge = rule.charge(invocation);
      json.with("applies", charge != null);
      if (charge == null) {
        lines.add("  passed over: exempt, unlimited, in another context, or without its key");
      } else {
        explain(charge, json);
      }
    } catch (InvalidKeyException problem) {
      allowed = false;
      json.with("applies", true)
          .with("status", problem.status())
          .with("problem", problem.getMessage());
      lines.add("  " + problem.status() + ": " + problem.getMessage());
    }
  }

  /** Gives whether the request meets the conditions. */
  private boolean explain(Conditions when, InvocationContext invocation, Json json) {
    if (when.isEmpty()) {
      return true;
    }
    json.with("when", when.toString());
    Condition unmet = when.unmet(invocation);
    if (unmet != null) {
      json.with("applies", false).with("unmet", unmet.toString());
    }
    lines.add(unmet == null ? "  when  " + when : "  passed over: it applies only when " + unmet);
    return unmet == null;
  }

  private void explain(Charge charge, Json json) {
    List<Standing> standings =
        KeyStatusText.sure(Standing.of(decider, charge.plan(), charge.key(), charge.cost()));
    allowed &= standings.stream().allMatch(each -> each.result().allowed());
    List<String> values = Keys.values(charge.key());
    boolean anonymous = Keys.isAnonymous(charge.key());
    String plan = charge.plan().name();
    json.with("key", values)
        .with("keyMissing", anonymous)
        .with("plan", plan)
        .with("cost", charge.cost());
    json.with("standings", standings.stream().map(Standing::toJson).toList());
    lines.add(
        "  key   "
            + charge.rule().key()
            + (anonymous ? " is missing, so " : " = ")
            + String.join(" + ", values));
    lines.add("  plan  " + (plan.isEmpty() ? "the base rate" : plan));
    if (charge.rule().plans().areProvided() && !anonymous) {
      planProvided = true;
      json.with("planProvided", true);
      lines.add("        " + KeyStatusText.PROVIDED);
    }
    lines.add("  cost  " + charge.cost());
    standings.forEach(each -> lines.add("  now   " + KeyStatusText.line(each)));
  }
}
