package dev.weir.internal.agent.method;

import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.rules.Charge;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The limited calls in progress on each thread. A call to {@code super}, or through a decorator,
 * meets one limit at two methods of the same name. It is charged at the outer, which pays for one
 * inner call: a loop over an overload still pays for each turn but the first.
 */
final class Calls {
  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<Stack> stacks = ThreadLocal.withInitial(Stack::new);

  Stack onThisThread() {
    return stacks.get();
  }

  private static boolean has(List<Charge> charges, Charge charge) {
    return charges.stream().anyMatch(charge::repeats);
  }

  static final class Stack {
    private @Nullable Call top;

    /** Those of the charges that the enclosing call has not already paid for. */
    List<Charge> unpaid(LimitedMethod method, List<Charge> charges) {
      Call outer = top;
      if (outer == null || !outer.isDelegatingTo(method)) {
        return charges;
      }
      List<Charge> paid = outer.credit;
      outer.credit = paid.stream().filter(charge -> !has(charges, charge)).toList();
      return charges.stream().filter(charge -> !has(paid, charge)).toList();
    }

    /** Notes a call that has paid for its charges. */
    Exit push(LimitedMethod method, List<Charge> charges) {
      Call call = new Call(this, method, charges);
      top = call;
      return call;
    }
  }

  private static final class Call implements Exit {
    private final Stack stack;
    private final @Nullable Call outer;
    private final LimitedMethod method;
    private final @Nullable Call delegator;
    private List<Charge> credit;

    Call(Stack stack, LimitedMethod method, List<Charge> credit) {
      this.stack = stack;
      this.outer = stack.top;
      this.method = method;
      this.delegator = outer != null && outer.isDelegatingTo(method) ? outer : null;
      this.credit = credit;
    }

    /** Recursion is not delegation, even by way of {@code super} or a decorator. */
    boolean isDelegatingTo(LimitedMethod inner) {
      return method.name().equals(inner.name())
          && !method.title().equals(inner.title())
          && (delegator == null || delegator.isDelegatingTo(inner));
    }

    @Override
    public @Nullable Object returned(@Nullable Object result) {
      stack.top = outer;
      return result;
    }

    @Override
    public Throwable threw(Throwable thrown) {
      stack.top = outer;
      return thrown;
    }
  }
}
