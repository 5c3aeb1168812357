package dev.weir.internal.bench;

import dev.weir.Counter;
import dev.weir.Sequence;
import dev.weir.Weir;
import dev.weir.WeirListener.Outcome;
import dev.weir.internal.bench.Client.Limiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.redisson.api.RedissonClient;

/** Ways to make one number rise. Each turn has a new name, since Redis is emptied before it. */
final class Increments implements Client {
  private final Function<String, LongSupplier> numbers;
  private final Runnable closing;
  private int turns;

  private Increments(Function<String, LongSupplier> numbers, Runnable closing) {
    this.numbers = numbers;
    this.closing = closing;
  }

  static Client ids(Servers redis) {
    Weir weir = Weir.builder().redis(redis.url()).build();
    return new Increments(
        name -> {
          Sequence sequence = weir.sequence(name);
          return sequence::next;
        },
        weir::close);
  }

  static Client buffered(Servers redis) {
    Weir weir = Weir.builder().redis(redis.url()).build();
    return new Increments(
        name -> {
          Counter counter = weir.counter(name).buffered(Duration.ofMillis(100));
          return () -> counter.add("page", 1);
        },
        weir::close);
  }

  /** One INCR a call, on the same tuned client as Redisson's limiter. */
  static Client incr(Servers redis) {
    RedissonClient client = RedissonLimiters.connect(redis, 1);
    return new Increments(name -> client.getAtomicLong(name)::incrementAndGet, client::shutdown);
  }

  @Override
  public Limiter prepare(Workload workload) {
    LongSupplier next = numbers.apply("turn-" + turns++);
    return new Limiter(
        key -> Outcome.of(next.getAsLong() > 0),
        key -> CompletableFuture.completedFuture(Outcome.of(next.getAsLong() > 0)));
  }

  @Override
  public void close() {
    closing.run();
  }
}
