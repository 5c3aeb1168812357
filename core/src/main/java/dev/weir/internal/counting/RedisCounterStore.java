package dev.weir.internal.counting;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.redis.Operation;
import dev.weir.internal.support.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Totals in Redis, through counter.lua. A total is the sum of its shards, which lie in different
 * slots. The first shard is the whole of an unsharded counter, and has the members.
 */
record RedisCounterStore(RedisOperations redis, CounterOptions options) implements CounterStore {
  @Override
  public long add(String key, long delta) {
    return number(key, redis.call(adding(key, delta)));
  }

  CompletableFuture<Long> addAsync(String key, long delta) {
    return redis.callAsync(adding(key, delta)).thenApply(results -> number(key, results));
  }

  @Override
  public long get(String key) {
    return sum(key, shard -> new Operation("counter", "get", List.of(shard), List.of()));
  }

  @Override
  public boolean once(String key, String member, boolean in) {
    String first = shard(key, 0);
    List<String> arguments = List.of(redis.keys().subject(member), in ? "1" : "-1", ttl());
    Operation once =
        new Operation("counter", "once", List.of(first, first + ":members"), arguments);
    return number(key, redis.call(once)) == 1;
  }

  @Override
  public long drain(String key, String id) {
    if (options.shards() > 1) {
      // A sum that overflows must be found out before the shards are emptied.
      get(key);
    }
    String suffix = ":drain:" + redis.keys().subject(id);
    List<String> memory = List.of(Long.toString(DRAIN_MEMORY_MILLIS));
    return sum(
        key, shard -> new Operation("counter", "drain", List.of(shard, shard + suffix), memory));
  }

  private Operation adding(String key, long delta) {
    String shard = shard(key, ThreadLocalRandom.current().nextInt(options.shards()));
    return new Operation("counter", "add", List.of(shard), List.of(Long.toString(delta), ttl()));
  }

  private long sum(String key, Function<String, Operation> operation) {
    if (options.shards() == 1) {
      return number(key, redis.call(operation.apply(shard(key, 0))));
    }
    List<CompletableFuture<List<String>>> parts =
        IntStream.range(0, options.shards())
            .mapToObj(index -> redis.callAsync(operation.apply(shard(key, index))))
            .toList();
    long total = 0;
    for (CompletableFuture<List<String>> part : parts) {
      try {
        total = CounterStore.sum(key, total, number(key, Futures.join(part)));
      } catch (StoreUnavailableException e) {
        throw new StoreUnavailableException(
            "Redis did not answer for every shard of a counter", true);
      }
    }
    return total;
  }

  private String shard(String key, int index) {
    String subject = index == 0 ? key : Keys.combined(List.of(key, Integer.toString(index)));
    return redis.keys().name(redis.keys().subject(subject), options.id());
  }

  private String ttl() {
    return Long.toString(options.ttl());
  }

  private static long number(String key, List<String> results) {
    if (results.get(0).equals("OVERFLOW")) {
      throw CounterStore.overflow(key);
    }
    try {
      return Long.parseLong(results.get(0));
    } catch (NumberFormatException e) {
      throw new IllegalStateException("a counter's key holds a value that Weir did not write", e);
    }
  }
}
