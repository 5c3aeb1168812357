package dev.weir.internal.runtime.admin;

import dev.weir.internal.engine.Decider;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.rules.request.ClientIpResolver;
import dev.weir.internal.rules.request.IpAddress;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Json;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks up and resets a key that is given as a person knows it: one value for each source.
 *
 * @param knownPlan gives a key's plan, if that can be known here
 */
public record Inspector(
    Decider decider,
    ClientIpResolver proxies,
    BiFunction<Rule, ResolvedKey, Optional<ResolvedPlan>> knownPlan) {
  /**
   * Where a key stands with one budget.
   *
   * @param plan empty for the base rate
   * @param anonymous whether this is the address's count of requests that lacked the key
   */
  public record Standing(String plan, boolean anonymous, LimitResult result) {
    /** The rate, or the word for a ban. */
    public String what() {
      return result.spec().role() == BanRole.BAN ? "ban" : result.spec().rate().toString();
    }

    /** As the admin port and the command line give it. */
    public Json toJson() {
      boolean waits = !result.fits() && result.retryMillis() != LimitResult.NEVER;
      return new Json()
          .with("plan", plan)
          .with("anonymous", anonymous)
          .with("what", what())
          .with("limit", result.limit())
          .with("remaining", result.remaining())
          .with("fits", result.fits())
          .with(
              "retryAfterSeconds",
              waits ? Long.valueOf(Durations.wholeSeconds(result.retryMillis())) : null)
          .with("degraded", result.degraded());
    }
  }

  /**
   * The key's standing under each plan that it may be on. It charges nothing.
   *
   * @throws IllegalArgumentException if the values do not fit the limit's key
   */
  public List<Standing> status(Rule rule, List<String> values) {
    List<Standing> standings = new ArrayList<>();
    for (String key : keys(rule, values)) {
      for (ResolvedPlan plan : plans(rule, values)) {
        standings.addAll(status(plan, key, 1));
      }
    }
    return standings;
  }

  /** A stored key's standing under one plan, for a request of some cost. */
  public List<Standing> status(ResolvedPlan plan, String key, long cost) {
    List<PermitRequest> requests = new ArrayList<>();
    plan.addRequests(key, cost, requests);
    List<LimitResult> results =
        requests.isEmpty() ? List.of() : decider.decide(Action.PEEK, requests);
    return results.stream()
        .filter(
            each ->
                each.spec().role().isRate() || (each.spec().role() == BanRole.BAN && !each.fits()))
        .map(each -> new Standing(plan.name(), Keys.isAnonymous(key), each))
        .toList();
  }

  /** Gives the key its whole budget back, and lifts its ban. A stock is left as it is. */
  public void reset(Rule rule, List<String> values) {
    for (String key : keys(rule, values)) {
      List<PermitRequest> requests =
          rule.plans().requestsForAllPlans(key, plans(rule, values).get(0));
      if (requests.isEmpty()) {
        throw new IllegalArgumentException(
            "limit " + Quoting.quote(rule.name()) + " spends from a stock; add to that");
      }
      decider.decide(Action.RESET, requests);
    }
  }

  private List<ResolvedPlan> plans(Rule rule, List<String> values) {
    return knownPlan
        .apply(rule, rule.key().of(values.isEmpty() ? "global" : values.get(0)))
        .map(List::of)
        .orElseGet(rule.plans()::all);
  }

  /** A limit that code asks is counted under whatever code passes, whichever sources it names. */
  private List<String> keys(Rule rule, List<String> values) {
    Set<String> keys = new LinkedHashSet<>();
    boolean fromCode = rule.scope().isNowhere() && values.size() == 1;
    if (fromCode) {
      keys.add(rule.key().of(values.get(0)).key());
    }
    try {
      keys.addAll(keysOfCallers(rule, values));
    } catch (IllegalArgumentException misfit) {
      if (!fromCode) {
        throw misfit;
      }
    }
    return List.copyOf(keys);
  }

  /** An address may also stand for its requests that lacked the key. */
  private List<String> keysOfCallers(Rule rule, List<String> values) {
    List<ValueExtractor> sources = rule.key().sources();
    ValueExtractor.Kind only = sources.size() == 1 ? sources.get(0).kind() : null;
    if (only == ValueExtractor.Kind.GLOBAL) {
      return List.of(Keys.of("global"));
    }
    List<String> keys = new ArrayList<>(2);
    if (values.size() == sources.size()) {
      List<String> parts = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        parts.add(
            sources.get(i).kind() == ValueExtractor.Kind.IP
                ? client(values.get(i))
                : values.get(i));
      }
      keys.add(rule.key().of(parts, proxies).key());
    }
    if (only != ValueExtractor.Kind.IP && values.size() == 1 && address(values.get(0)) != null) {
      keys.add(Keys.anonymous(client(values.get(0))));
    }
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(
          "limit %s has key %s, so it needs %d %s"
              .formatted(
                  Quoting.quote(rule.name()),
                  rule.key(),
                  sources.size(),
                  sources.size() == 1 ? "value" : "values"));
    }
    return keys;
  }

  private String client(String value) {
    IpAddress address = address(value);
    if (address == null || (address.isV4() && value.contains("/"))) {
      throw new IllegalArgumentException(
          Quoting.quote(value) + " is not the address of one client");
    }
    return proxies.client(address);
  }

  private static @Nullable IpAddress address(String value) {
    return IpAddress.parse(value.replaceFirst("/\\d+$", ""));
  }
}
