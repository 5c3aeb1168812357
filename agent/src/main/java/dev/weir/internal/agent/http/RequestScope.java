package dev.weir.internal.agent.http;

import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.enforce.Passage;
import dev.weir.internal.enforce.Refusal;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.request.Request;
import dev.weir.internal.servlet.Exchange;
import dev.weir.internal.store.LimitResult;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's stay in one filter chain or servlet. Visits nest, and the inner ones see the request
 * as filters have wrapped it. A refusal that leaves a visit becomes its response.
 */
public final class RequestScope implements Exit {
  private final RequestScopes scopes;
  private final @Nullable RequestScope outer;
  private final Exchange exchange;
  private final Passage passage;

  /** Containers ignore headers set during an include, so its result waits for the includer. */
  private @Nullable LimitResult unreported;

  RequestScope(
      RequestScopes scopes, @Nullable RequestScope outer, Exchange exchange, Passage passage) {
    this.passage = passage;
    this.scopes = scopes;
    this.outer = outer;
    this.exchange = exchange;
  }

  /** The request. */
  public Request request() {
    return exchange;
  }

  /** What is left of a method's charge, if the request has paid the same limit as an HTTP rule. */
  public @Nullable Charge unpaid(Charge charge) {
    return charge.rule().scope().routes().isEmpty()
        ? charge
        : charge.less(scopes.httpLimiter.redeem(exchange, charge));
  }

  /** Tells the client where it stands with the limit of a method. */
  public void report(LimitResult result) {
    if (isIncluded()) {
      postpone(result);
    } else {
      scopes.httpLimiter.report(result, exchange, exchange);
    }
  }

  /**
   * Whether the gate would find nothing new in an inner visit: no rule waits for authentication,
   * and nobody has wrapped or forwarded the request that it judged on arrival.
   */
  @SuppressWarnings("ReferenceEquality") // a wrapper may pass equals on
  boolean settles(Exchange inner) {
    if (outer != null) {
      return outer.settles(inner);
    }
    return inner.original() == exchange.original()
        && inner.dispatch() == Exchange.Dispatch.REQUEST
        && !scopes.httpLimiter.hasLateRules();
  }

  @Override
  public @Nullable Object returned(@Nullable Object result) {
    leave();
    exchange.leave(passage, null);
    return result;
  }

  @Override
  public @Nullable Throwable threw(Throwable thrown) {
    leave();
    Throwable unanswered = answer(thrown);
    exchange.leave(passage, unanswered);
    return unanswered;
  }

  private @Nullable Throwable answer(Throwable thrown) {
    Throwable exception = Refusals.within(thrown);
    // An included servlet cannot set a status, so its refusal is for the one that includes it.
    if (exception == null || isIncluded() || exchange.isCommitted()) {
      return thrown;
    }
    Refusal refusal = Refusals.read(exception, exchange);
    try {
      scopes.httpLimiter.refuse(refusal, exchange, exchange);
      return null;
    } catch (IOException clientGone) {
      return clientGone;
    }
  }

  private void leave() {
    scopes.setCurrent(outer);
    if (unreported == null) {
      return;
    }
    if (!isIncluded()) {
      scopes.httpLimiter.report(unreported, exchange, exchange);
    } else if (outer != null) {
      outer.postpone(unreported);
    }
  }

  private void postpone(LimitResult result) {
    unreported = unreported == null ? result : LimitResult.tightest(List.of(unreported, result));
  }

  private boolean isIncluded() {
    return exchange.dispatch() == Exchange.Dispatch.INCLUDE;
  }
}
