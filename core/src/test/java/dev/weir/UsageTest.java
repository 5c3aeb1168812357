package dev.weir;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.Bench.Store;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.support.Logged;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What code is told of a key's usage. */
@ParameterizedClass
@EnumSource(Store.class)
class UsageTest {
  private final Bench bench;

  UsageTest(Store store) {
    this.bench = new Bench(store);
  }

  @Test
  void eachRateHasItsUsageWhichAgreesWithTheDecision() {
    RateLimiter api = limiter("algorithm: fixed-window, rate: [10/min, 50/h], ban: 1h");

    Decision decision = api.tryAcquire("acme", 6);

    Instant now = bench.clock().instant();
    assertThat(api.usage("acme"))
        .extracting(Usage::used, Usage::limit, Usage::resetsAt)
        .containsExactly(
            tuple(6L, 10L, now.plus(decision.resetAfter())), tuple(6L, 50L, now.plus(ofHours(1))));
  }

  @Test
  void itsPeriodTellsARateFromTheOthers() {
    assertThat(limiter("rate: [20/s, 500/month, 90/15m]").usage("acme"))
        .extracting(Usage::limit, Usage::period)
        .containsExactly(
            tuple(20L, ofSeconds(1)), tuple(500L, ofDays(30)), tuple(90L, ofMinutes(15)));
    assertThat(limiter("algorithm: concurrency, max: 3").usage("acme"))
        .extracting(Usage::period)
        .containsExactly(Duration.ZERO);
  }

  @Test
  void aPlanThatOnlyARequestNamesIsNotGuessed() {
    Site site =
        new Site(
            bench,
            "api: {http: /**, key: 'header:Key', rate: 3/h, plan: 'header:Plan', plans: {pro: 10/h}}");
    for (int i = 0; i < 6; i++) {
      site.begin(new PlainRequest("GET /").header("Key", "acme").header("Plan", "pro"));
    }
    RateLimiter api = site.limiter("api");

    assertThatIllegalStateException()
        .isThrownBy(() -> api.usage("acme"))
        .withMessageContaining("reads a key's plan from header:Plan");
    assertThat(api.usage("acme", Plan.named("Pro")))
        .extracting(Usage::used, Usage::limit)
        .containsExactly(tuple(6L, 10L));
    assertThat(Logged.during(() -> api.peek("acme")))
        .singleElement()
        .asString()
        .contains("may not be the key's");
  }

  @Test
  void aKeyThatIsNotLimitedHasNone() {
    assertThat(limiter("rate: 3/h, key: 'header:K', exempt: 'key:staff'").usage("staff")).isEmpty();
  }

  @Test
  void aCombinedKeyFromCodeIsTheOneThatRequestsHave() {
    Site site =
        new Site(
            bench,
            "login: {http: /**, key: ['query:user', ip], normalize: lowercase, rate: 1/h, ban: 1d}");
    PlainRequest attempt = new PlainRequest("GET /?user=ann").from("2001:db8::1");
    RateLimiter login = site.limiter("login");
    assertThat(site.admitted(attempt)).isOne();

    List<String> log = Logged.during(() -> login.reset("ann"));
    assertThat(log).singleElement().asString().contains("single value", "RateLimiter.key");
    assertThat(site.admitted(attempt)).isZero();

    String key = RateLimiter.key("Ann", "2001:DB8:0::2");
    assertThat(login.usage(key)).extracting(Usage::used).containsExactly(1L);
    login.reset(key);
    assertThat(site.admitted(attempt)).isOne();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> login.reset(RateLimiter.key("a", "b", "c")))
        .withMessageContaining("needs 2 values");
    assertThat(login.tryAcquire("\0c99999999999:x").allowed()).isTrue();
  }

  private RateLimiter limiter(String settings) {
    return new Site(bench, "api: {" + settings + "}").limiter("api");
  }

  @Test
  void onlyAChargeFromCodeWarnsThatConditionsAreIgnored() {
    RateLimiter old =
        new Site(bench, "old: {http: /**, rate: 3/h, when: {host: a.test}}").limiter("old");

    assertThat(Logged.during(() -> old.usage("acme"))).isEmpty();
    assertThat(Logged.during(() -> old.reset("acme"))).isEmpty();
    assertThat(Logged.during(() -> old.tryAcquire("acme")))
        .singleElement()
        .asString()
        .contains("no request to test");
  }
}
