package dev.weir;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** Holds the Java and the Lua of every algorithm to {@link Model} on random timelines. */
class TimelineTest {
  private static final long MAX = 1_000_000_000_000L;
  private static final long YEAR = Duration.ofDays(366).toMillis();

  record Limiting(Counting counting, long permits, long period) {}

  /** After a pause, perhaps a reset, and then requests that arrive at one instant. */
  record Step(long pause, boolean reset, List<Long> costs) {}

  record Timeline(List<Limiting> rates, List<Step> steps) {
    RateLimiter limiterOn(Bench bench) {
      return bench.limiter(
          "timeline",
          rates.stream()
              .map(rate -> rate.counting.limit(rate.permits, ofMillis(rate.period)))
              .toArray(Limit[]::new));
    }
  }

  record Answer(long waitMillis, long remaining, long resetMillis, long limit) {
    static Answer of(Decision decision) {
      assertThat(decision.degraded()).isFalse();
      long wait = decision.retryable() ? decision.retryAfter().toMillis() : Model.NEVER;
      assertThat(decision.allowed()).isEqualTo(wait == 0);
      return new Answer(
          wait, decision.remaining(), decision.resetAfter().toMillis(), decision.limit());
    }
  }

  @Property(seed = "1", tries = 400)
  void everyAnswerIsTheModels(@ForAll Store store, @ForAll("timelines") Timeline timeline) {
    Bench bench = new Bench(store);
    RateLimiter limiter = timeline.limiterOn(bench);
    List<Model> models =
        timeline.rates.stream().map(r -> new Model(r.counting.usage, r.permits, r.period)).toList();
    for (Step step : timeline.steps) {
      bench.advance(ofMillis(step.pause));
      if (step.reset) {
        limiter.reset("key");
        models.forEach(Model::reset);
      }
      assertThat(Answer.of(limiter.peek("key"))).isEqualTo(expect(models, bench.now(), 1, false));
      // Sent without waiting, so that in Redis several share a call and its states.
      List<CompletableFuture<Decision>> decisions =
          step.costs.stream().map(cost -> limiter.tryAcquireAsync("key", cost)).toList();
      for (int i = 0; i < decisions.size(); i++) {
        assertThat(Answer.of(decisions.get(i).join()))
            .isEqualTo(expect(models, bench.now(), step.costs.get(i), true));
      }
    }
  }

  @Property(seed = "2", tries = 300)
  void aRetryPassesAtRetryAfterAndNotAMillisecondBefore(
      @ForAll Store store, @ForAll("timelines") Timeline timeline, @ForAll boolean erratic) {
    Bench bench = new Bench(store);
    RateLimiter limiter = timeline.limiterOn(bench);
    for (Step step : timeline.steps) {
      bench.advance(ofMillis(erratic && step.pause % 2 == 1 ? -step.pause / 2 : step.pause));
      for (long cost : step.costs) {
        Decision decision = limiter.tryAcquire("key", cost);
        if (!decision.allowed() && decision.retryable()) {
          bench.advance(decision.retryAfter().minusMillis(1));
          assertThat(limiter.tryAcquire("key", cost).retryAfter()).isEqualTo(ofMillis(1));
          bench.advance(ofMillis(1));
          assertThat(Answer.of(limiter.tryAcquire("key", cost)).waitMillis).isZero();
        }
      }
    }
  }

  @Property(seed = "3", tries = 200)
  void aClockThatStepsBackFreesNothing(
      @ForAll Store store, @ForAll("timelines") Timeline timeline) {
    Bench bench = new Bench(store);
    RateLimiter limiter = timeline.limiterOn(bench);
    for (Step step : timeline.steps) {
      bench.advance(ofMillis(step.pause));
      long left = Answer.of(limiter.peek("key")).remaining;
      bench.advance(ofMillis(-step.pause * 2 / 3 - 1));
      for (long cost : step.costs) {
        left -= limiter.tryAcquire("key", cost).allowed() ? cost : 0;
      }
      assertThat(Answer.of(limiter.peek("key")).remaining).isBetween(0L, left);
    }
  }

