package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.request.Paths;
import dev.weir.internal.rules.request.Request;
import dev.weir.internal.rules.request.Response;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.support.LogThrottle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies the HTTP rules to a request, and answers it if it is refused. */
public final class HttpRateLimiter {
  /** How far a request has come. */
  public enum Stage {
    /** No filter has seen it, so the rules that need a user must wait. */
    ARRIVED,
    /** Whoever authenticates it has done so. */
    AUTHENTICATED
  }

  private static final String PREFLIGHT_CHARGED = "dev.weir.preflight";

  private final LogThrottle faultReport = LogThrottle.everyMinute();
  private final Supplier<Rules> rules;
  private final Supplier<HttpSettings> settings;
  private final Engine engine;

  /** Makes a gate that follows whichever rules and settings are in force. */
  public HttpRateLimiter(Supplier<Rules> rules, Supplier<HttpSettings> settings, Engine engine) {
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
  public void report(LimitResult result, Request request, Response response) {
    report(result, AppliedLimits.of(request), request, response);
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
      http.refusalFormat().send(refusal, accepted, response);
    }
    return Passage.CLOSED;
  }

  /** What the request has paid, under an HTTP rule, toward a method's charge. It counts once. */
  public long redeem(Request request, Charge charge) {
    return AppliedLimits.of(request).redeem(charge);
  }

  private Passage admitRequest(Request request, Response response, Stage stage) throws IOException {
    List<Rules.Match> matches = rules.get().matching(request.method(), Paths.readings(request));
    HttpSettings http = settings.get();
    if (matches.isEmpty() || http.exemptions().cover(caller(request, null))) {
      return Passage.OPEN;
    }
    AppliedLimits applied = AppliedLimits.of(request);
    List<Charge> charges = new ArrayList<>(matches.size());
    for (Rules.Match match : matches) {
      Rule rule = match.rule();
      if ((stage == Stage.AUTHENTICATED || !rule.late()) && !applied.has(rule)) {
        try {
          Charge charge = rule.charge(caller(request, match));
          if (charge != null) {
            applied.add(charge);
            charges.add(charge);
          }
        } catch (InvalidKeyException problem) {
          return refuse(Refusal.of(rule.name(), problem), request, response);
        }
      }
    }
    if (charges.isEmpty()) {
      return Passage.OPEN;
    }
    Reservation reservation = Reservation.decide(engine, charges);
    Passage passage = answer(reservation.result(), applied, request, response);
    return reservation.awaitsOutcome() ? new Passage.Provisional(reservation, response) : passage;
  }

  /** A preflight carries no credentials, and a browser sends it unasked. It has its own budget. */
  private Passage admitPreflight(Request request, Response response, String asked)
      throws IOException {
    List<List<String>> paths = Paths.readings(request);
    InvocationContext caller = caller(request, null);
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
    LimitResult result = engine.acquire(settings.get().preflights(), key, 1);
    return result.allowed()
        ? Passage.OPEN
        : answer(result, AppliedLimits.of(request), request, response);
  }

  private Passage answer(
      LimitResult result, AppliedLimits applied, Request request, Response response)
      throws IOException {
    report(result, applied, request, response);
    return result.allowed() ? Passage.OPEN : refuse(Refusal.of(result), request, response);
  }

  private void report(
      LimitResult result, AppliedLimits applied, Request request, Response response) {
    List<HeaderFormat> formats = settings.get().formats();
    if (result.spec().isShadow()
        || result.isUnavailable()
        || (formats.isEmpty() && result.allowed())) {
      return;
    }
    long earlier = applied.reported();
    if (!result.allowed() || result.remaining() <= earlier) {
      applied.report(result.remaining());
      for (HeaderFormat format : formats) {
        format.write(result, response);
      }
      if (earlier == Long.MAX_VALUE) {
        Cors.expose(formats, request, response);
      }
    }
  }

  private InvocationContext caller(Request request, Rules.@Nullable Match match) {
    return new InvocationContext(
        settings.get().callers(), request, null, match == null ? name -> null : match::variable);
  }
}
