package dev.weir.internal.rules;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.support.Quoting;
import dev.weir.internal.support.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A limit's plans, and the way to choose one. */
public final class Plans {
  /** A client may be able to make up any number of names. */
  private static final int MAX_WARNINGS = 20;

  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final ResolvedPlan base;
  private final Map<String, ResolvedPlan> named;
  private final PlanChoice choice;
  private final Function<List<String>, ResolvedPlan> ofRates;

  /**
   * Makes a limit's plans.
   *
   * @param named by {@link #fold folded} name
   * @param ofRates makes a plan of a customer's own rates, or throws what is wrong with them
   */
  public Plans(
      ResolvedPlan base,
      Map<String, ResolvedPlan> named,
      PlanChoice choice,
      Function<List<String>, ResolvedPlan> ofRates) {
    this.base = base;
    this.named = named;
    this.choice = choice;
    this.ofRates = ofRates;
  }

  /** One plan for everybody. */
  public static Plans of(ResolvedPlan base) {
    return new Plans(
        base,
        Map.of(),
        new PlanChoice.ByKey(Map.of()),
        rates -> {
          throw new IllegalArgumentException("it has the same rates for every key");
        });
  }

  /** Plans are named in any letter case, so that a Java enum can name one. */
  public static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The plan of a caller who has no other. */
  public ResolvedPlan base() {
    return base;
  }

  /** The way one is chosen. */
  public PlanChoice choice() {
    return choice;
  }

  /** Where a request names its plan, if it does. */
  public Optional<ValueExtractor> source() {
    return choice instanceof PlanChoice.FromRequest from
        ? Optional.of(from.source())
        : Optional.empty();
  }

  /** Whether the application's provider has the last word on a key's plan. */
  public boolean areProvided() {
    return choice instanceof PlanChoice.FromProvider;
  }

  /** The texts that a key, or what a request names, is compared with to find its plan. */
  public Set<String> valuesThatChoose() {
    if (choice instanceof PlanChoice.ByKey byKey) {
      return byKey.names().keySet();
    }
    return areProvided() ? Set.of() : named.keySet();
  }

  /** The base, and then the named ones. */
  public List<ResolvedPlan> all() {
    return Stream.concat(Stream.of(base), named.values().stream()).toList();
  }

  /**
   * What the application's answer means under this limit, apart from its billing day.
   *
   * @throws IllegalArgumentException if there is no such plan, or the rates cannot be counted
   */
  public ResolvedPlan resolve(ProvidedPlan plan) {
    if (!plan.rates().isEmpty()) {
      // A provider that writes its own text gives the bare word for a plan that is called so.
      return plan.isUnlimited()
          ? named.getOrDefault("unlimited", ResolvedPlan.UNLIMITED)
          : ofRates.apply(plan.rates());
    }
    ResolvedPlan known = plan.name().isEmpty() ? base : named.get(plan.name());
    if (known == null) {
      throw new IllegalArgumentException(
          plan.name().contains("/")
              ? Quoting.quote(plan.name())
                  + " is not the name of a plan; only a PlanProvider can give a rate, by Plan.of"
              : Spelling.unknown("plan", plan.name(), new TreeSet<>(named.keySet())));
    }
    return known;
  }

  /** Like {@link #resolve}, but it logs a mistake, once, and gives the base. */
  public ResolvedPlan resolveOrWarn(ProvidedPlan plan) {
    try {
      return resolve(plan);
    } catch (IllegalArgumentException e) {
      if (warned.size() < MAX_WARNINGS && warned.add(Keys.brief(plan.renewingOn(1).toString()))) {
        LOG.warn(
            "Weir limit \"{}\" gives a caller its base rate: {}",
            base.specs().get(0).name(),
            e.getMessage());
      }
      return base;
    }
  }

  /** The key's plan as far as the rules and the request tell, which is else the base. */
  ResolvedPlan choose(ResolvedKey key, @Nullable InvocationContext invocation) {
    if (named.isEmpty()) {
      return base;
    }
    String name = null;
    if (choice instanceof PlanChoice.ByKey byKey) {
      name = byKey.names().get(key.value());
    } else if (choice instanceof PlanChoice.FromRequest from && invocation != null) {
      name = from.source().read(invocation);
    }
    return name == null ? base : byName(fold(name));
  }

  /**
   * A permit request for each state that the key could have under any plan, except a stock.
   *
   * @param own the key's plan, which may be none of the named ones
   */
  public List<PermitRequest> requestsForAllPlans(String key, ResolvedPlan own) {
    List<PermitRequest> requests = new ArrayList<>();
    own.addRequests(key, 1, requests);
    all().forEach(plan -> plan.addRequests(key, 1, requests));
    requests.removeIf(request -> request.spec().isStock());
    return requests;
  }

  private ResolvedPlan byName(String name) {
    ResolvedPlan plan = named.get(name);
    if (plan != null) {
      return plan;
    }
    boolean isNews = warned.size() < MAX_WARNINGS && !warned.contains(Keys.brief(name));
    return isNews ? resolveOrWarn(ProvidedPlan.named(name)) : base;
  }
}
