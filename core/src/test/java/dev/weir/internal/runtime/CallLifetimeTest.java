package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.support.Logged;
import dev.weir.testkit.Await;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.ConnectableFlux;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A limit follows the work that a method's result stands for, with the real libraries. */
class CallLifetimeTest {
  private static final Map<String, String> ONE_AT_A_TIME =
      Map.of("algorithm", "concurrency", "max", "1", "key", "global");

  private static final Map<String, String> LOGINS =
      Map.of(
          "value", "2/d", "key", "global", "count", "exception:IOException", "clear-on", "success");

  /** A type of stream, and the ways to it from a Mono and back. */
  record Kind<T>(
      Class<T> type, Function<Mono<String>, T> from, Function<T, Publisher<?>> toPublisher) {
    Flux<Object> returnedBy(MethodGuard guard, Mono<String> work) {
      return Flux.from(toPublisher.apply(call(guard, type, from.apply(work))));
    }

    @Override
    public String toString() {
      return type.getName();
    }
  }

  @AutoClose private final WeirRuntime runtime = new WeirRuntime(Configuration.empty());
  private final MethodGuard single = guard(ONE_AT_A_TIME);
  private final Sinks.One<String> work = Sinks.one();

  @SuppressWarnings({"unchecked", "rawtypes"}) // a class literal has no type arguments
  static Stream<Kind<?>> kinds() {
    return Stream.of(
        new Kind<>(Mono.class, mono -> mono, mono -> mono),
        new Kind<>(Flux.class, Mono::flux, flux -> flux),
        new Kind<>(Publisher.class, mono -> (Publisher<String>) mono::subscribe, each -> each),
        new Kind<>(Flow.Publisher.class, FlowAdapters::toFlowPublisher, FlowAdapters::toPublisher),
        new Kind<>(Flowable.class, Flowable::fromPublisher, each -> each),
        new Kind<>(
            Observable.class, Observable::fromPublisher, each -> each.singleElement().toFlowable()),
        new Kind<>(Single.class, Single::fromPublisher, Single::toFlowable),
        new Kind<>(Maybe.class, Maybe::fromPublisher, Maybe::toFlowable),
        new Kind<>(
            Completable.class,
            Completable::fromPublisher,
            each -> each.toSingleDefault("done").toFlowable()),
        new Kind<>(
            Uni.class,
            mono -> Uni.createFrom().publisher(FlowAdapters.toFlowPublisher(mono)),
            uni -> FlowAdapters.toPublisher(uni.toMulti())),
        new Kind<>(
            Multi.class,
            mono -> Multi.createFrom().publisher(FlowAdapters.toFlowPublisher(mono)),
            FlowAdapters::toPublisher));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void slotIsHeldUntilTheStreamEndsAndIsFreeWhenItsSubscriberHearsOfThat(Kind<?> kind) {
    List<Object> heard = new ArrayList<>();
    Flux<Object> stream = kind.returnedBy(single, work.asMono());
    assertThat(passes(single)).isFalse();
    stream.subscribe(heard::add, heard::add, () -> heard.add(passes(single)));
    assertThat(passes(single)).isFalse();

    work.tryEmitValue("done").orThrow();

    assertThat(heard).containsExactly("done", true);
    assertThat(runtime.unapplied().all()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void cancellingFreesTheSlot(Kind<?> kind) {
    Disposable subscription = kind.returnedBy(single, work.asMono()).subscribe();
    assertThat(passes(single)).isFalse();

    subscription.dispose();

    assertThat(passes(single)).isTrue();
    assertThat(work.currentSubscriberCount()).isZero();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void failingFreesTheSlotAndTheSubscriberGetsTheSameError(Kind<?> kind) {
    List<Object> heard = new ArrayList<>();
    IOException failure = new IOException("broken");
    kind.returnedBy(single, work.asMono()).subscribe(heard::add, heard::add);

    work.tryEmitError(failure).orThrow();

    assertThat(heard).containsExactly(failure);
    assertThat(passes(single)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void onlyAStreamThatFailsCountsAsAnException(Kind<?> kind) {
    MethodGuard failures =
        guard(Map.of("value", "1/d", "key", "global", "count", "exception:IOException"));

    assertThat(kind.returnedBy(failures, Mono.just("done")).blockLast()).isEqualTo("done");
    assertThat(passes(failures)).isTrue();
    kind.returnedBy(failures, Mono.error(new IOException())).onErrorComplete().blockLast();
    assertThat(passes(failures)).isFalse();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void cancelledStreamKeepsItsChargeAndClearsNothing(Kind<?> kind) {
    MethodGuard logins = guard(LOGINS);
    acquire(logins).complete(0, new IOException());

    kind.returnedBy(logins, work.asMono()).subscribe().dispose();

    assertThat(passes(logins)).isFalse();
  }

  @Test
  void cancelledFutureKeepsItsChargeAndClearsNothing() {
    MethodGuard logins = guard(LOGINS);
    acquire(logins).complete(0, new IOException());

    call(logins, Future.class, new CompletableFuture<>()).cancel(false);

    assertThat(passes(logins)).isFalse();
  }

  @Test
  void monoThatIsCancelledOnceItHasGivenItsValueHasSucceeded() {
    MethodGuard logins = guard(LOGINS);
    acquire(logins).complete(0, new IOException());

    Mono<?> login = call(logins, Mono.class, Mono.just("welcome").hide());
    login.flux().take(1, false).blockLast();

    assertThat(passes(logins)).isTrue();
  }

  @Test
  void resultIsUntouchedIfNothingAwaitsItsEnd() {
    MethodGuard rate = guard(Map.of("value", "5/d", "key", "global"));
    Mono<String> mono = work.asMono();

    assertThat((Object) call(rate, Mono.class, mono)).isSameAs(mono);
    call(rate, Future.class, new FutureTask<>(() -> 1));
    assertThat(runtime.unapplied().all()).isEmpty();
  }

  @Test
  void streamThatIsDroppedUnsubscribedGivesItsSlotBack() {
    call(single, Mono.class, Mono.never());

    Await.until(
        "the slot is free",
        () -> {
          System.gc();
          return passes(single);
        });
  }

  @Test
  void callableHoldsItsSlotUntilItHasRun() throws Exception {
    Callable<?> task = call(single, Callable.class, () -> passes(single));
    assertThat(passes(single)).isFalse();
    assertThat(task.call()).isEqualTo(false);

    Callable<?> failing = call(single, Callable.class, () -> Integer.parseInt("none"));
    assertThatThrownBy(failing::call).isInstanceOf(NumberFormatException.class);
    assertThat(passes(single)).isTrue();
  }

  @Test
  void stageIsReturnedItselfAndHoldsItsSlot() {
    CompletableFuture<String> stage = new CompletableFuture<>();

    assertThat((Object) call(single, Future.class, stage)).isSameAs(stage);
    assertThat(passes(single)).isFalse();
    stage.complete("done");
    assertThat(passes(single)).isTrue();
  }

  static Stream<Map.Entry<Class<?>, Object>> unfollowed() {
    return Stream.of(
        Map.entry(Future.class, new FutureTask<>(() -> 1)),
        Map.entry(ConnectableFlux.class, Flux.never().publish()),
        Map.entry(Object.class, Mono.never()));
  }

  @ParameterizedTest
  @MethodSource("unfollowed")
  void resultWhoseEndCannotBeSeenIsReturnedAsItIsWithOneWarning(Map.Entry<Class<?>, Object> each) {
    Runnable call =
        () ->
            assertThat(acquire(single).completeAfter(each.getValue(), each.getKey()))
                .isSameAs(each.getValue());

    assertThat(Logged.during(call))
        .singleElement()
        .asString()
        .contains("WARN", "Shop#work() after it has returned", each.getKey().getName());
    assertThat(Logged.during(call)).isEmpty();
    assertThat(runtime.unapplied().count()).isOne();
  }

  private MethodGuard guard(Map<String, String> attributes) {
    LimitedMethod.Declared limit =
        new LimitedMethod.Declared(
            attributes.getOrDefault("value", "single"), "here", Optional.of(attributes));
    return runtime.methodGuard(new LimitedMethod("Shop#work()", "work", List.of(), List.of(limit)));
  }

  private static <T> T call(MethodGuard guard, Class<T> declared, T result) {
    return declared.cast(acquire(guard).completeAfter(result, declared));
  }

  private static Permit acquire(MethodGuard guard) {
    Permit permit = guard.acquire(null, new Object[0]);
    assertThat(permit.refusal()).isNull();
    return permit;
  }

  private static boolean passes(MethodGuard guard) {
    Permit permit = guard.acquire(null, new Object[0]);
    permit.complete(0, null);
    return permit.refusal() == null;
  }
}
