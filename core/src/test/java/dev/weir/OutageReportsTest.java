package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.support.BundledLogging;
import dev.weir.testkit.Await;
import dev.weir.testkit.Child;
import dev.weir.testkit.RedisServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

/** The whole log of an application, as its operator reads it. */
class OutageReportsTest {
  @AutoClose private final RedisServer redis = RedisServer.start();

  @AutoClose
  private final Child application =
      Child.java(
          List.of("-XX:TieredStopAtLevel=1", "-Dslf4j.provider=" + Printed.class.getName()),
          Application.class,
          redis.url());

  @Test
  void anOutageIsOneLineAndItsEndAnother() {
    Await.until("Redis decides", () -> !isDegraded());
    int before = log().size();

    redis.process().kill();
    for (int i = 0; i < 20; i++) {
      assertThat(isDegraded()).isTrue();
    }
    redis.restart();
    Await.until("Redis decides again", () -> !isDegraded());

    String where = "Redis (127.0.0.1:" + redis.port() + ")";
    assertThat(log().subList(before, log().size()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("WARN Weir lost " + where),
            line -> assertThat(line).isEqualTo("INFO Weir is counting in " + where + " again"));
  }

  @Test
  void aForeignTypeIsReportedOnceWithItsKey() {
    Await.until("Redis decides", () -> !isDegraded());
    String key = redis.call("KEYS", "*").texts().get(0);
    redis.call("DEL", key);
    redis.call("LPUSH", key, "x");

    assertOneReport("WRONGTYPE", key);
  }

  @Test
  void aFullRedisIsReportedOnce() {
    Await.until("Redis decides", () -> !isDegraded());
    redis.call("CONFIG", "SET", "maxmemory", "1");

    assertOneReport("OOM", "maxmemory");
  }

  private void assertOneReport(String... words) {
    for (int i = 0; i < 5; i++) {
      assertThat(isDegraded()).isTrue();
    }
    assertThat(log())
        .filteredOn(line -> line.startsWith("WARN"))
        .singleElement()
        .asString()
        .contains(words);
  }

  private boolean isDegraded() {
    int before = application.out().length();
    application.tell("alice");
    application.await("it decides", () -> application.out().substring(before).endsWith("\n"));
    return application.out().substring(before).startsWith("true");
  }

  private List<String> log() {
    return application.err().lines().toList();
  }

  /** Prints for each key that it reads whether the decision was degraded. */
  static final class Application {
    public static void main(String[] arguments) {
      try (Weir weir =
          Uncounted.weir(Weir.builder().redis(arguments[0]).timeout(ofSeconds(1)).build())) {
        RateLimiter limiter = weir.limiter("api", Limit.fixedWindow(1_000, ofDays(1)));
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
            .lines()
            .forEach(key -> System.out.println(limiter.tryAcquire(key).degraded()));
      }
    }
  }

  /** Logs from every thread to standard error. */
  public static final class Printed extends BundledLogging {
    @Override
    protected void write(Level level, String message, Throwable cause) {
      System.err.println(level + " " + message);
    }
  }
}
