package dev.weir.internal.bench;

import dev.weir.testkit.Child;
import dev.weir.testkit.DistantRedis;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A network hop before a Redis. It has a JVM of its own, so that its CPU is charged to nobody. */
final class Relay implements AutoCloseable {
  static final Duration DELAY = Duration.ofNanos(500_000);

  private final Child process;

  Relay(int redisPort) {
    process =
        Child.java(List.of("-Xmx128m", "-XX:+UseSerialGC"), Relay.class, String.valueOf(redisPort));
    process.await("the relay listens", () -> process.out().endsWith("\n"));
  }

  /** Relays to the port that it is given, until its standard input ends. */
  public static void main(String[] arguments) throws IOException {
    try (DistantRedis relay = new DistantRedis(Integer.parseInt(arguments[0]), DELAY)) {
      System.out.println(relay.url());
      System.in.readAllBytes();
    }
  }

  String url() {
    return process.out().strip();
  }

  @Override
  public void close() {
    process.close();
  }
}
