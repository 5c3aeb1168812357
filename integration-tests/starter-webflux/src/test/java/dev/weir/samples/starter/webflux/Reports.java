package dev.weir.samples.starter.webflux;

import dev.weir.annotation.RateLimit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A service with a limited method for each kind of result. */
class Reports {
  private static final String KEY = "header:X-Api-Key";

  private final AtomicInteger runs = new AtomicInteger();

  public int runs() {
    return runs.get();
  }

  @RateLimit(name = "service", value = "1/h", key = KEY)
  public Mono<String> forRoutes() {
    return Mono.just("report");
  }

  @RateLimit(name = "plain-service", value = "1/h", key = KEY)
  public String plain() {
    return "report";
  }

  @RateLimit(name = "mono", value = "2/h", key = "arg:0")
  public Mono<Integer> mono(String user) {
    return Mono.just(runs.incrementAndGet());
  }

  @RateLimit(name = "publisher", value = "1/h", key = "arg:0")
  public Publisher<Integer> publisher(String user) {
    return Flux.just(1, 2, 3);
  }

  @RateLimit(name = "future", value = "1/h", key = "arg:0")
  public CompletableFuture<String> future(String user) {
    return CompletableFuture.completedFuture(user);
  }

  @RateLimit(name = "slot", algorithm = RateLimit.Algorithm.CONCURRENCY, max = 1, key = "arg:0")
  public Mono<String> slot(String user, Mono<String> work) {
    return work;
  }

  @RateLimit(
      name = "turn",
      value = "10/s",
      algorithm = RateLimit.Algorithm.LEAKY_BUCKET,
      key = "arg:0")
  @RateLimit(
      name = "turn-slots",
      algorithm = RateLimit.Algorithm.CONCURRENCY,
      max = 1,
      key = "arg:0")
  public Mono<String> inTurn(String user) {
    return Mono.just(user);
  }
}
