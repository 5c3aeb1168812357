package dev.weir.internal.bench;

import dev.weir.RateLimiter;
import dev.weir.Weir;
import dev.weir.adapter.Guard;
import dev.weir.internal.rules.request.DescribedRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A decision in memory for one of many customers, with and without a provider of their plans. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls open
public class CustomerDecision {
  private static final DescribedRequest.Target TARGET =
      new DescribedRequest.Target("", "/api", "/api", "");
  private static final byte[] NO_BODY = {};

  @Param({"false", "true"})
  public boolean provided;

  private final String[] keys =
      IntStream.range(0, Customers.COUNT).mapToObj(KeyedDecision::key).toArray(String[]::new);
  private Weir weir;
  private RateLimiter api;
  private Guard guard;

  /** Loads every plan beforehand. */
  @Setup
  public void open() {
    weir = Customers.open(Weir.builder().inMemory().timeout(Duration.ofSeconds(10)), provided);
    api = weir.limiter("api");
    guard = weir.guard();
    for (String key : keys) {
      api.tryAcquire(key);
    }
  }

  /** Stops the limiter's threads. */
  @TearDown
  public void close() {
    weir.close();
  }

  /** One call of the Java API. */
  @Benchmark
  public Object call() {
    return api.tryAcquire(anyKey());
  }

  /** One request, with its headers. */
  @Benchmark
  public Object request() {
    List<String> key = List.of(anyKey());
    return guard.acquire(
        new DescribedRequest(
            "GET",
            TARGET,
            "192.0.2.1",
            null,
            name -> name.equals("Key") ? key : List.of(),
            new HashMap<>(),
            NO_BODY));
  }

  private String anyKey() {
    return keys[ThreadLocalRandom.current().nextInt(keys.length)];
  }
}
