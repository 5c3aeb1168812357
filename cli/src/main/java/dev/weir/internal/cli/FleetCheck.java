package dev.weir.internal.cli;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.engine.RedisOperations;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.store.connection.RedisErrorMessages;
import dev.weir.internal.store.redis.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Tries every command that top clients and operators' changes need. It runs the fleet's own script
 * on keys that no server reads, and removes them.
 */
final class FleetCheck {
  private static final String LIFETIME_MILLIS = "60000";

  private final String id = "check:" + UUID.randomUUID() + ":";
  private final RedisOperations redis;

  private FleetCheck(RedisOperations redis) {
    this.redis = redis;
  }

  static Optional<String> warning(Configuration rules) {
    try (WeirRuntime weir = RulesCommand.connect(rules)) {
      weir.backend().remote().map(FleetCheck::new).ifPresent(FleetCheck::rehearse);
      return Optional.empty();
    } catch (StoreUnavailableException e) {
      String problem = String.valueOf(e.getMessage());
      return Optional.of(
          "top, block, override and mode cannot rely on this Redis: "
              + (problem.contains("ACL")
                  ? "its ACL must grant Weir's user +zadd +zcount +zrange +zrangebyscore +zrem +zremrangebyrank"
                  : problem));
    }
  }

  private void rehearse() {
    // Nothing is written until it is known that it can be removed.
    remove("report");
    List<String> log = List.of("epoch", "version", "changes", "ends");
    try {
      call("put", log, "", "long ended", "1", "epoch", "1", "1", LIFETIME_MILLIS);
      call("changes", log, "epoch", "0");
      call("roster", List.of("ends"), "1");
      // The ended entry stands in for a server that is long gone, which a report drops.
      call("report", List.of("ends", "report"), "server", LIFETIME_MILLIS, "text");
    } finally {
      log.forEach(this::remove);
      remove("report");
    }
  }

  private void remove(String key) {
    call("leave", List.of("unused", key), "server");
  }

  private void call(String function, List<String> keys, String... arguments) {
    List<String> names = keys.stream().map(key -> redis.keys().name("fleet", id + key)).toList();
    List<String> operands = Stream.concat(Stream.of(function), Arrays.stream(arguments)).toList();
    List<String> reply = redis.call(new Operation("fleet", "run", names, operands));
    if (!reply.get(0).equals("OK")) {
      throw new StoreUnavailableException(RedisErrorMessages.of(reply.get(1)), false);
    }
  }
}
