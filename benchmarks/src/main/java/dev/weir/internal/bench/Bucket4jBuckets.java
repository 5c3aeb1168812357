package dev.weir.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import java.util.List;

/** Bucket4j on one Lettuce connection, with batching, and without the cost of expiry or timers. */
final class Bucket4jBuckets implements Client {
  private final RedisClient lettuce;
  private final ProxyManager<byte[]> proxies;

  Bucket4jBuckets(String url) {
    lettuce = RedisClient.create(url);
    lettuce.setOptions(ClientOptions.builder().timeoutOptions(TimeoutOptions.create()).build());
    proxies = Bucket4jLettuce.casBasedBuilder(lettuce).build();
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
    return key -> Outcome.of(buckets.get(key).tryConsume(1));
  }

  @Override
  public void close() {
    lettuce.shutdown();
  }
}
