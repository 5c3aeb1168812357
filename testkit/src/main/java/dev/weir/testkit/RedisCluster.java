package dev.weir.testkit;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A private Redis Cluster on loopback, its slots divided evenly among the masters. */
public final class RedisCluster implements AutoCloseable {
  private static final int SLOTS = 16_384;

  private final List<RedisServer> nodes = new ArrayList<>();
  private final List<String> options;

  private RedisCluster(String... options) {
    this.options = List.of(options);
  }

  /** Starts masters with extra command-line options, and waits until all of them serve. */
  public static RedisCluster start(int masters, String... options) {
    RedisCluster cluster = new RedisCluster(options);
    for (int i = 0; i < masters; i++) {
      RedisServer node = cluster.launch();
      node.call("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      node.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * i / masters, SLOTS * (i + 1) / masters - 1);
      cluster.introduce(node);
    }
    cluster.awaitAll("cluster_state:ok", "INFO");
    cluster.awaitAll("cluster_slots_ok:" + SLOTS, "INFO");
    return cluster;
  }

  /** The address of its first node, as Weir takes it. */
  public String url() {
    return nodes.get(0).url();
  }

  /** The masters it started with, in the order of their slots, and then the added nodes. */
  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** Adds a master that has no slots, and waits until it and the others know each other. */
  public RedisServer addMaster() {
    RedisServer master = launch();
    introduce(master);
    nodes.forEach(node -> awaitAll(id(node), "NODES"));
    awaitAll("cluster_state:ok", "INFO");
    return master;
  }

  /** Adds a replica, and waits until it could take over. */
  public RedisServer addReplica(RedisServer master) {
    RedisServer replica = launch();
    introduce(replica);
    String id = id(master);
    awaitAll(id, "NODES");
    replica.call("CLUSTER", "REPLICATE", id);
    awaitAll("slave " + id, "NODES");
    Await.until(
        "the replica is in step",
        () -> replica.call("INFO", "replication").text().contains("master_link_status:up"));
    return replica;
  }

  /** Moves a slot one key at a time, and runs {@code meanwhile} after each key. */
  public void move(int slot, RedisServer from, RedisServer to, Runnable meanwhile) {
    to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", id(from));
    from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", id(to));
    for (String key : from.call("CLUSTER", "GETKEYSINSLOT", slot, 1_000_000).texts()) {
      from.call("MIGRATE", "127.0.0.1", to.port(), key, 0, 30_000);
      meanwhile.run();
    }
    String owner = id(to);
    Stream.concat(Stream.of(to, from), nodes.stream())
        .distinct()
        .filter(node -> node.call("ROLE").texts().get(0).equals("master"))
        .forEach(node -> node.call("CLUSTER", "SETSLOT", slot, "NODE", owner));
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }

  private RedisServer launch() {
    File state = new File(System.getProperty("java.io.tmpdir"), "weir-" + UUID.randomUUID());
    state.deleteOnExit();
    List<String> all = new ArrayList<>(List.of("--cluster-enabled", "yes"));
    all.addAll(List.of("--cluster-config-file", state.getPath()));
    all.addAll(List.of("--cluster-port", String.valueOf(Ports.free())));
    // A node learns its address from the others, so a lone one must be told.
    all.addAll(List.of("--cluster-announce-ip", "127.0.0.1"));
    all.addAll(RedisSentinels.REPLICATION);
    all.addAll(options);
    RedisServer node = RedisServer.start(all.toArray(String[]::new));
    nodes.add(node);
    return node;
  }

  private void introduce(RedisServer node) {
    String bus = node.call("CONFIG", "GET", "cluster-port").texts().get(1);
    for (RedisServer other : nodes.subList(0, nodes.size() - 1)) {
      other.call("CLUSTER", "MEET", "127.0.0.1", node.port(), bus);
    }
  }

  private void awaitAll(String text, String report) {
    Await.until(
        "every node reports " + text,
        () -> nodes.stream().allMatch(node -> node.call("CLUSTER", report).text().contains(text)));
  }

  private static String id(RedisServer node) {
    return node.call("CLUSTER", "MYID").text();
  }
}
