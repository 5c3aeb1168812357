package dev.weir.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A master, its replica and a sentinel that watches them, on loopback and behind passwords. */
public final class RedisSentinels implements AutoCloseable {
  /** The name that the sentinel knows the master by. */
  public static final String MASTER = "limits";

  /** The password of the master and the replica. */
  public static final String PASSWORD = "data-secret";

  /** The sentinel's own password. */
  public static final String SENTINEL_PASSWORD = "watch-secret";

  /** Lets a replica start at once, and without a file. */
  static final List<String> REPLICATION =
      List.of("--repl-diskless-sync-delay", "0", "--repl-diskless-load", "swapdb");

  private final RedisServer master = server();
  private final RedisServer replica = server("--replicaof", "127.0.0.1", "" + master.port());
  private final int port = Ports.free();
  private final Child sentinel;

  private RedisSentinels() throws IOException {
    Await.until("the replica is in step", () -> replication(master).contains("state=online"));
    Path file = Files.createTempFile("weir-", ".conf");
    file.toFile().deleteOnExit();
    Files.write(
        file,
        List.of(
            "port " + port,
            "bind 127.0.0.1",
            "requirepass " + SENTINEL_PASSWORD,
            "sentinel monitor " + MASTER + " 127.0.0.1 " + master.port() + " 1",
            "sentinel auth-pass " + MASTER + " " + PASSWORD,
            "sentinel down-after-milliseconds " + MASTER + " 1500",
            "sentinel failover-timeout " + MASTER + " 5000"));
    sentinel = Child.start(List.of(RedisServer.PROGRAM, file.toString(), "--sentinel"), Map.of());
    sentinel.await("it knows the replica", () -> sentinel.out().contains("+slave"));
  }

  /** Starts all three, and waits until the sentinel knows the other two. */
  public static RedisSentinels start() {
    try {
      return new RedisSentinels();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The sentinel's host and port. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** The server that started as the master. */
  public RedisServer master() {
    return master;
  }

  /** The server that started as the replica. */
  public RedisServer replica() {
    return replica;
  }

  /** Opens a connection to either server and logs in. The caller closes it. */
  public RedisConnection connect(RedisServer server) {
    RedisConnection connection = server.connect();
    connection.call("AUTH", PASSWORD);
    return connection;
  }

  @Override
  public void close() {
    sentinel.close();
    replica.close();
    master.close();
  }

  private String replication(RedisServer server) {
    try (RedisConnection connection = connect(server)) {
      return connection.call("INFO", "replication").text();
    }
  }

  private static RedisServer server(String... options) {
    List<String> all = new ArrayList<>(REPLICATION);
    all.addAll(List.of("--requirepass", PASSWORD, "--masterauth", PASSWORD));
    all.addAll(List.of(options));
    return RedisServer.start(all.toArray(String[]::new));
  }
}
