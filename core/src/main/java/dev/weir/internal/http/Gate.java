package dev.weir.internal.http;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.key.Caller;
import dev.weir.internal.key.Source;
import dev.weir.internal.log.Occasionally;
import dev.weir.internal.request.Request;
import dev.weir.internal.request.Response;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies the HTTP rules to a request, and answers it if it is refused. */
public final class Gate {
  /** How far a request has come. */
  public enum Stage {
    /** No filter has seen it, so the rules that need a user must wait. */
    ARRIVED,
    /** Whoever authenticates it has done so. */
    AUTHENTICATED
  }

  private final Supplier<Rules> rules;
  private final Engine engine;
  private final Occasionally faultReport = Occasionally.everyMinute();

  /** Makes a gate that follows whichever rules are in force. */
  public Gate(Supplier<Rules> rules, Engine engine) {
    this.rules = rules;
    this.engine = engine;
  }

  /** Whether the request may go on. If not, it has been answered. */
  public boolean admit(Request request, Response response, Stage stage) throws IOException {
    Verdict verdict;
    try {
      verdict = decide(request, stage);
      if (verdict == null) {
        return true;
      }
      report(verdict, response);
      if (verdict.allowed()) {
        return true;
      }
    } catch (RuntimeException e) {
      if (faultReport.due()) {
        LOG.error("Weir failed on a request, and let it through", e);
      }
      return true;
    }
    refuse(new Refusal(verdict.budget().name(), verdict.retryMillis()), response);
    return false;
  }

  /** Tells the client where it stands with a limit. */
  public void report(Verdict verdict, Response response) {
    LimitHeaders.write(verdict, response);
  }

  /** Answers with a refusal, unless the response is already on its way. */
  public void refuse(Refusal refusal, Response response) throws IOException {
    if (!response.isCommitted()) {
      refusal.send(response);
    }
  }

  /** Whether the request has been charged to the rule under this key. It says so only once. */
  public boolean redeem(Request request, Rule rule, String key) {
    return Ledger.of(request).redeem(rule, key);
  }

  private @Nullable Verdict decide(Request request, Stage stage) {
    List<Rule> matching = rules.get().matching(request.method(), request.path());
    if (matching.isEmpty()) {
      return null;
    }
    Ledger ledger = Ledger.of(request);
    Caller caller = Caller.of(request);
    List<Claim> claims = new ArrayList<>(matching.size());
    for (Rule rule : matching) {
      boolean early = stage == Stage.ARRIVED && rule.key().needs(Source.Need.AUTHENTICATED_REQUEST);
      if (!early && rule.scope().includes(request) && !ledger.has(rule)) {
        String key = rule.key().of(caller);
        ledger.add(rule, key);
        rule.claim(key, 1, claims);
      }
    }
    return claims.isEmpty() ? null : Verdict.tightest(engine.decide(Action.ACQUIRE, claims));
  }
}
