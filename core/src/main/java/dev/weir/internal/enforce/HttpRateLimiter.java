package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.adapter.Guard;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.key.InvocationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which limits a request owes something to. */
public record HttpRateLimiter(
    Supplier<Rules> rules, Permits permits, Blocks blocks, OverloadGate overload) implements Guard {

  /** Makes one outside a running Weir, where nobody is blocked or shed. */
  public HttpRateLimiter(Supplier<Rules> rules, Permits permits) {
    this(
        rules,
        permits,
        new Blocks(permits, name -> null, new Metrics(List.of())),
        new OverloadGate(Optional::empty, permits, new Metrics(List.of())));
  }

  @Override
  public Permit acquire(Call call) {
    InvocationContext context = InvocationContext.ofRequest(permits.settings().callers(), call);
    boolean timed = overload.takes(call);
    Permit turnedAway = turnAway(call, context, timed);
    return finish(
        call,
        turnedAway == null ? permits.acquire(call, () -> charges(call, context)) : turnedAway,
        timed);
  }

  @Override
  public CompletionStage<Permit> acquireAsync(Call call) {
    InvocationContext context = InvocationContext.ofRequest(permits.settings().callers(), call);
    boolean timed = overload.takes(call);
    Permit turnedAway = turnAway(call, context, timed);
    CompletableFuture<Permit> permit =
        turnedAway == null
            ? permits.acquireAsync(call, () -> charges(call, context))
            : CompletableFuture.completedFuture(turnedAway);
    return permit.thenApply(given -> finish(call, given, timed));
  }

  @Override
  public int bodyBytesNeeded(Call call) {
    try {
      return rules.get().matching(call.method(), call).stream()
          .flatMap(match -> match.rule().sources().stream())
          .filter(source -> source.readsBody(call))
          .mapToInt(source -> source.maxBody(permits.settings().callers()))
          .max()
          .orElse(0);
    } catch (RuntimeException e) {
      // The same fault meets the acquisition that follows, which reports it.
      return 0;
    }
  }

  @Override
  public @Nullable Refusal refusal(Call call, Throwable failure) {
    Throwable exception = ThrownRefusals.within(failure);
    try {
      return exception == null
          ? null
          : ThrownRefusals.read(exception, call, rules.get(), permits.settings());
    } catch (ReflectiveOperationException | RuntimeException e) {
      permits.reportFault(e);
      return null;
    }
  }

  private Permit finish(Call call, Permit permit, boolean timed) {
    if (permit.refusal() != null) {
      EarlierCharges.giveBack(call, permits);
    }
    return timed ? overload.timing(call, permit) : permit;
  }

  private @Nullable Permit turnAway(Call call, InvocationContext context, boolean mayShed) {
    Permit blocked = blocks.refusal(call, context);
    return blocked == null && mayShed ? overload.refusal(call, context) : blocked;
  }

  private List<Charge> charges(Call call, InvocationContext context) {
    String preflight = Cors.preflightFor(call);
    if (preflight != null) {
      return preflightCharge(call, context, preflight);
    }
    List<Rules.Match> matches = rules.get().matching(call.method(), call, context.paths());
    if (matches.isEmpty() || permits.settings().exemptions().cover(context)) {
      return List.of();
    }
    AppliedLimits applied = AppliedLimits.of(call);
    List<Charge> charges = new ArrayList<>(matches.size());
    for (int i = 0; i < matches.size(); i++) {
      Rules.Match match = matches.get(i);
      Rule rule = match.rule();
      context.matching(match);
      boolean due =
          !applied.has(rule)
              && !(rule.late() && LateLimits.mustWait(rule, context, call, permits.unapplied));
      Charge charge = due ? permits.plans.charge(rule, context) : null;
      if (charge != null) {

        charges.add(charge);
      }
    }
    return charges;
  }

  /** A preflight carries no credentials, and a browser sends it unasked. It has its own budget. */
  private List<Charge> preflightCharge(Call call, InvocationContext context, String askedMethod) {

    boolean limited =
        Stream.of(askedMethod, call.method())
            .flatMap(method -> rules.get().matching(method, call).stream())
            .anyMatch(match -> !match.rule().isShadow() && match.rule().scope().includes(context));
    if (!limited
        || permits.settings().exemptions().cover(context)
        || AppliedLimits.of(call).has(permits.settings().preflights())) {
      return List.of();
    }

    Rule preflights = permits.settings().preflights();
    return List.of(preflights.charge(preflights.key().of(String.valueOf(context.client())), 1));
  }
}
