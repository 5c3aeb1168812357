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
  private static final String PREFLIGHT_CHARGED = "dev.weir.preflight";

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
    boolean timed = overload.takes(call);
    Permit turnedAway = turnAway(call, timed);
    if (turnedAway != null) {
      return turnedAway;
    }
    Permit permit = permits.acquire(call, () -> charges(call));
    return timed ? overload.timing(call, permit) : permit;
  }

  @Override
  public CompletionStage<Permit> acquireAsync(Call call) {
    boolean timed = overload.takes(call);
    Permit turnedAway = turnAway(call, timed);
    if (turnedAway != null) {
      return CompletableFuture.completedFuture(turnedAway);
    }
    CompletableFuture<Permit> permit = permits.acquireAsync(call, () -> charges(call));
    return timed ? permit.thenApply(given -> overload.timing(call, given)) : permit;
  }

  @Override
  public int bodyBytesNeeded(Call call) {
    try {
      int maxBody = permits.settings().callers().maxBody();
      return rules.get().matching(call.method(), call).stream()
          .flatMap(match -> match.rule().sources().stream())
          .filter(source -> source.readsBody(call))
          .mapToInt(source -> source.bodyBytes(maxBody))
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

  private @Nullable Permit turnAway(Call call, boolean mayShed) {
    Permit blocked = blocks.refusal(call);
    return blocked == null && mayShed ? overload.refusal(call) : blocked;
  }

  private List<Charge> charges(Call call) {
    String preflight = Cors.preflightFor(call);
    if (preflight != null) {
      return preflightCharge(call, preflight);
    }
    List<Rules.Match> matches = rules.get().matching(call.method(), call);
    if (matches.isEmpty() || permits.settings().exemptions().cover(context(call, null))) {
      return List.of();
    }
    AppliedLimits applied = AppliedLimits.of(call);
    List<Charge> charges = new ArrayList<>(matches.size());
    for (Rules.Match match : matches) {
      Rule rule = match.rule();
      InvocationContext context = context(call, match);
      boolean due =
          !applied.has(rule)
              && !(rule.late() && LateLimits.mustWait(rule, context, call, permits.unapplied));
      Charge charge = due ? permits.plans.charge(rule, context) : null;
      if (charge != null) {
        applied.add(charge);
        charges.add(charge);
      }
    }
    return charges;
  }

  /** A preflight carries no credentials, and a browser sends it unasked. It has its own budget. */
  private List<Charge> preflightCharge(Call call, String askedMethod) {

    InvocationContext context = context(call, null);
    boolean limited =
        Stream.of(askedMethod, call.method())
            .flatMap(method -> rules.get().matching(method, call).stream())
            .anyMatch(match -> !match.rule().isShadow() && match.rule().scope().includes(context));
    if (!limited
        || permits.settings().exemptions().cover(context)
        || call.attribute(PREFLIGHT_CHARGED) != null) {
      return List.of();
    }
    call.setAttribute(PREFLIGHT_CHARGED, true);
    Rule preflights = permits.settings().preflights();
    return List.of(preflights.charge(preflights.key().of(String.valueOf(context.client())), 1));
  }

  private InvocationContext context(Call call, Rules.@Nullable Match match) {
    return InvocationContext.ofRequest(
        permits.settings().callers(), call, match == null ? name -> null : match::variable);
  }
}
