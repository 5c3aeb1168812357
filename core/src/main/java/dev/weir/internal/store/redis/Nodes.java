package dev.weir.internal.store.redis;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.connection.RedissonInternals;
import dev.weir.internal.store.connection.RedissonInternals.Master;
import dev.weir.internal.store.redis.Unanswered.Kind;
import dev.weir.internal.support.Occasionally;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;

/** The masters behind a connected client. Each has a lane, so one that dies holds up no other. */
final class Nodes {
  private static final int SECOND_LOOK_MILLIS = 2;

  private final Map<Master, Lane> lanes = new ConcurrentHashMap<>();
  private final Occasionally gapWarning = Occasionally.everyMinute();
  private final RedissonInternals client;
  private final EventExecutor loop;
  final Link link;

  /** Throws if the client connects lazily, and cannot. */
  Nodes(RedissonInternals client, Link link) {
    this.client = client;
    this.loop = client.loop();
    this.link = link;
    client.masters().forEach(this::lane);
  }

  /** Whether every master is being asked. */
  boolean areUp() {
    return lanes.values().stream().allMatch(lane -> lane.health.outage() == null);
  }

  void submit(Command<?> command) {
    if (link.isSharded() && !KeyScheme.haveOneSubject(command.keys)) {
      // It was made just before that was known. A proxy would run it on the wrong server.
      command.fail(Kind.MIGRATION, "its keys have turned out to be on several servers");
    } else if (!route(command)) {
      lookAgain(command);
    }
  }

  void retire() {
    lanes.values().forEach(lane -> lane.health.retire());
  }

  private boolean route(Command<?> command) {
    Master master = client.masterOf(command.keys.get(0));
    if (master != null) {
      lane(master).submit(command);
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

  private Lane lane(Master master) {
    Lane lane = lanes.get(master);
    if (lane != null) {
      return lane;
    }
    List<Master> masters = client.masters();
    lanes.forEach(
        (known, its) -> {
          if (!masters.contains(known) && lanes.remove(known, its)) {
            its.health.retire();
          }
        });
    return lanes.computeIfAbsent(master, key -> new Lane(master::toString, link, loop));
  }
}
