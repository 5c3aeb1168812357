package dev.weir.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A private Redis on a free loopback port. It stores nothing on disk. */
public final class RedisServer implements AutoCloseable {
  static final String PROGRAM = System.getProperty("redis.server", "redis-server");

  private final int port = Ports.free();
  private final List<String> command = new ArrayList<>();
  private Child process;

  private RedisServer(String... options) {
    command.addAll(List.of(PROGRAM, "--port", String.valueOf(port), "--bind", "127.0.0.1"));
    command.addAll(List.of("--save", "", "--dir", System.getProperty("java.io.tmpdir")));
    command.addAll(List.of("--dbfilename", "weir-" + port + "-" + System.nanoTime() + ".rdb"));
    command.addAll(List.of(options));
    process = launch();
  }

  /** Starts a server with extra command-line options, and waits until it is ready. */
  public static RedisServer start(String... options) {
    return new RedisServer(options);
  }

  /** The port it listens on. */
  public int port() {
    return port;
  }

  /** Its address as Weir takes it. */
  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Its process, to stall or kill. */
  public Child process() {
    return process;
  }

  /** Kills it if it runs, and starts it again on the same port, empty. */
  public void restart() {
    process.close();
    process = launch();
  }

  /** Opens a plain connection, which the caller closes. */
  public RedisConnection connect() {
    return new RedisConnection(port);
  }

  /** Runs one command on a connection of its own. */
  public RedisConnection.Reply call(Object... words) {
    try (RedisConnection connection = connect()) {
      return connection.call(words);
    }
  }

  @Override
  public void close() {
    process.close();
  }

  private Child launch() {
    Child child = Child.start(command, Map.of());
    child.await("Redis is ready", () -> child.out().contains("Ready to accept connections"));
    return child;
  }
}
