package dev.weir.internal.rules;

import dev.weir.internal.rules.key.Argument;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.KeyResolver;
import dev.weir.internal.rules.key.Normalization;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.LimitSpec;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One named limit: where it applies, whom it counts, and how much it allows.
 *
 * @param refusal what it has in place of {@code http.refusal}
 * @param definition equal for two rules that count alike, even in two copies of Weir
 * @param late whether it reads something that the application provides
 */
public record Rule(
    String name,
    Scope scope,
    KeyResolver key,
    Plans plans,
    CostTable costs,
    Outcomes outcomes,
    RefusalFormat refusal,
    String definition,
    boolean late) {

  /** Makes a rule. */
  public static Rule of(
      String name,
      Scope scope,
      KeyResolver key,
      Plans plans,
      CostTable costs,
      Outcomes outcomes,
      RefusalFormat refusal) {
    List<LimitSpec> rates = plans.base().specs().stream().filter(b -> b.role().isRate()).toList();
    String definition =
        name
            + " "
            + rates.stream().map(LimitSpec::rate).toList()
            + " by "
            + key
            + (scope.when().isEmpty() ? "" : " when " + scope.when())
            + (rates.stream().anyMatch(LimitSpec::isShadow) ? " in shadow" : "");
    boolean late = sources(key, plans, costs).anyMatch(source -> source.kind().isLate());
    return new Rule(name, scope, key, plans, costs, outcomes, refusal, definition, late);
  }

  /** A limit that applies only where code names it. */
  public static Rule of(String name, List<LimitSpec> specs) {
    KeyResolver key =
        new KeyResolver(
            name, List.of(ValueExtractor.IP), Normalization.NONE, KeyResolver.IfMissing.IP);
    return of(
        name,
        Scope.NOWHERE,
        key,
        Plans.of(new ResolvedPlan("", specs)),
        CostTable.ONE,
        Outcomes.ALL_ALIKE,
        RefusalFormat.USUAL);
  }

  /** All that it reads from a caller. */
  public List<ValueExtractor> sources() {
    return sources(key, plans, costs).toList();
  }

  /** Whether its plan or its cost is read from something that the application provides. */
  public boolean hasLateAmounts() {
    return Stream.concat(plans.source().stream(), costs.sources())
        .anyMatch(source -> source.kind().isLate());
  }

  /** The arguments that it reads from a method's call. */
  public List<Argument> arguments() {
    return sources(key, plans, costs)
        .filter(source -> source.kind() == ValueExtractor.Kind.ARG)
        .map(source -> Argument.parse(source.name()))
        .toList();
  }

  /** Whether code has made it from limits alone, so that its keys are whatever code passes. */
  @SuppressWarnings("ReferenceEquality") // the scope of a limit in a file is never the constant
  public boolean isFromCode() {
    return scope == Scope.NOWHERE;
  }

  /** Whether it never refuses. */
  public boolean isShadow() {
    return plans.base().specs().get(0).isShadow();
  }

  /** Whether it limits the calls in flight. */
  public boolean isConcurrency() {
    return plans.base().specs().stream().anyMatch(LimitSpec::isConcurrency);
  }

  /** Whether it guards calls to someone else's API. */
  public boolean isOutbound() {
    return plans.base().specs().get(0).options().outbound();
  }

  /** What it is called among the servers that share its counts. */
  public String sharedName() {
    return plans.base().specs().get(0).sharedName();
  }

  /**
   * What a caller owes, or null if the limit does not apply to the caller.
   *
   * @throws InvalidKeyException if the key cannot be determined, unless this is a shadow limit
   */
  public @Nullable Charge charge(InvocationContext invocation) {
    return charge(invocation, isShadow(), key -> false);
  }

  /**
   * Like {@link #charge(InvocationContext)}, under an operator's changes.
   *
   * @param lenient whether a caller whose key cannot be determined is to pass
   * @param changed whether a key is blocked or overridden, and so may owe something although it is
   *     exempt or its own plan is unlimited
   */
  public @Nullable Charge charge(
      InvocationContext invocation, boolean lenient, Predicate<String> changed) {
    try {
      ResolvedKey resolved = scope.includes(invocation) ? key.of(invocation) : null;
      if (resolved == null) {
        return null;
      }
      ResolvedPlan plan = plan(resolved, invocation);
      // What nothing counts need not be a number, so the cost is read after the plan.
      if (plan.specs().isEmpty() && !changed.test(resolved.key())) {
        return null;
      }
      Cost costSource = costs.of(invocation);
      InvocationContext readAgain = costSource.isRevised() ? invocation : null;
      return new Charge(this, readAgain, resolved, plan, costSource, costSource.of(invocation));
    } catch (InvalidKeyException e) {
      if (lenient) {
        return null;
      }
      throw e.in(name);
    }
  }

  /** The charge for a key and a cost that were passed to the Java API. */
  public Charge charge(ResolvedKey resolved, long cost) {
    return new Charge(this, null, resolved, plan(resolved), Cost.ONE, cost);
  }

  /** The plan of a key that was passed to the Java API, which has no request to read it from. */
  public ResolvedPlan plan(ResolvedKey resolved) {
    return plan(resolved, null);
  }

  private ResolvedPlan plan(ResolvedKey resolved, @Nullable InvocationContext invocation) {
    return scope.exemptions().coverKey(resolved.value())
        ? ResolvedPlan.UNLIMITED
        : plans.choose(resolved, invocation);
  }

  private static Stream<ValueExtractor> sources(KeyResolver key, Plans plans, CostTable costs) {
    return Stream.of(key.sources().stream(), plans.source().stream(), costs.sources())
        .flatMap(sources -> sources);
  }
}
