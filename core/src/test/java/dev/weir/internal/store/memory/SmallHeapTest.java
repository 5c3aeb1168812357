package dev.weir.internal.store.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
  @Test
  void tenMillionKeysNeitherExhaustTheHeapNorFreeARefusedClient() {
    List<String> options = List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");
    try (Child flood = Child.java(options, Flood.class)) {
      Await.until("the flood ends", Duration.ofMinutes(5), () -> !flood.isAlive());
      assertThat(flood.exitCode()).as(flood.out() + flood.err()).isZero();
      assertThat(flood.out().lines()).containsExactly("true false", "10000000", "false");
    }
  }

  @Test
  void slidingWindowsThatGrowDoNotExhaustTheHeap() {
    List<String> options = List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");
    try (Child logs = Child.java(options, GrowingLogs.class)) {
      assertThat(logs.exitCode()).as(logs.out() + logs.err()).isZero();
      assertThat(logs.out().lines()).containsExactly("3200000");
    }
  }

  static final class GrowingLogs {
    public static void main(String[] arguments) {
      try (Weir weir = Weir.inMemory()) {
        RateLimiter api = weir.limiter("api", Limit.slidingWindow(100, Duration.ofHours(1)));
        int admitted = 0;
        // A round takes over a millisecond, so each request adds an entry to its key's log.
        for (int i = 0; i < 20 * 160_000; i++) {
          admitted += api.tryAcquire("key" + i % 160_000).allowed() ? 1 : 0;
        }
        System.out.println(admitted);
      }
    }
  }

  static final class Flood {
    public static void main(String[] arguments) {
      try (Weir weir = Weir.inMemory()) {
        RateLimiter login = weir.limiter("login", Limit.slidingWindow(1, Duration.ofDays(1)));
        System.out.println(
            login.tryAcquire("alice").allowed() + " " + login.tryAcquire("alice").allowed());
        int admitted = 0;
        for (int i = 0; i < 10_000_000; i++) {
          // Up to 40 characters, the longest key that is kept whole.
          admitted += login.tryAcquire("0123456789abcdef0123456789abcdef-" + i).allowed() ? 1 : 0;
        }
        System.out.println(admitted);
        System.out.println(login.tryAcquire("alice").allowed());
      }
    }
  }
}
