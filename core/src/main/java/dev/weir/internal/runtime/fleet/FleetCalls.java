package dev.weir.internal.runtime.fleet;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.store.connection.RedisErrorMessages;
import dev.weir.internal.store.redis.KeyScheme;
import dev.weir.internal.store.redis.Operation;
import dev.weir.internal.support.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Calls the functions of fleet.lua. All their keys have one subject, and so one hash slot. */
record FleetCalls(RedisOperations redis) {
  /** What the functions need beyond the commands of a fixed window. */
  private static final String RIGHTS =
      "+zadd +zcount +zrange +zrangebyscore +zrem +zremrangebyrank";

  private static final String TURNED_DOWN = "Redis turned a command down: ";

  /**
   * Gives a function's results.
   *
   * @throws StoreUnavailableException if Redis gives no answer, or turns a command down
   */
  List<String> call(String function, List<String> keys, List<String> arguments) {
    return Futures.join(callAsync(function, keys, arguments));
  }

  CompletableFuture<List<String>> callAsync(
      String function, List<String> keys, List<String> arguments) {
    KeyScheme scheme = redis.keys();
    List<String> names = keys.stream().map(key -> scheme.name("fleet", key)).toList();
    List<String> operands = Stream.concat(Stream.of(function), arguments.stream()).toList();
    return redis
        .callAsync(new Operation("fleet", "run", names, operands))
        .thenApply(FleetCalls::results);
  }

  /** Whether Redis has answered, but with an error. */
  static boolean wasTurnedDown(StoreUnavailableException failure) {
    return String.valueOf(failure.getMessage()).startsWith(TURNED_DOWN);
  }

  private static List<String> results(List<String> reply) {
    if (reply.get(0).equals("OK")) {
      return reply.subList(1, reply.size());
    }
    String problem = RedisErrorMessages.of(reply.get(1));
    throw new StoreUnavailableException(
        TURNED_DOWN + (problem.contains("ACL") ? "grant Weir's user " + RIGHTS : problem), false);
  }
}
