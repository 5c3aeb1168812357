package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import java.io.FileNotFoundException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Outcomes that code reports through {@link Decision#complete}. */
@ParameterizedClass
@EnumSource(Store.class)
class CompleteTest {
  /** Only a limit that has a route may count a status. */
  private static final String THREE_FAILURES =
      "http: /login, algorithm: sliding-window, rate: 3/min, count: 401";

  private final Bench bench;

  CompleteTest(Store store) {
    bench = new Bench(store);
  }

  @Test
  void aCountedStatusKeepsItsChargeAndAnyOtherIsRefunded() {
    RateLimiter login = limiter(THREE_FAILURES);

    Decision attempt = login.tryAcquire("alice", 2);
    assertThat(login.peek("alice").remaining()).as("while it runs").isOne();
    attempt.complete(200, null);
    assertThat(login.peek("alice").remaining()).isEqualTo(3);

    login.tryAcquire("alice").complete(401, null);
    assertThat(login.peek("alice").remaining()).isEqualTo(2);
  }

  @Test
  void anAsynchronousDecisionTakesAnOutcomeToo() {
    RateLimiter login = limiter(THREE_FAILURES);

    login.tryAcquireAsync("alice").join().complete(200, null);
    login.tryAcquireAsync("alice").join().complete(401, null);

    assertThat(login.peek("alice").remaining()).isEqualTo(2);
  }

  @Test
  void anErrorCountsByItsClassOrItsCause() {
    RateLimiter job = limiter("rate: 5/min, count: 'exception:IOException'");

    job.tryAcquire("alice").complete(0, null);
    job.tryAcquire("alice").complete(0, new IllegalStateException());
    assertThat(job.peek("alice").remaining()).isEqualTo(5);

    job.tryAcquire("alice").complete(0, new IllegalStateException(new FileNotFoundException()));
    assertThat(job.peek("alice").remaining()).isEqualTo(4);
  }

  @Test
  void theAttemptAfterTheLastReportedFailureStartsABan() {
    RateLimiter login = limiter(THREE_FAILURES + ", ban: 1h");
    for (int i = 0; i < 3; i++) {
      login.tryAcquire("alice").complete(401, null);
    }

    assertThat(login.tryAcquire("alice").retryAfter()).isEqualTo(ofHours(1));
    assertThat(login.tryAcquire("bob").allowed()).isTrue();
    bench.advance(ofMinutes(59));
    assertThat(login.tryAcquire("alice").allowed()).isFalse();
    bench.advance(ofMinutes(1));
    assertThat(login.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void aChargeWhoseOutcomeIsNotReportedStaysAndLeadsToNoBan() {
    RateLimiter login = limiter(THREE_FAILURES + ", ban: 1h");
    for (int i = 0; i < 3; i++) {
      login.tryAcquire("alice").release();
    }

    assertThat(login.tryAcquire("alice").retryAfter()).isEqualTo(ofMinutes(1));
  }

  @Test
  void onlyTheFirstReportCounts() {
    RateLimiter login = limiter(THREE_FAILURES);
    Decision failed = login.tryAcquire("alice");
    Decision passed = login.tryAcquire("alice");

    failed.complete(401, null);
    failed.complete(200, null);
    passed.complete(200, null);
    passed.complete(200, null);

    assertThat(login.peek("alice").remaining()).isEqualTo(2);
  }

  @Test
  void aRefusalOrAPeekHasNothingToRefund() {
    RateLimiter login = limiter(THREE_FAILURES);
    login.tryAcquire("alice", 2);

    login.tryAcquire("alice", 2).complete(200, null);
    login.peek("alice").complete(200, null);

    assertThat(login.peek("alice").remaining()).isOne();
  }

  @Test
  void aLimitWithoutCountKeepsItsChargeWhateverTheOutcome() {
    RateLimiter api = limiter("rate: 3/min");

    api.tryAcquire("alice").complete(200, null);

    assertThat(api.peek("alice").remaining()).isEqualTo(2);
  }

  @Test
  void itFreesAConcurrencySlot() {
    RateLimiter export = limiter("algorithm: concurrency, max: 1");
    Decision call = export.tryAcquire("alice");
    assertThat(export.peek("alice").allowed()).isFalse();

    call.complete(200, null);

    assertThat(export.peek("alice").allowed()).isTrue();
  }

  private RateLimiter limiter(String settings) {
    return new Site(bench, "api: {" + settings + "}").limiter("api");
  }
}
