package dev.weir.samples.release;

import static java.util.stream.Collectors.joining;

import dev.weir.samples.release.programs.Console;
import dev.weir.testkit.Child;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A {@link Console} in a JVM of its own, with one build of Weir and no other on its class path. */
final class Server implements AutoCloseable {
  record Answer(boolean allowed, long remaining, Duration retryAfter) {}

  private final String name;
  private final Child jvm;
  private int calls;

  private Server(String name, Path build, Path rules) {
    String classPath = build.resolve(Builds.BUNDLED_FILTER) + File.pathSeparator;
    this.name = name;
    this.jvm = Java.start("-cp", classPath + "target/test-classes", Console.class.getName(), rules);
  }

  static Server released(Path rules) {
    return new Server("released", Builds.released(), rules);
  }

  static Server current(Path rules) {
    return new Server("current", Builds.CURRENT, rules);
  }

  Answer tryAcquire(String limit, String key, long cost) {
    return answer(call("limiter", limit, "tryAcquire", key, cost));
  }

  Answer peek(String limit, String key) {
    return answer(call("limiter", limit, "peek", key));
  }

  long remaining(String limit, String key) {
    return peek(limit, key).remaining();
  }

  String call(Object... words) {
    send(words);
    return result();
  }

  /** Starts a call, and does not wait for it. */
  void send(Object... words) {
    jvm.tell(Stream.of(words).map(String::valueOf).collect(joining(" ")));
    calls++;
  }

  /** Waits for the result of the last call. */
  String result() {
    jvm.await(
        "the " + name + " server answers",
        () -> jvm.out().chars().filter(character -> character == '\n').count() == calls);
    return jvm.out().lines().toList().get(calls - 1);
  }

  /** Ends it as a crash does. */
  void kill() {
    jvm.kill();
  }

  @Override
  public void close() {
    jvm.close();
  }

  @Override
  public String toString() {
    return name;
  }

  private static Answer answer(String line) {
    String[] words = line.split(" ");
    return new Answer(
        Boolean.parseBoolean(words[0]), Long.parseLong(words[1]), Duration.parse(words[2]));
  }
}
