package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.CommandCounts;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Separate JVMs with {@code lease: auto}, on real clocks and timers. */
class LeaseFleetTest {
  private static final int PERMITS = 60_000;
  private static final List<String> ALGORITHMS =
      List.of("rolling-window", "fixed-window", "weighted-window", "token-bucket");

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void fourJvmsAdmitTheWholeLimitAndNoMore() {
    List<Child> fleet = Stream.generate(this::start).limit(4).toList();
    try {
      fleet.forEach(child -> child.await("it is ready", () -> child.out().contains("ready")));
      Map<String, Long> commands =
          CommandCounts.during(
              redis.connect(),
              () -> {
                fleet.forEach(child -> child.tell("go"));
                fleet.forEach(child -> assertThat(child.exitCode()).as(child.err()).isZero());
              });

      for (String algorithm : ALGORITHMS) {
        assertThat(fleet.stream().mapToLong(child -> admitted(child, algorithm)).sum())
            .as(algorithm)
            .isEqualTo(PERMITS);
      }
      assertThat(commands.get("get")).isLessThan(ALGORITHMS.size() * PERMITS / 3L);
    } finally {
      fleet.forEach(Child::close);
    }
  }

  @Test
  void aFloodOfKeysKeepsOnlySoManyLeases() {
    List<String> options = List.of("-Xmx96m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");
    try (Child flood = Child.java(options, Flood.class, redis.url())) {
      assertThat(flood.exitCode()).as(flood.out() + flood.err()).isZero();
    }
  }

  private Child start() {
    return Child.java(List.of("-XX:TieredStopAtLevel=1"), Spender.class, redis.url());
  }

  private static long admitted(Child child, String algorithm) {
    return child
        .out()
        .lines()
        .filter(line -> line.startsWith(algorithm))
        .mapToLong(line -> Long.parseLong(line.split(" ")[1]))
        .sum();
  }

  /** The bucket gains its next token only after minutes. */
  private static Weir open(String url) {
    Map<String, Object> limits = new HashMap<>();
    ALGORITHMS.forEach(
        name ->
            limits.put(
                name, Map.of("rate", PERMITS + "/366d", "algorithm", name, "lease", "auto")));
    return Weir.builder()
        .redis(url)
        .timeout(Duration.ofSeconds(30))
        .rules("test", Map.of("limits", limits))
        .build();
  }

  /** Spends each limit, until all have refused for longer than a block can be held. */
  static final class Spender {
    public static void main(String[] arguments) throws Exception {
      try (Weir weir = open(arguments[0])) {
        System.out.println("ready");
        System.in.read();
        Crowd.run(
            ALGORITHMS.size(),
            index -> {
              RateLimiter limiter = weir.limiter(ALGORITHMS.get(index));
              long admitted = 0;
              for (int refusals = 0; refusals < 200; ) {
                if (limiter.tryAcquire("key").allowed()) {
                  admitted++;
                  refusals = 0;
                } else {
                  refusals++;
                  LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                }
              }
              System.out.println(ALGORITHMS.get(index) + " " + admitted);
            });
      }
    }
  }

  /** So many leases would need twice the heap. */
  static final class Flood {
    public static void main(String[] arguments) {
      try (Weir weir = open(arguments[0])) {
        RateLimiter limiter = weir.limiter("weighted-window");
        for (int batch = 0; batch < 500; batch++) {
          String prefix = batch + "-";
          IntStream.range(0, 1_000)
              .mapToObj(i -> limiter.tryAcquireAsync(prefix + i))
              .toList()
              .forEach(CompletableFuture::join);
        }
      }
    }
  }
}
