package dev.weir.internal.redis;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import dev.weir.internal.redis.Unanswered.Kind;
import io.netty.util.concurrent.EventExecutor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.redisson.Redisson;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;

/** The masters behind a connected client. Each has a lane, so one that dies holds up no other. */
final class Nodes {
  private final Map<MasterSlaveEntry, Lane> lanes = new ConcurrentHashMap<>();
  private final Occasionally gapWarning = Occasionally.everyMinute();
  private final ConnectionManager topology;
  private final EventExecutor loop;
  private final boolean clustered;
  private final Link link;

  /** Throws if the client connects lazily, and cannot. */
  Nodes(Redisson client, Link link) {
    this.topology = client.getCommandExecutor().getConnectionManager();
    this.loop = client.getServiceManager().getGroup().next();
    this.clustered = client.getConfig().isClusterConfig();
    this.link = link;
    topology.getEntrySet().forEach(this::lane);
  }

  /** Whether keys of different subjects cannot share a call. */
  boolean isCluster() {
    return clustered;
  }

  /** Whether every master is being asked. */
  boolean areUp() {
    return lanes.values().stream().allMatch(lane -> lane.health.outage() == null);
  }

  void submit(Command<?> command) {
    command.slot = clustered ? topology.calcSlot(command.keys.get(0)) : 0;
    MasterSlaveEntry master = topology.getEntry(command.slot);
    if (master == null) {
      if (gapWarning.due()) {
        LOG.warn("Weir reaches no Redis node for slot {} and decides without it", command.slot);
      }
      command.fail(Kind.OUTAGE, "no node serves slot " + command.slot);
    } else {
      lane(master).submit(command);
    }
  }

  void retire() {
    lanes.values().forEach(lane -> lane.health.retire());
  }

  private Lane lane(MasterSlaveEntry master) {
    Lane lane = lanes.get(master);
    if (lane != null) {
      return lane;
    }
    lanes.forEach(
        (known, its) -> {
          if (!topology.getEntrySet().contains(known) && lanes.remove(known, its)) {
            its.health.retire();
          }
        });
    return lanes.computeIfAbsent(master, key -> new Lane(() -> name(master), link, loop));
  }

  private static String name(MasterSlaveEntry master) {
    var address = master.getClient().getConfig().getAddress();
    return address.getHost() + ":" + address.getPort();
  }
}
