package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The settings of waiting callers and of calls in flight, from a rules file and in real time. */
class WaitersAndSlotsTest {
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
  void aSlotInRedisLastsAsLongAsExpireAfterSays() throws IOException {
    try (Weir weir = load(oneSlot("report", "1h"))) {
      Decision call = weir.limiter("report").tryAcquire("alice");

      String key = REDIS.call("KEYS", "*:report:*").texts().get(0);
      assertThat(Duration.ofMillis(REDIS.call("PTTL", key).number()))
          .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
      call.release();
    }
  }

  @Test
  void aCallThatOutlastsExpireAfterKeepsItsSlotAgainstAnotherInstance() throws IOException {
    String rules = oneSlot("export", "3s");
    try (Weir first = load(rules);
        Weir second = load(rules)) {
      Decision call = first.limiter("export").tryAcquire("alice");
      String key = REDIS.call("KEYS", "*:export:*").texts().get(0);

      // Renewals are a third of expire-after apart, so by the third the first charge has expired.
      for (int renewal = 0; renewal < 3; renewal++) {
        awaitRenewal(key);
      }

      assertThat(second.limiter("export").tryAcquire("alice").allowed()).isFalse();
      call.release();
      assertThat(second.limiter("export").tryAcquire("alice").allowed()).isTrue();
    }
  }

  /** Nothing but a renewal makes the time to live rise. */
  private static void awaitRenewal(String key) {
    AtomicLong last = new AtomicLong(Long.MAX_VALUE);
    Await.until(
        "the slot is renewed",
        Duration.ofSeconds(30),
        () -> {
          long timeToLive = REDIS.call("PTTL", key).number();
          return timeToLive > last.getAndSet(timeToLive);
        });
  }

  /** The long timeout keeps a busy machine from passing for an outage. */
  private static String oneSlot(String name, String expireAfter) {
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
