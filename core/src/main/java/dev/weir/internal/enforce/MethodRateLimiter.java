package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvocationContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which limits a call of one method owes something to.
 *
 * @param title tells the method from every other
 * @param name the method's own
 * @param parameterNames the method's, if they are known
 * @param handler whether it answers a request, which has therefore done no work before it
 * @param limits its limits, as they are now
 */
public record MethodRateLimiter(
    String title,
    String name,
    List<String> parameterNames,
    boolean handler,
    Supplier<MethodLimits> limits,
    Permits permits,
    RunningCalls calls)
    implements MethodGuard {

  /** The subject under which a limit is listed if its conditions have had no request to test. */
  public static String outsideRequests(Rule rule) {
    return "limit \"" + rule.name() + "\" on calls outside a request";
  }

  @Override
  public Permit acquire(@Nullable Call request, @Nullable Object @Nullable [] arguments) {
    MethodLimits now = limits.get();
    return acquire(now, request, () -> charges(now.rules(), request, arguments));
  }

  Permit acquire(MethodLimits now, @Nullable Call request, Supplier<List<Charge>> charges) {
    if (now.mistakes() != null) {
      throw MethodLimits.failure(title, now.mistakes());
    }
    RunningCalls.Frame frame = calls.frameFor(this);
    Permit permit = permits.acquire(request, () -> frame.unpaid(unpaid(request, charges.get())));
    noted(request, permit);
    return permit.refusal() == null ? frame.enter(permit) : permit;
  }

  @Override
  public CompletionStage<Permit> acquireAsync(
      @Nullable Call request, @Nullable Object @Nullable [] arguments) {
    MethodLimits now = limits.get();
    return acquireAsync(now, request, () -> charges(now.rules(), request, arguments));
  }

  CompletionStage<Permit> acquireAsync(
      MethodLimits now, @Nullable Call request, Supplier<List<Charge>> charges) {
    if (now.mistakes() != null) {
      return CompletableFuture.failedFuture(MethodLimits.failure(title, now.mistakes()));
    }
    return permits
        .acquireAsync(request, () -> unpaid(request, charges.get()))
        .thenApply(permit -> noted(request, permit));
  }

  @Override
  public Set<String> sources() {
    return limits.get().rules().stream()
        .flatMap(rule -> rule.sources().stream())
        .map(Object::toString)
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public Optional<MethodGuard> only(boolean outbound) {
    return limits.get().only(outbound).map(this::under);
  }

  @Override
  public MethodGuard forAttempts(@Nullable Call request, @Nullable Object @Nullable [] arguments) {
    MethodLimits now = limits.get();
    return Attempts.read(under(now), () -> charges(now.rules(), request, arguments));
  }

  MethodRateLimiter under(MethodLimits fixed) {
    return new MethodRateLimiter(title, name, parameterNames, handler, () -> fixed, permits, calls);
  }

  @Override
  public String toString() {
    return limits.get().rules().stream().map(Rule::definition).toList().toString();
  }

  private Permit noted(@Nullable Call request, Permit permit) {
    if (handler && permit.refusal() == null) {
      EarlierCharges.keep(request, permits);
    } else if (handler) {
      EarlierCharges.giveBack(request, permits);
    }
    try {
      ThrownRefusals.note(request, permit.refusal());
    } catch (RuntimeException e) {
      permits.reportFault(e);
    }
    return permit;
  }

  private List<Charge> charges(
      List<Rule> rules, @Nullable Call request, @Nullable Object @Nullable [] arguments) {
    HttpSettings http = permits.settings();
    InvocationContext context =
        InvocationContext.of(
            http.callers(),
            request,
            arguments == null ? List.of() : Arrays.asList(arguments),
            parameterNames);
    if (http.exemptions().cover(context)) {
      return List.of();
    }
    if (rules.size() == 1) {
      Charge only = owed(rules.get(0), context);
      return only == null ? List.of() : List.of(only);
    }
    return rules.stream().map(rule -> owed(rule, context)).filter(Objects::nonNull).toList();
  }

  private @Nullable Charge owed(Rule rule, InvocationContext context) {
    Charge charge = permits.plans.charge(rule, context);
    if (context.request() == null && !rule.scope().when().isEmpty()) {
      permits.unapplied.report(
          outsideRequests(rule),
          "its when needs a request to test. Call the method on the request's thread, or give such"
              + " calls a limit without when");
    }
    return charge;
  }

  /** The request may have paid the same limit on its way in. */
  private static List<Charge> unpaid(@Nullable Call request, List<Charge> charges) {
    if (request == null || (charges.size() == 1 && !hasRoutes(charges.get(0)))) {
      return charges;
    }
    return charges.stream()
        .map(each -> hasRoutes(each) ? each.less(AppliedLimits.of(request).redeem(each)) : each)
        .filter(Objects::nonNull)
        .toList();
  }

  private static boolean hasRoutes(Charge charge) {
    return !charge.rule().scope().routes().isEmpty();
  }
}
