package dev.weir.samples.programs;

import dev.weir.Decision;
import dev.weir.Limit;
import dev.weir.RateLimiter;
import dev.weir.Weir;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/**
 * Counts by URL and through its own client, on whatever Redisson the class path has. Its arguments
 * are the two addresses. For each line of input it asks both, and prints what is left.
 */
public final class HostsRedisson {
  private HostsRedisson() {}

  public static void main(String[] arguments) {
    Config config = new Config().setNettyThreads(2);
    config.useSingleServer().setAddress(arguments[1]).setConnectionMinimumIdleSize(1);
    Duration timeout = Duration.ofSeconds(20);
    try (Weir byUrl = Weir.builder().redis(arguments[0]).timeout(timeout).build()) {
      RedissonClient client = Redisson.create(config);
      try (Weir borrowing = Weir.builder().redisson(client).timeout(timeout).build()) {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .map(line -> line + ": " + ask(byUrl, borrowing))
            .forEach(System.out::println);
      } finally {
        client.shutdown();
      }
    }
  }

  private static String ask(Weir... all) {
    return Stream.of(all).map(HostsRedisson::ask).collect(Collectors.joining(" "));
  }

  private static String ask(Weir weir) {
    RateLimiter limiter = weir.limiter("api", Limit.slidingWindow(10, Duration.ofDays(1)));
    Decision decision = limiter.tryAcquire("alice");
    return decision.degraded() ? "degraded" : String.valueOf(decision.remaining());
  }
}
