package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.engine.HoldingEngine;
import dev.weir.testkit.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Store.class)
class ConcurrencyTest {
  private static final Limit ONE = Limit.concurrency(1);

  private final Bench bench;
  private final HoldingEngine engine;
  private final RateLimiter here;
  private final RateLimiter there;

  ConcurrencyTest(Store store) {
    bench = new Bench(store);
    engine = instance();
    here = Bench.limiter(engine, "export", ONE);
    there = Bench.limiter(instance(), "export", ONE);
  }

  @Test
  void aPlaceGoesToAnotherInstanceAsSoonAsItIsReleased() {
    Decision first = here.tryAcquire("alice");
    Decision refusal = there.tryAcquire("alice");
    assertThat(first.allowed()).isTrue();
    assertThat(refusal.retryAfter()).isEqualTo(ofSeconds(1));
    refusal.release();
    assertThat(there.tryAcquire("alice").allowed()).isFalse();

    first.release();
    Decision second = there.tryAcquireAsync("alice").join();
    assertThat(second.allowed()).isTrue();
    first.release();
    assertThat(here.tryAcquire("alice").allowed()).isFalse();
    second.release();
    assertThat(here.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void aPlaceIsRenewedWhileItsCallRuns() {
    Decision call = here.tryAcquire("alice");
    for (int i = 0; i < 10; i++) {
      bench.advance(ofSeconds(5));
      engine.renew();
      Await.until("it is renewed", () -> there.peek("alice").resetAfter().equals(ofSeconds(15)));
      assertThat(there.tryAcquire("alice").allowed()).isFalse();
    }
    call.release();
    assertThat(there.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void aPlaceIsNotRenewedBeforeAThirdOfItsTimeHasPassed() {
    Decision call = here.tryAcquire("alice");
    for (int i = 0; i < 2; i++) {
      bench.advance(ofSeconds(4));
      engine.renew();
      assertThat(here.peek("alice").resetAfter()).isEqualTo(ofSeconds(11));

      bench.advance(ofSeconds(1));
      engine.renew();
      Await.until("it is renewed", () -> here.peek("alice").resetAfter().equals(ofSeconds(15)));
    }
    call.release();
  }

  @Test
  void aPlaceThatNobodyRenewsExpiresAndItsLateReleaseFreesNoOther() {
    Decision stalled = here.tryAcquire("alice");
    bench.advance(ofMillis(14_999));
    assertThat(there.tryAcquire("alice").allowed()).isFalse();
    bench.advance(ofMillis(1));
    assertThat(there.tryAcquire("alice").allowed()).isTrue();

    stalled.release();
    assertThat(here.tryAcquire("alice").allowed()).isFalse();
  }

  @Test
  void aPlaceAndARateAreTakenTogetherOrNotAtAll() {
    RateLimiter both = Bench.limiter(engine, "export", ONE, Limit.fixedWindow(2, ofHours(1)));
    Decision first = both.tryAcquire("alice");
    assertThat(both.tryAcquire("alice").allowed()).isFalse();
    first.release();
    Decision second = both.tryAcquire("alice");
    assertThat(second.allowed()).isTrue();
    second.release();

    assertThat(both.tryAcquire("alice").retryAfter()).isEqualTo(ofHours(1));
    assertThat(there.tryAcquire("alice").allowed()).isTrue();
  }

  private HoldingEngine instance() {
    return new HoldingEngine(bench.withShortcuts(bench.engine()), bench::now);
  }
}
