package dev.weir.internal.store.redis;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.connection.RedissonInternals;
import dev.weir.internal.store.connection.RedissonInternals.Master;
import dev.weir.internal.store.redis.RedisUnavailableException.Kind;
import dev.weir.internal.support.LogThrottle;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;

/**
 * The masters behind a connected client. Each has a batcher, so one that dies holds up no other.
 */
final class NodeRouter {
  private static final int SECOND_LOOK_MILLIS = 2;

  private final Map<Master, CommandBatcher> batchers = new ConcurrentHashMap<>();
  private final LogThrottle gapWarning = LogThrottle.everyMinute();
  private final RedissonInternals client;
  private final EventExecutor loop;
  final ScriptExecutor executor;

  /** Throws if the client connects lazily, and cannot. */
  NodeRouter(RedissonInternals client, ScriptExecutor executor) {
    this.client = client;
    this.loop = client.loop();
    this.executor = executor;
    client.masters().forEach(this::batcher);
  }

  /** Whether every master is being asked. */
  boolean areUp() {
    return batchers.values().stream().allMatch(batcher -> batcher.nodeBreaker.outage() == null);
  }

  boolean areNear() {
    for (CommandBatcher batcher : batchers.values()) {
      if (!batcher.isNear()) {
        return false;
      }
    }
    return true;
  }

  void submit(Command<?> command) {
    if (executor.isSharded() && !KeyScheme.haveOneSubject(command.keys)) {
      // It was made just before that was known. A proxy would run it on the wrong server.
      command.fail(Kind.MIGRATION, "its keys have turned out to be on several servers");
    } else if (!route(command)) {
      lookAgain(command);
    }
  }

  void retire() {
    batchers.values().forEach(batcher -> batcher.nodeBreaker.retire());
  }

  private boolean route(Command<?> command) {
    Master master = client.masterOf(command.keys.get(0));
    if (master != null) {
      batcher(master).submit(command);
    }
    return master != null;
  }

  /** A slot that has moved has no master for a moment, while Redisson redraws its map. */
  @SuppressWarnings("FutureReturnValueIgnored") // the outcome goes to the command
  private void lookAgain(Command<?> command) {
    Runnable look =
        () -> {
          if (!route(command)) {
            if (gapWarning.due()) {
              LOG.warn("Weir reaches no Redis node for some slots and decides without it there");
            }
            command.fail(Kind.OUTAGE, "no node serves its slot");
          }
        };
    try {
      loop.schedule(look, SECOND_LOOK_MILLIS, MILLISECONDS);
    } catch (RejectedExecutionException e) {
      command.fail(Kind.OUTAGE, "the client has been shut down");
    }
  }

  private CommandBatcher batcher(Master master) {
    CommandBatcher batcher = batchers.get(master);
    if (batcher != null) {
      return batcher;
    }
    List<Master> masters = client.masters();
    batchers.forEach(
        (known, its) -> {
          if (!masters.contains(known) && batchers.remove(known, its)) {
            its.nodeBreaker.retire();
          }
        });
    return batchers.computeIfAbsent(
        master, key -> new CommandBatcher(master::toString, executor, loop));
  }
}
