package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.rules.key.Unreadable;
import dev.weir.internal.rules.request.Paths;
import dev.weir.internal.rules.request.Request;
import dev.weir.internal.rules.request.Response;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.support.Occasionally;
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

  private static final String PREFLIGHT_CHARGED = "dev.weir.preflight";

  private final Occasionally faultReport = Occasionally.everyMinute();
  private final Supplier<Rules> rules;
  private final Supplier<HttpSettings> settings;
  private final Engine engine;

  /** Makes a gate that follows whichever rules and settings are in force. */
  public Gate(Supplier<Rules> rules, Supplier<HttpSettings> settings, Engine engine) {
    this.rules = rules;
    this.settings = settings;
    this.engine = engine;
  }

  /** Decides whether the request may go on. */
  public Passage admit(Request request, Response response, Stage stage) throws IOException {
    try {
      String asked = Cors.preflightFor(request);
      return asked == null
          ? admitRequest(request, response, stage)
          : admitPreflight(request, response, asked);
    } catch (RuntimeException e) {
      if (faultReport.due()) {
        LOG.error("Weir failed on a request, and let it through", e);
      }
      return Passage.OPEN;
    }
  }

  /** Whether some rule is applied only at {@link Stage#AUTHENTICATED}. */
  public boolean hasLateRules() {
    return rules.get().anyLate();
  }

  /** Tells the client where it stands, unless it has been told of a tighter limit. */
  public void report(Verdict verdict, Request request, Response response) {
    report(verdict, Ledger.of(request), request, response);
  }

  /** Answers with a refusal, unless the response is already on its way. */
  public Passage refuse(Refusal refusal, @Nullable Request request, Response response)
      throws IOException {
    if (!response.isCommitted()) {
      HttpSettings http = settings.get();
      if (request != null) {
        Cors.allow(http.origins(), request, response);
      }
      List<String> accepted = request == null ? List.of() : request.headers("Accept");
      http.refusalForm().send(refusal, accepted, response);
    }
    return Passage.CLOSED;
  }

  /** What the request has paid, under an HTTP rule, toward a method's charge. It counts once. */
  public long redeem(Request request, Charge charge) {
    return Ledger.of(request).redeem(charge);
  }

  private Passage admitRequest(Request request, Response response, Stage stage) throws IOException {
    List<Rules.Match> matches = rules.get().matching(request.method(), Paths.readings(request));
    HttpSettings http = settings.get();
    if (matches.isEmpty() || http.exemptions().cover(caller(request, null))) {
      return Passage.OPEN;
    }
    Ledger ledger = Ledger.of(request);
    List<Charge> charges = new ArrayList<>(matches.size());
    for (Rules.Match match : matches) {
      Rule rule = match.rule();
      if ((stage == Stage.AUTHENTICATED || !rule.late()) && !ledger.has(rule)) {
        try {
          Charge charge = rule.charge(caller(request, match));
          if (charge != null) {
            ledger.add(charge);
            charges.add(charge);
          }
        } catch (Unreadable problem) {
          return refuse(Refusal.of(rule.name(), problem), request, response);
        }
      }
    }
    if (charges.isEmpty()) {
      return Passage.OPEN;
    }
    Admission admission = Admission.decide(engine, charges);
    Passage passage = answer(admission.verdict(), ledger, request, response);
    return admission.awaitsOutcome() ? new Passage.Provisional(admission, response) : passage;
  }

  /** A preflight carries no credentials, and a browser sends it unasked. It has its own budget. */
  private Passage admitPreflight(Request request, Response response, String asked)
      throws IOException {
    List<List<String>> paths = Paths.readings(request);
    Caller caller = caller(request, null);
    boolean limited =
        List.of(asked, request.method()).stream()
            .flatMap(method -> rules.get().matching(method, paths).stream())
            .anyMatch(match -> !match.rule().isShadow() && match.rule().scope().includes(caller));
    if (!limited
        || settings.get().exemptions().cover(caller)
        || request.attribute(PREFLIGHT_CHARGED) != null) {
      return Passage.OPEN;
    }
    request.setAttribute(PREFLIGHT_CHARGED, true);
    String key = Keys.of(String.valueOf(caller.client()));
    Verdict verdict = engine.acquire(settings.get().preflights(), key, 1);
    return verdict.allowed()
        ? Passage.OPEN
        : answer(verdict, Ledger.of(request), request, response);
  }

  private Passage answer(Verdict verdict, Ledger ledger, Request request, Response response)
      throws IOException {
    report(verdict, ledger, request, response);
    return verdict.allowed() ? Passage.OPEN : refuse(Refusal.of(verdict), request, response);
  }

  private void report(Verdict verdict, Ledger ledger, Request request, Response response) {
    List<Dialect> dialects = settings.get().dialects();
    if (verdict.budget().isShadow()
        || verdict.isUnavailable()
        || (dialects.isEmpty() && verdict.allowed())) {
      return;
    }
    long earlier = ledger.reported();
    if (!verdict.allowed() || verdict.remaining() <= earlier) {
      ledger.report(verdict.remaining());
      for (Dialect dialect : dialects) {
        dialect.write(verdict, response);
      }
      if (earlier == Long.MAX_VALUE) {
        Cors.expose(dialects, request, response);
      }
    }
  }

  private Caller caller(Request request, Rules.@Nullable Match match) {
    return new Caller(
        settings.get().callers(), request, null, match == null ? name -> null : match::variable);
  }
}
