package dev.weir.internal.bench;

import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Contenders that take turns on one Redis, so that a noisy minute hits them all alike. */
final class Race implements AutoCloseable {
  private final RedisServer redis;
  private final Map<Contender, Client> clients = new LinkedHashMap<>();

  Race(RedisServer redis, List<Contender> contenders) {
    this.redis = redis;
    for (Contender contender : contenders) {
      clients.computeIfAbsent(contender, it -> it.connector().apply(redis.url()));
    }
  }

  /** Runs each contender once a round. Each round starts with another. */
  Standings run(Workload workload, int rounds, Duration length) {
    Standings standings = new Standings(workload);
    List<Map.Entry<Contender, Client>> order = new ArrayList<>(clients.entrySet());
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<Contender, Client> turn : order) {
        redis.call("FLUSHALL");
        Client.Limiter limiter = turn.getValue().prepare(workload);
        standings.add(turn.getKey(), Trial.run(workload, limiter, length));
      }
      Collections.rotate(order, -1);
    }
    return standings;
  }

  @Override
  public void close() {
    clients.values().forEach(Client::close);
  }
}