  @Property(seed = "4", tries = 400)
  void refundsAndForcedChargesLeaveWhatTheModelHas(
      @ForAll Store store, @ForAll("timelines") Timeline timeline, @ForAll Random random) {
    record Receipt(LimitResult result, Model.Charge charge) {}
    Bench bench = new Bench(store);
    Limiting rate = timeline.rates.get(0);
    // A bucket keeps no history to rewrite. Its refunds are in BucketTest.
    Assume.that(rate.counting != Counting.TOKEN);
    LimitSpec spec =
        LimitSpec.of("timeline", rate.counting.limit(rate.permits, ofMillis(rate.period)).rate);
    Model model = new Model(rate.counting.usage, rate.permits, rate.period);
    List<Receipt> open = new ArrayList<>();
    for (Step step : timeline.steps) {
      bench.advance(ofMillis(step.pause));
      // Sent without waiting, so that in Redis they share a call with the acquire that follows.
      List<CompletableFuture<List<LimitResult>>> sent = new ArrayList<>();
      for (long cost : step.costs) {
        if (random.nextInt(6) == 0) {
          sent.add(send(bench, Action.CHARGE, new PermitRequest(spec, "key", cost)));
          model.force(bench.now(), cost);
        } else if (!open.isEmpty() && random.nextBoolean()) {
          Receipt receipt = open.remove(random.nextInt(open.size()));
          long paid = receipt.charge.cost();
          long amount = random.nextBoolean() ? paid : 1 + random.nextLong(paid);
          sent.add(
              send(bench, Action.REFUND, new PermitRequest(spec, "key", amount, receipt.result)));
          model.refund(bench.now(), receipt.charge, amount);
        }
      }
      for (long cost : step.costs) {
        LimitResult result =
            send(bench, Action.ACQUIRE, new PermitRequest(spec, "key", cost)).join().get(0);
        assertThat(Answer.of(result)).isEqualTo(expect(List.of(model), bench.now(), cost, true));
        assertThat(result.refillMillis()).isEqualTo(model.refill(bench.now()));
        if (result.allowed()) {
          open.add(new Receipt(result, new Model.Charge(bench.now(), cost, rate.permits)));
        }
      }
      sent.forEach(answer -> assertThat(answer.join()).noneMatch(LimitResult::degraded));
    }
  }

  @Property(seed = "5", tries = 300)
  void theRefusalCacheChangesNoDecisionAndNoWait(@ForAll("timelines") Timeline timeline) {
    Bench bench = new Bench(Store.REDIS, true);
    RateLimiter limiter = timeline.limiterOn(bench);
    List<Model> models =
        timeline.rates.stream().map(r -> new Model(r.counting.usage, r.permits, r.period)).toList();
    for (Step step : timeline.steps) {
      // Each step comes twice, so that its refusals are asked for again.
      for (long pause : List.of(step.pause, step.pause % 1_100)) {
        bench.advance(ofMillis(pause));
        if (step.reset) {
          limiter.reset("key");
          models.forEach(Model::reset);
        }
        for (long cost : step.costs) {
          assertThat(Answer.of(limiter.tryAcquire("key", cost)).waitMillis)
              .isEqualTo(expect(models, bench.now(), cost, true).waitMillis);
        }
      }
    }
  }

  @Provide
  Arbitrary<Timeline> timelines() {
    return Combinators.combine(Arbitraries.of(Counting.class), upTo(MAX), upTo(YEAR))
        .as(Limiting::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(3)
        .uniqueElements(rate -> List.of(rate.counting, rate.period))
        .flatMap(
            rates ->
                steps(rates).list().ofMinSize(5).ofMaxSize(25).map(s -> new Timeline(rates, s)));
  }

  /** Pauses and costs on the scale of the rates, so that windows fill, fade and end. */
  private static Arbitrary<Step> steps(List<Limiting> rates) {
    long permits = rates.stream().mapToLong(Limiting::permits).min().orElseThrow();
    Arbitrary<Long> pauses =
        Arbitraries.of(rates)
            .map(Limiting::period)
            .flatMap(
                period ->
                    Arbitraries.frequencyOf(
                        Tuple.of(6, between(0, period / 4 + 1)),
                        Tuple.of(1, between(period - 1, period + 1)),
                        Tuple.of(1, between(0, 2 * period + 1))));
    Arbitrary<Long> costs =
        Arbitraries.frequencyOf(
            Tuple.of(4, between(1, permits / 8 + 1)),
            Tuple.of(1, between(1, Math.min(MAX, permits + 1))));
    return Combinators.combine(
            pauses,
            Arbitraries.frequency(Tuple.of(15, false), Tuple.of(1, true)),
            costs.list().ofMinSize(1).ofMaxSize(4))
        .as(Step::new);
  }

  private static CompletableFuture<List<LimitResult>> send(
      Bench bench, Action action, PermitRequest request) {
    return bench.engine().decide(action, List.of(request));
  }

  private static Arbitrary<Long> upTo(long most) {
    return Arbitraries.oneOf(between(1, 20), between(1, 100_000), between(most / 1_000, most));
  }

  private static Arbitrary<Long> between(long least, long most) {
    return Arbitraries.longs().between(least, most).withDistribution(RandomDistribution.uniform());
  }

  private static Answer expect(List<Model> models, long now, long cost, boolean charging) {
    List<Long> waits = models.stream().map(model -> model.waitFor(now, cost)).toList();
    if (charging && Collections.max(waits) == 0) {
      models.forEach(model -> model.charge(now, cost));
    }
    List<Answer> answers = new ArrayList<>();
    for (Model model : models) {
      long reset = model.waitFor(now, model.permits);
      answers.add(
          new Answer(waits.get(answers.size()), model.remaining(now), reset, model.permits));
    }
    return Collections.max(
        answers,
        Comparator.comparingLong(Answer::waitMillis)
            .thenComparingLong(answer -> -answer.remaining)
            .thenComparingLong(Answer::resetMillis));
  }
}
