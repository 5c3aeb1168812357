package dev.weir.internal.runtime.admin;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Plan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.Source;
import dev.weir.internal.rules.request.Address;
import dev.weir.internal.rules.request.Proxies;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Json;
import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks up and resets a key that is given as a person knows it: one value for each source. */
public record Inspector(Engine engine, Proxies proxies) {
  /**
   * Where a key stands with one budget.
   *
   * @param plan empty for the base rate
   * @param anonymous whether this is the address's count of requests that lacked the key
   */
  public record Standing(String plan, boolean anonymous, Verdict verdict) {
    /** The rate, or the word for a ban. */
    public String what() {
      return verdict.budget().role() == Role.BAN ? "ban" : verdict.budget().quota().toString();
    }

    /** As the admin port and the command line give it. */
    public Json toJson() {
      boolean waits = !verdict.fits() && verdict.retryMillis() != Verdict.NEVER;
      return new Json()
          .with("plan", plan)
          .with("anonymous", anonymous)
          .with("what", what())
          .with("limit", verdict.limit())
          .with("remaining", verdict.remaining())
          .with("fits", verdict.fits())
          .with(
              "retryAfterSeconds",
              waits ? Long.valueOf(Durations.wholeSeconds(verdict.retryMillis())) : null)
          .with("degraded", verdict.degraded());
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
      for (Plan plan : plans(rule, values)) {
        standings.addAll(status(plan, key, 1));
      }
    }
    return standings;
  }

  /** A stored key's standing under one plan, for a request of some cost. */
  public List<Standing> status(Plan plan, String key, long cost) {
    List<Claim> claims = new ArrayList<>();
    plan.claim(key, cost, claims);
    List<Verdict> verdicts = claims.isEmpty() ? List.of() : engine.decide(Action.PEEK, claims);
    return verdicts.stream()
        .filter(
            each ->
                each.budget().role().isRate() || (each.budget().role() == Role.BAN && !each.fits()))
        .map(each -> new Standing(plan.name(), Keys.isAnonymous(key), each))
        .toList();
  }

  /** Gives the key its whole budget back, and lifts its ban. A stock is left as it is. */
  public void reset(Rule rule, List<String> values) {
    for (String key : keys(rule, values)) {
      List<Claim> claims = rule.plans().claimAll(key);
      if (claims.isEmpty()) {
        throw new IllegalArgumentException(
            "limit " + Quoting.quote(rule.name()) + " spends from a stock; add to that");
      }
      engine.decide(Action.RESET, claims);
    }
  }

  private static List<Plan> plans(Rule rule, List<String> values) {
    return rule.plans().source().isEmpty()
        ? List.of(rule.plan(rule.key().of(values.isEmpty() ? "global" : values.get(0))))
        : rule.plans().all();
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
    List<Source> sources = rule.key().sources();
    Source.Kind only = sources.size() == 1 ? sources.get(0).kind() : null;
    if (only == Source.Kind.GLOBAL) {
      return List.of(Keys.of("global"));
    }
    List<String> keys = new ArrayList<>(2);
    if (values.size() == sources.size()) {
      List<String> parts = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        Source source = sources.get(i);
        parts.add(
            source.kind() == Source.Kind.IP
                ? client(values.get(i))
                : rule.key().normalize(source, values.get(i)));
      }
      keys.add(parts.size() == 1 ? Keys.of(parts.get(0)) : Keys.combined(parts));
    }
    if (only != Source.Kind.IP && values.size() == 1 && address(values.get(0)) != null) {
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
    Address address = address(value);
    if (address == null || (address.isV4() && value.contains("/"))) {
      throw new IllegalArgumentException(
          Quoting.quote(value) + " is not the address of one client");
    }
    return proxies.client(address);
  }

  private static @Nullable Address address(String value) {
    return Address.parse(value.replaceFirst("/\\d+$", ""));
  }
}
