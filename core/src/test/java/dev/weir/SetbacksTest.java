package dev.weir;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Stock, counters and sequences when what they stand on is lost, full or at its end. */
class SetbacksTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @AutoClose
  private static final Weir WEIR = Weir.builder().redis(REDIS.url()).timeout(ofMinutes(1)).build();

  @Test
  void aSetbackFoundByAFetchAheadStandsUntilAFloorIsSet() {
    Sequence ids = WEIR.sequence("ahead").segmentSize(10);
    IntStream.range(0, 10).forEach(i -> ids.next());
    WEIR.counter("barrier").get("the fetch ahead has landed");
    REDIS.call("FLUSHALL");

    assertThatIllegalStateException()
        .isThrownBy(() -> IntStream.range(0, 11).forEach(i -> ids.next()));
    assertThatIllegalStateException().isThrownBy(ids.segmentSize(1)::next);
    ids.raiseFloor(1_000);
    assertThat(ids.next()).isGreaterThan(1_000);
  }

  @Test
  void aFloorHoldsForEverySegmentSizeAndIsRemembered() {
    Sequence tens = WEIR.sequence("floor").segmentSize(10);
    tens.next();
    WEIR.sequence("floor").raiseFloor(500);
    assertThat(tens.next()).isGreaterThan(500);

    WEIR.sequence("lost").raiseFloor(500);
    REDIS.call("FLUSHALL");
    assertThatIllegalStateException().isThrownBy(WEIR.sequence("lost")::next);
  }

  @Test
  void aFlushThatAFullRedisTurnsDownIsKept() {
    Counter views = WEIR.counter("full").buffered(ofHours(1));
    views.add("page", 100);
    REDIS.call("CONFIG", "SET", "maxmemory", "1");
    try {
      assertThat(views.get("page")).isZero();
    } finally {
      REDIS.call("CONFIG", "SET", "maxmemory", "0");
    }
    assertThat(views.get("page")).isEqualTo(100);
  }

  @Test
  void aBufferedCounterThatKnowsItWouldOverflowSaysSo() {
    Counter bytes = WEIR.counter("bytes").buffered(ofHours(1));
    bytes.add("all", Long.MAX_VALUE);
    assertThat(bytes.get("all")).isEqualTo(Long.MAX_VALUE);

    assertThatThrownBy(() -> bytes.add("all", 5)).isInstanceOf(ArithmeticException.class);
  }

  @Test
  void aTakeDoesNotOutliveItsStock() {
    try (Weir inMemory = Weir.inMemory()) {
      for (Weir weir : List.of(inMemory, WEIR)) {
        Stock sale = weir.stock("brief");
        sale.initialize("sku", 1, ofMillis(1_500));
        assertThat(sale.tryTake("sku", 1, "order")).isTrue();
        Await.until("the stock expires", () -> sale.initialize("sku", 1));

        Await.until(
            "the id is forgotten",
            () -> sale.tryTake("sku", 1, "order") && sale.remaining("sku") == 0);
      }
    }
  }
}
