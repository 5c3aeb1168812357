package dev.weir.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import dev.weir.testkit.Child;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
  @Test
  void tenMillionKeysNeitherExhaustTheHeapNorFreeARefusedClient() {
    List<String> options = List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");
    try (Child flood = Child.java(options, Flood.class)) {
      assertThat(flood.exitCode()).as(flood.out() + flood.err()).isZero();
      assertThat(flood.out().lines()).containsExactly("true false", "10000000", "false");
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
