package dev.weir.samples.starter.webflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimitExceededException;
import dev.weir.testkit.Await;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What {@code @RateLimit} does in WebFlux, and how its refusals are answered. */
abstract class MethodScenario extends RouteScenario {
  private static final String TEXT = "text/plain";

  @Test
  void aHandlerThatReturnsAMonoReadsItsPath() {
    assertAllowsTwo("by-path", get("/limited/mono/1"), get("/limited/mono/2"));
  }

  @Test
  void aHandlerThatReturnsAFluxReadsAClaim() {
    assertAllowsTwo(
        "by-claim", as("ann.a", get("/limited/flux")), as("ann.b", get("/limited/flux")));
  }

  @Test
  void aPlainHandlerWithABodyIsChargedOnceToItsUser() {
    assertAllowsTwo(
        "plain",
        as("ann.a", post("/limited/plain", TEXT, "body")),
        as("bob.a", post("/limited/plain", TEXT, "body")));
  }

  @Test
  void aHandlerThatReturnsAFutureIsChargedOnce() {
    assertAllowsTwo(
        "later", get("/limited/future").apiKey("a"), get("/limited/future").apiKey("b"));
  }

  @Test
  void aPlainHandlerReadsItsArgumentWithoutBlockingAnEventLoop() {
    Request ann = post("/limited/argument", TEXT, "ann");

    assertThat(ann.send().allowance()).isEqualTo("1 of 2");
    assertThat(ann.send().body()).isEqualTo("ann");
    assertThat(ann.send().refusedBy()).isEqualTo("by-argument");
    assertThat(post("/limited/argument", TEXT, "bob").send().status()).isEqualTo(200);
  }

  @Test
  void aHandlerReadsAFormsField() {
    String form = "application/x-www-form-urlencoded";

    assertThat(post("/limited/form", form, "user=ann").statuses(2)).containsExactly(200, 429);
    assertThat(post("/limited/form", form, "user=bob").send().status()).isEqualTo(200);
  }

  @Test
  void whatAPlainHandlerThrowsIsCountedThoughAnAdviceAnswersIt() {
    for (int i = 0; i < 3; i++) {
      awaitStatus(200, post("/limited/login", TEXT, "right"));
    }
    awaitStatus(500, post("/limited/login", TEXT, "wrong"));
    awaitStatus(500, post("/limited/login", TEXT, "wrong"));

    assertThat(post("/limited/login", TEXT, "right").send().refusedBy()).isEqualTo("failed-logins");
  }

  @Test
  void aPlainHandlerFreesItsSlotAlsoIfItsArgumentsAreTurnedDown() {
    awaitStatus(400, get("/limited/slot?n=many"));
    awaitStatus(200, get("/limited/slot?n=1"));
    awaitStatus(200, get("/limited/slot?n=2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/function", "/function/body", "/caught/service"})
  void aServicesRefusalIsA429InSpiteOfCatchAlls(String path) {
    assertThat(get(path).apiKey(path).send().allowance()).isEqualTo("0 of 1");
    assertThat(get(path).apiKey(path).send().refusedBy()).isEqualTo("service");
  }

  @Test
  void aRefusalThatTheApplicationThrowsWrappedIsA429() {
    Response refused = get("/thrown").send();

    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.number("Retry-After")).isEqualTo(7);
  }

  @Test
  void anyOtherExceptionIsLeftToTheCatchAll() {
    assertThat(get("/caught/other").send().body()).isEqualTo("the controller's catch-all");
  }

  @Test
  void aHandlerThatNamesTheExceptionWinsEvenBehindACatchAll() {
    assertThat(get("/named/local").statuses(2)).containsExactly(200, 402);
    assertThat(get("/named/advice").send().body()).isEqualTo("GET own");
  }

  @Test
  void eachSubscriptionIsChargedAndARefusedOneRunsNothing() {
    Reports reports = context.getBean(Reports.class);
    Mono<Integer> report = reports.mono("ann");
    assertThat(reports.runs()).isZero();

    assertThat(List.of(report.block(), report.block())).containsExactly(1, 2);
    assertThatThrownBy(report::block).isInstanceOf(RateLimitExceededException.class);
    assertThat(reports.runs()).isEqualTo(2);
  }

  @Test
  void aPublisherAndAFutureFailWithTheirRefusal() {
    Reports reports = context.getBean(Reports.class);
    assertThat(Flux.from(reports.publisher("ann")).toIterable()).containsExactly(1, 2, 3);
    assertThat(reports.future("ann").join()).isEqualTo("ann");

    Flux<Integer> stream = Flux.from(reports.publisher("ann"));
    assertThatThrownBy(stream::blockLast).isInstanceOf(RateLimitExceededException.class);
    assertThatThrownBy(reports.future("ann")::join)
        .hasCauseInstanceOf(RateLimitExceededException.class);
  }

  @Test
  void aMonoHoldsItsSlotUntilItFailsOrIsCancelled() {
    Reports reports = context.getBean(Reports.class);
    AtomicBoolean running = new AtomicBoolean();
    Mono<String> next = reports.slot("ann", Mono.just("free")).onErrorReturn("taken");
    Disposable held =
        reports.slot("ann", Mono.<String>never().doFirst(() -> running.set(true))).subscribe();
    Await.until("it runs", running::get);
    assertThat(next.block()).isEqualTo("taken");

    held.dispose();
    awaitFree(next);
    Mono<String> failing = reports.slot("bob", Mono.error(new IllegalStateException()));
    assertThatThrownBy(failing::block).isInstanceOf(IllegalStateException.class);
    awaitFree(reports.slot("bob", Mono.just("free")).onErrorReturn("taken"));
  }

  @Test
  void aCallThatIsCancelledWhileItWaitsFreesItsSlot() {
    Mono<String> call = context.getBean(Reports.class).inTurn("free").onErrorReturn("taken");
    assertThat(call.block()).isEqualTo("free");

    call.subscribe().dispose();
    awaitFree(call);
  }

  private static void awaitFree(Mono<String> call) {
    Await.until("the slot is free", Duration.ofSeconds(8), () -> "free".equals(call.block()));
  }

  private static void assertAllowsTwo(String limit, Request request, Request other) {
    Response first = request.send();
    assertThat(first.allowance()).isEqualTo("1 of 2");
    assertThat(first.body()).startsWith("reactor-http-");
    assertThat(request.send().allowance()).isEqualTo("0 of 2");
    assertThat(request.send().refusedBy()).isEqualTo(limit);
    assertThat(other.send().allowance()).isEqualTo("1 of 2");
  }
}
