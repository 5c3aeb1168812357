package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RaceTest {
  private static final int PERMITS = 1_000;
  private static final int THREADS = 32;
  private static final int TRIES = 40;
  private static final int BLOCK = 20;
  private static final String LEASED = "leased-";

  @Test
  void threeJvmsOf32ThreadsAdmitExactlyTheLimitAndWithLeasesNoMore() {
    try (RedisServer redis = RedisServer.start();
        Child first = racer(redis);
        Child second = racer(redis);
        Child third = racer(redis)) {
      List<Child> racers = List.of(first, second, third);
      racers.forEach(racer -> line(racer, "ready"));
      for (Counting counting : Counting.values()) {
        racers.forEach(racer -> racer.tell(counting.name()));
        assertThat(racers.stream().mapToLong(r -> Long.parseLong(line(r, counting + " "))).sum())
            .as("admitted by %s", counting)
            .isEqualTo(PERMITS);
      }
      for (Counting counting : List.of(Counting.ROLLING, Counting.FIXED, Counting.WEIGHTED)) {
        String order = LEASED + counting;
        racers.forEach(racer -> racer.tell(order));
        assertThat(racers.stream().mapToLong(r -> Long.parseLong(line(r, order + " "))).sum())
            .as("admitted by %s", order)
            .isBetween(PERMITS - racers.size() * BLOCK * 3L / 2, (long) PERMITS);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Counting.class)
  void threadsOfOneJvmAdmitExactlyTheLimitInMemory(Counting counting) {
    try (Weir weir = Weir.inMemory()) {
      assertThat(Racer.race(weir, counting.name())).isEqualTo(PERMITS);
    }
  }

  private static Child racer(RedisServer redis) {
    return Child.java(List.of("-XX:TieredStopAtLevel=1", "-Xmx128m"), Racer.class, redis.url());
  }

  /** Waits for a line that starts so, and gives the rest of it. */
  private static String line(Child racer, String start) {
    Pattern line = Pattern.compile("(?m)^" + start + "(.*)\\R");
    racer.await("it prints " + start, () -> line.matcher(racer.out()).find());
    return line.matcher(racer.out()).results().findFirst().orElseThrow().group(1);
  }

  /** Races with each algorithm that it is told, and prints how many it got in. */
  static final class Racer {
    public static void main(String[] arguments) {
      try (Weir weir = Weir.builder().redis(arguments[0]).timeout(ofMinutes(1)).build()) {
        System.out.println("ready");
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
            .lines()
            .forEach(name -> System.out.println(name + " " + race(weir, name)));
      }
    }

    static long race(Weir weir, String order) {
      Counting counting = Counting.valueOf(order.replace(LEASED, ""));
      RateLimiter limiter =
          weir.limiter(
              order,
              order.startsWith(LEASED)
                  ? counting.leased(PERMITS, ofDays(366), BLOCK)
                  : counting.limit(PERMITS, ofDays(366)));
      LongAdder admitted = new LongAdder();
      Crowd.run(
          THREADS,
          thread -> {
            for (int i = 0; i < TRIES; i++) {
              admitted.add(limiter.tryAcquire("prize").allowed() ? 1 : 0);
            }
          });
      return admitted.sum();
    }
  }
}
