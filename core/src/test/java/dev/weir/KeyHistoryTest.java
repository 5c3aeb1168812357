package dev.weir;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.InMemoryEngine;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.memory.MemoryStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Holds both stores to {@link Model} while a key changes plans, other keys on other plans come and
 * go, the memory store sweeps and evicts, and the clock steps back.
 */
class KeyHistoryTest {
  @Property(seed = "6", tries = 200, shrinking = ShrinkingMode.OFF)
  void usageDependsOnlyOnTheKeysOwnHistory(
      @ForAll Store store, @ForAll Counting counting, @ForAll long seed) {
    Random random = new Random(seed);
    Run run = new Run(store, counting, random);
    for (int step = 0; step < 40; step++) {
      switch (random.nextInt(10)) {
        case 0 -> run.memory.sweep();
        case 1 -> run.flood();
        case 2 -> run.stepBack();
        case 3, 4, 5 -> run.pause();
        default -> run.ask();
      }
    }
  }

  private static final class Run {
    private static final int MAX_KEYS = 4;

    final Bench bench;
    final MemoryStore memory;
    final Engine engine;
    final Counting counting;
    final Random random;
    final long period;
    final List<LimitSpec> plans = new ArrayList<>();
    final Model model;
    int strangers;

    Run(Store store, Counting counting, Random random) {
      this.bench = new Bench(store);
      this.memory = new MemoryStore(MAX_KEYS, () -> Instant.ofEpochMilli(bench.now()));
      this.engine = store == Store.MEMORY ? new InMemoryEngine(memory) : bench.engine();
      this.counting = counting;
      this.random = random;
      this.period = 2 + random.nextLong(random.nextBoolean() ? 50 : 3_600_000);
      for (long most : List.of(10L, 100L, 100_000L)) {
        plans.add(
            LimitSpec.of("api", counting.limit(1 + random.nextLong(most), ofMillis(period)).rate));
      }
      this.model =
          new Model(
              counting == Counting.TOKEN ? Model::tokenBucketOfChangingRate : counting.usage,
              1,
              period);
    }

    void pause() {
      bench.advance(ofMillis(random.nextLong(2 + period / (random.nextBoolean() ? 1 : 50))));
    }

    /** Sent without waiting, so that in Redis several plans share a call and its states. */
    void ask() {
      List<CompletableFuture<List<LimitResult>>> answers = new ArrayList<>();
      List<List<Long>> expected = new ArrayList<>();
      LimitSpec plan = anyPlan();
      for (int i = random.nextInt(4); i >= 0; i--) {
        plan = random.nextInt(3) == 0 ? anyPlan() : plan;
        model.permits = plan.rate().permits();
        long cost = 1 + random.nextLong(1 + model.permits / (1 + random.nextInt(4)));
        Action action = random.nextInt(4) == 0 ? Action.PEEK : Action.ACQUIRE;
        answers.add(engine.decide(action, List.of(new PermitRequest(plan, "key", cost))));
        long now = bench.now();
        long wait = model.waitFor(now, cost);
        if (wait == 0 && action == Action.ACQUIRE) {
          model.charge(now, cost);
        }
        long reset = model.waitFor(now, model.permits);
        expected.add(List.of(wait, model.remaining(now), reset, model.refill(now)));
      }
      assertThat(answers).map(answer -> numbers(answer.join().get(0))).isEqualTo(expected);
    }

    /** Eviction takes the least used, so the key is safe while it uses more than they do. */
    void flood() {
      if (model.usedAsCharged(bench.now()) > 1) {
        for (int i = 0; i < 2 * MAX_KEYS; i++) {
          engine
              .decide(
                  Action.ACQUIRE,
                  List.of(new PermitRequest(anyPlan(), "stranger" + strangers++, 1)))
              .join();
        }
      }
    }

    /** The model has one line of time, so the key is checked against the promises, and reset. */
    void stepBack() {
      LimitSpec plan = anyPlan();
      long remaining = peek(plan, 1).remaining();
      long step = 1 + random.nextLong(random.nextBoolean() ? period : 1_000 * period);
      bench.advance(ofMillis(-step));
      long cost = 1 + random.nextLong(plan.rate().permits());
      LimitResult result = peek(plan, cost);
      assertThat(result.remaining()).isLessThanOrEqualTo(remaining);
      // Within its window, a weighted one asks for up to two periods on any clock.
      boolean inWindow = counting == Counting.WEIGHTED && step < 2 * period;
      assertThat(result.resetMillis()).isLessThanOrEqualTo(inWindow ? 2 * period : period);
      if (!result.fits()) {
        bench.advance(ofMillis(result.retryMillis() - 1));
        assertThat(peek(plan, cost).retryMillis()).isOne();
        bench.advance(ofMillis(1));
        assertThat(peek(plan, cost).fits()).isTrue();
      }
      engine.decide(Action.RESET, List.of(new PermitRequest(plan, "key", 1))).join();
      model.reset();
    }

    private LimitResult peek(LimitSpec plan, long cost) {
      return engine
          .decide(Action.PEEK, List.of(new PermitRequest(plan, "key", cost)))
          .join()
          .get(0);
    }

    private LimitSpec anyPlan() {
      return plans.get(random.nextInt(plans.size()));
    }

    private static List<Long> numbers(LimitResult result) {
      assertThat(result.degraded()).isFalse();
      return List.of(
          result.retryMillis(), result.remaining(), result.resetMillis(), result.refillMillis());
    }
  }
}
