package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.enforce.Reservation;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.store.LimitResult;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The limits of a rules file on a bench, and requests that meet them. */
final class Site {
  static final int ATTEMPTS = 30;

  private final Bench bench;
  private final Configuration configuration;

  /** Takes the lines under {@code limits}. */
  Site(Bench bench, String... limits) {
    String text = "limits:\n" + String.join("\n", limits).indent(2);
    this.bench = bench;
    this.configuration = Configuration.parse(new FileText("weir.yaml", text), Map.of());
  }

  static Outcome status(int status) {
    return new Outcome(status, null, null);
  }

  RateLimiter limiter(String name) {
    return bench.limiter(() -> configuration.rules().named(name).orElseThrow());
  }

  /** Decides on a request whose work has yet to end. */
  Reservation begin(PlainRequest request) {
    InvocationContext caller =
        InvocationContext.of(configuration.http().callers(), request, List.of(), List.of());
    List<Charge> charges =
        configuration.rules().matching(request.method(), request).stream()
            .map(match -> match.rule().charge(caller))
            .toList();
    Reservation reservation = Reservation.make(bench.decider(), charges);
    assertThat(reservation.result().degraded()).isFalse();
    return reservation;
  }

  Reservation begin() {
    return begin(new PlainRequest("GET /"));
  }

  LimitResult serve(PlainRequest request, Outcome outcome) {
    Reservation reservation = begin(request);
    if (reservation.result().allowed()) {
      reservation.settle(outcome).join();
    }
    return reservation.result();
  }

  LimitResult serve(int status) {
    return serve(new PlainRequest("GET /"), status(status));
  }

  /** How many of {@link #ATTEMPTS} pass. */
  static int admitted(Supplier<Decision> attempt) {
    int admitted = 0;
    for (int i = 0; i < ATTEMPTS; i++) {
      admitted += attempt.get().allowed() ? 1 : 0;
    }
    return admitted;
  }

  int admitted(int status) {
    return admitted(() -> serve(status));
  }

  int admitted(PlainRequest request) {
    return admitted(() -> serve(request, status(200)));
  }
}
