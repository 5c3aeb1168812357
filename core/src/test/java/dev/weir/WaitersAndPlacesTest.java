package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The settings of waiting callers and of calls in flight, from a rules file and in real time. */
class WaitersAndPlacesTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TempDir Path directory;

  @Test
  void aCallerBeyondMaxWaitersIsRefusedThoughTheQueueHasRoom() throws IOException {
    String rules =
        """
        store: {max-waiters: 1}
        limits: {mail: {algorithm: leaky-bucket, rate: 1/min, burst: 10, max-wait: 1h}}
        """;
    try (Weir weir = load(rules)) {
      RateLimiter mail = weir.limiter("mail");
      assertThat(mail.tryAcquire("alice").allowed()).isTrue();
      Thread waiter = new Thread(() -> mail.tryAcquire("alice"));
      // Nothing can end its wait early.
      waiter.setDaemon(true);
      waiter.start();
      Await.until("one caller waits", () -> waiter.getState() == Thread.State.TIMED_WAITING);

      assertThat(mail.tryAcquire("alice").allowed()).isFalse();
      assertThat(mail.tryAcquire("bob").allowed()).as("one who need not wait").isTrue();
    }
  }

  @Test
  void aPlaceInRedisLastsAsLongAsExpireAfterSays() throws IOException {
    try (Weir weir = load(onePlace("report", "1h"))) {
      Decision call = weir.limiter("report").tryAcquire("alice");

      String key = REDIS.call("KEYS", "*:report:*").texts().get(0);
      assertThat(Duration.ofMillis(REDIS.call("PTTL", key).number()))
          .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
      call.release();
    }
  }

  @Test
  void aCallThatOutlastsExpireAfterKeepsItsPlaceAgainstAnotherInstance() throws IOException {
    String rules = onePlace("export", "1s");
    try (Weir first = load(rules);
        Weir second = load(rules)) {
      // A stalled JVM rightly loses its place, hence the attempts. Without renewal none succeeds.
      Await.until(
          "a place is kept",
          Duration.ofSeconds(30),
          () -> keepsItsPlace(first.limiter("export"), second.limiter("export")));
    }
  }

  private static boolean keepsItsPlace(RateLimiter holder, RateLimiter rival) {
    String key = UUID.randomUUID().toString();
    Decision call = holder.tryAcquire(key);
    assertThat(call.allowed()).isTrue();
    // Over two lifetimes, so that one renewal is not enough.
    long end = System.nanoTime() + Duration.ofMillis(2_200).toNanos();
    Await.until("the call has run its time", () -> System.nanoTime() - end > 0);
    boolean kept = !rival.peek(key).allowed();
    call.release();
    assertThat(holder.peek(key).allowed()).as("once it is released").isTrue();
    return kept;
  }

  /** The long timeout keeps a busy machine from passing for an outage. */
  private static String onePlace(String name, String expireAfter) {
    return """
        store: {redis: '%s', timeout: 60s}
        limits: {%s: {algorithm: concurrency, max: 1, expire-after: %s}}
        """
        .formatted(REDIS.url(), name, expireAfter);
  }

  private Weir load(String rules) throws IOException {
    return Weir.load(Files.writeString(directory.resolve("weir.yaml"), rules));
  }
}
