package dev.weir.samples.release.programs;

import dev.weir.Limit;
import dev.weir.Weir;
import dev.weir.micrometer.WeirMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Brings its own Redisson client and Micrometer registry. */
public final class ClientOwner {
  private ClientOwner() {}

  public static void main(String[] arguments) {
    Config config = new Config();
    config.useSingleServer().setAddress(arguments[0]);
    RedissonClient client = Redisson.create(config);
    try (Weir weir = Weir.builder().redisson(client).timeout(Duration.ofMinutes(1)).build()) {
      MeterRegistry registry = new SimpleMeterRegistry();
      new WeirMetrics(weir).bindTo(registry);
      Limit limit = Limit.slidingWindow(1, Duration.ofHours(1));
      System.out.println(weir.limiter("api", limit).tryAcquire("alice").allowed());
      registry.forEachMeter(meter -> System.out.println(meter.getId().getName()));
    } finally {
      client.shutdown(0, 2, TimeUnit.SECONDS);
    }
  }
}
