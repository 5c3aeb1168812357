package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvocationContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out which limits a call of one method owes something to.
 *
 * @param title tells the method from every other
 * @param name the method's own
 * @param rules its limits, as they are now
 */
public record MethodRateLimiter(
    String title, String name, Supplier<List<Rule>> rules, Permits permits, RunningCalls calls)
    implements MethodGuard {

  @Override
  public Permit acquire(@Nullable Call request, @Nullable Object[] arguments) {
    RunningCalls.Frame frame = calls.frameFor(this);
    Permit permit = permits.acquire(request, () -> frame.unpaid(charges(request, arguments)));
    return permit.refusal() == null ? frame.enter(permit) : permit;
  }

  @Override
  public CompletionStage<Permit> acquireAsync(
      @Nullable Call request, @Nullable Object[] arguments) {
    return permits.acquireAsync(request, () -> charges(request, arguments));
  }

  @Override
  public String toString() {
    return rules.get().stream().map(Rule::definition).toList().toString();
  }

  private List<Charge> charges(@Nullable Call request, @Nullable Object[] arguments) {
    HttpSettings http = permits.settings();
    InvocationContext context =
        InvocationContext.of(http.callers(), request, Arrays.asList(arguments));
    if (http.exemptions().cover(context)) {
      return List.of();
    }
    List<Charge> charges = new ArrayList<>(2);
    for (Rule rule : rules.get()) {
      Charge charge = rule.charge(context);
      if (charge != null && request != null && !rule.scope().routes().isEmpty()) {
        // The request may have paid the same limit on its way in.
        charge = charge.less(AppliedLimits.of(request).redeem(charge));
      }
      if (charge != null) {
        charges.add(charge);
      }
    }
    return charges;
  }
}
