package dev.weir;

import static dev.weir.AlertTest.MONTHLY;
import static dev.weir.AlertTest.spend;
import static dev.weir.AlertTest.told;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Bench.Store;
import dev.weir.internal.store.redis.HandSetRedis;
import dev.weir.internal.store.redis.KeyScheme;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a server makes of the marks that another has left in Redis. */
class StoredAlertTest {
  private final Bench bench = new Bench(Store.REDIS);

  @BeforeEach
  void beginInTheMiddleOfAMonth() {
    bench.advanceTo("2040-03-10T00:00Z");
  }

  @Test
  void theFleetTellsOfEachPlanOnce() {
    assertThat(newServerTells(10, 11)).containsExactly("80% of 10", "100% of 10");
    assertThat(newServerTells(100, 70)).containsExactly("80% of 100");
    assertThat(newServerTells(10, 1)).isEmpty();
    assertThat(newServerTells(100, 21)).containsExactly("100% of 100");
    assertThat(newServerTells(100, 1)).isEmpty();
  }

  @Test
  void aMarkOfTheFirstReleaseHoldsForThePlanThatTheKeyIsOn() {
    spendThePlanUnderTheFirstRelease();

    assertThat(newServerTells(10, 1)).isEmpty();
    assertThat(newServerTells(12, 2)).containsExactly("80% of 12", "100% of 12");
  }

  @Test
  void aMarkOfTheFirstReleaseDoesNotHoldForAThresholdThatIsReachedOnlyNow() {
    spendThePlanUnderTheFirstRelease();

    assertThat(newServerTells(100, 91)).containsExactly("80% of 100", "100% of 100");
  }

  private void spendThePlanUnderTheFirstRelease() {
    try (Shop silent = new Shop(bench, "rate: 10/month, plan: provider")) {
      spend(silent, 10);
    }
    KeyScheme keys = new KeyScheme("weir", "");
    long end = OffsetDateTime.parse("2040-04-01T00:00Z").toInstant().toEpochMilli();
    for (int percent : List.of(80, 100)) {
      String name = keys.name(keys.subject("acme"), "api:fixed-window:month@UTC:alert:" + percent);
      HandSetRedis.connection().call("SET", name, end + " " + UUID.randomUUID());
    }
  }

  private List<String> newServerTells(int plan, int requests) {
    Shop shop = new Shop(bench, MONTHLY);
    shop.give("acme", Plan.of(plan + "/month"));
    spend(shop, requests);
    return told(shop);
  }
}
