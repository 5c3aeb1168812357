package dev.weir.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.AsyncBucketProxy;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Bucket4j on one Lettuce connection, with batching, and without the cost of expiry or timers. */
final class Bucket4jBuckets implements Client {
  private final AbstractRedisClient lettuce;
  private final ProxyManager<byte[]> proxies;

  Bucket4jBuckets(Servers redis) {
    if (redis.isCluster()) {
      RedisClusterClient cluster = RedisClusterClient.create(redis.url());
      cluster.setOptions(
          ClusterClientOptions.builder().timeoutOptions(TimeoutOptions.create()).build());
      proxies = Bucket4jLettuce.casBasedBuilder(cluster).build();
      lettuce = cluster;
    } else {
      RedisClient single = RedisClient.create(redis.url());
      single.setOptions(ClientOptions.builder().timeoutOptions(TimeoutOptions.create()).build());
      proxies = Bucket4jLettuce.casBasedBuilder(single).build();
      lettuce = single;
    }
  }

  @Override
  public Limiter prepare(Workload workload) {
    BucketConfiguration limit =
        BucketConfiguration.builder()
            .addLimit(
                it ->
                    it.capacity(workload.permits())
                        .refillGreedy(workload.permits(), workload.period()))
            .build();
    // Only callers that share a proxy are batched, so each key keeps its own.
    RemoteBucketBuilder<byte[]> builder =
        proxies.builder().withOptimization(Optimizations.batching());
    List<BucketProxy> buckets =
        workload.keys().stream()
            .map(key -> builder.build(key.getBytes(UTF_8), () -> limit))
            .toList();
    List<AsyncBucketProxy> async =
        workload.keys().stream()
            .map(
                key ->
                    proxies
                        .asAsync()
                        .builder()
                        .withOptimization(Optimizations.batching())
                        .build(key.getBytes(UTF_8), () -> CompletableFuture.completedFuture(limit)))
            .toList();
    return new Limiter(
        key -> Outcome.of(buckets.get(key).tryConsume(1)),
        key -> async.get(key).tryConsume(1).thenApply(Outcome::of));
  }

  @Override
  public void close() {
    lettuce.shutdown();
  }
}
