package dev.weir.internal.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Contenders that take turns on one Redis, so that a noisy minute hits them all alike. */
final class Race implements AutoCloseable {
  private final Servers redis;
  private final Map<Contender, Client> clients = new LinkedHashMap<>();

  Race(Servers redis) {
    this.redis = redis;
  }

  /** Runs each contender once a round. Each round starts with another. */
  Standings run(Workload workload, List<Contender> contenders, int rounds, Duration length) {
    Standings standings = new Standings();
    List<Contender> order = new ArrayList<>(contenders);
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : order) {
        redis.flush();
        Client client = clients.computeIfAbsent(contender, it -> it.connector().apply(redis));
        standings.add(contender, Trial.run(workload, client.prepare(workload), redis, length));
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
