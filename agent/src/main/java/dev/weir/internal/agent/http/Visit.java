package dev.weir.internal.agent.http;

import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.http.Refusal;
import dev.weir.internal.request.Request;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.servlet.Exchange;
import dev.weir.internal.store.Verdict;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's stay in one filter chain or servlet. Visits nest, and the inner ones see the request
 * as filters have wrapped it. A refusal that leaves a visit becomes its response.
 */
public final class Visit implements Exit {
  private final Visits visits;
  private final @Nullable Visit outer;
  private final Exchange exchange;

  /** Containers ignore headers set during an include, so its verdict waits for the includer. */
  private @Nullable Verdict unreported;

  Visit(Visits visits, @Nullable Visit outer, Exchange exchange) {
    this.visits = visits;
    this.outer = outer;
    this.exchange = exchange;
  }

  /** The request. */
  public Request request() {
    return exchange;
  }

  /** Whether the request has paid this limit as an HTTP rule. That covers one call. */
  public boolean redeem(Rule rule, String key) {
    return !rule.scope().routes().isEmpty() && visits.gate.redeem(exchange, rule, key);
  }

  /** Tells the client where it stands with the limit of a method. */
  public void report(Verdict verdict) {
    if (isIncluded()) {
      postpone(verdict);
    } else {
      visits.gate.report(verdict, exchange);
    }
  }

  @Override
  public @Nullable Object returned(@Nullable Object result) {
    leave();
    return result;
  }

  @Override
  public @Nullable Throwable threw(Throwable thrown) {
    leave();
    Throwable exception = Refusals.within(thrown);
    // An included servlet cannot set a status, so its refusal is for the one that includes it.
    if (exception == null || isIncluded() || exchange.isCommitted()) {
      return thrown;
    }
    Refusal refusal = Refusals.read(exception);
    try {
      visits.gate.refuse(refusal, exchange);
      return null;
    } catch (IOException clientGone) {
      return clientGone;
    }
  }

  private void leave() {
    visits.setCurrent(outer);
    if (unreported == null) {
      return;
    }
    if (!isIncluded()) {
      visits.gate.report(unreported, exchange);
    } else if (outer != null) {
      outer.postpone(unreported);
    }
  }

  private void postpone(Verdict verdict) {
    unreported = unreported == null ? verdict : Verdict.tightest(List.of(unreported, verdict));
  }

  private boolean isIncluded() {
    return exchange.dispatch() == Exchange.Dispatch.INCLUDE;
  }
}
