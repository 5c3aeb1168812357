package dev.weir.internal.store.connection;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.ObjectParams;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.RedisConnection;
import org.redisson.client.RedisException;
import org.redisson.client.RedisRedirectException;
import org.redisson.client.WriteRedisConnectionException;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.client.protocol.decoder.ObjectListReplayDecoder;
import org.redisson.command.CommandAsyncExecutor;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;

/**
 * All that Weir needs of a client beyond Redisson's API. Whatever is called here must have the same
 * signature in every release since {@link RedissonVersion#LEAST}.
 */
public final class RedissonInternals {
  private static final RedisCommand<Object> EVAL = new RedisCommand<>("EVAL");
  private static final RedisCommand<Object> EVALSHA = new RedisCommand<>("EVALSHA");
  private static final RedisCommand<List<Object>> HELLO =
      new RedisCommand<>("HELLO", new ObjectListReplayDecoder<>());

  private final CommandAsyncExecutor commands;
  private final ConnectionManager topology;
  private final boolean cluster;
  private final boolean oneAddress;
  private final boolean pipelined;

  /** A master, or whatever stands behind the one address of a client. */
  public record Master(MasterSlaveEntry entry) {
    /** Its {@code maxmemory-policy}. Waits for the answer. */
    public String evictionPolicy() {
      return askApart(RedisCommands.INFO_MEMORY).getOrDefault("maxmemory_policy", "unknown");
    }

    /**
     * What it calls itself, such as "standalone" or "cluster", unless it refuses to say. Asks with
     * HELLO, which needs no ACL right, and waits for the answer.
     */
    public Optional<String> mode() {
      try {
        List<Object> facts = askApart(HELLO, 2);
        int mode = facts.indexOf("mode");
        return mode < 0 ? Optional.empty() : Optional.of(String.valueOf(facts.get(mode + 1)));
      } catch (CompletionException e) {
        // Whatever is no refusal, such as a timeout or a missing password, has a class of its own.
        if (e.getCause() != null && e.getCause().getClass() == RedisException.class) {
          return Optional.empty();
        }
        throw e;
      }
    }

    @Override
    public String toString() {
      var address = entry.getClient().getConfig().getAddress();
      return address.getHost() + ":" + address.getPort();
    }

    /** A proxy may hang up on a command that it does not know, so this opens a new connection. */
    @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on when it has closed
    private <T> T askApart(RedisCommand<T> command, Object... words) {
      RedisConnection apart = entry.getClient().connect();
      try {
        var closed = apart.getChannel().closeFuture();
        CompletableFuture<T> reply =
            apart.<T, T>async(StringCodec.INSTANCE, command, words).toCompletableFuture();
        String refusal = "it closed the connection on " + command.getName();
        closed.addListener(done -> reply.completeExceptionally(new RedisException(refusal)));
        return reply.join();
      } finally {
        apart.closeAsync();
      }
    }
  }

  /** Its scripts fail after the timeout, and are sent once whatever the client's settings. */
  public RedissonInternals(RedissonClient client, Duration timeout) {
    // Left to itself, Redisson sends a call again when the reply is late, and charges it twice.
    this.commands =
        ((Redisson) client)
            .getCommandExecutor()
            .copy((ObjectParams) OptionalOptions.defaults().retryAttempts(0).timeout(timeout));
    this.topology = commands.getConnectionManager();
    this.cluster = client.getConfig().isClusterConfig();
    this.pipelined = RedissonFactory.hasPipelines(client);
    this.oneAddress = client.getConfig().isSingleConfig();
  }

  /** Whether the client knows the nodes of a Redis Cluster. */
  public boolean isCluster() {
    return cluster;
  }

  /** Whether the client knows one address, and so cannot look for a new master. */
  public boolean hasOneAddress() {
    return oneAddress;
  }

  /** One of the client's I/O threads. */
  public EventExecutor loop() {
    return commands.getServiceManager().getGroup().next();
  }

  /** Throws if the client connects lazily, and cannot. */
  public List<Master> masters() {
    return topology.getEntrySet().stream().map(Master::new).toList();
  }

  /** The master that has a key, if the client knows of one. */
  public @Nullable Master masterOf(String key) {
    MasterSlaveEntry entry = topology.getEntry(cluster ? topology.calcSlot(key) : 0);
    return entry == null ? null : new Master(entry);
  }

  /** Sends EVAL and these words to the master that has the key. */
  public CompletionStage<Object> eval(String key, Object[] words) {
    return commands.<Object, Object>writeAsync(key, ByteArrayCodec.INSTANCE, EVAL, words);
  }

  /** Sends EVALSHA and these words to the master that has the key. */
  public CompletionStage<Object> evalSha(String key, Object[] words) {
    RedisConnection pipeline = pipelineTo(key);
    if (pipeline == null) {
      return executeSha(key, words);
    }
    CompletableFuture<Object> reply = new CompletableFuture<>();
    pipeline
        .send(new CommandData<>(reply, ByteArrayCodec.INSTANCE, EVALSHA, words))
        .addListener(
            written -> {
              if (!written.isSuccess()) {
                reply.completeExceptionally(
                    new WriteRedisConnectionException(
                        "the connection has closed", written.cause()));
              }
            });
    // A call that is redirected has not run, and Redisson knows how to follow.
    return reply.exceptionallyCompose(
        failure ->
            failure instanceof RedisRedirectException
                ? executeSha(key, words)
                : CompletableFuture.failedFuture(failure));
  }

  /** Replaces the connection whose next reply is to be that to these words. */
  public void reconnectIfAwaiting(Object[] words) {
    reconnect(next -> next != null && Arrays.equals(next.getParams(), words));
  }

  /** Replaces every connection but those on which the application awaits a reply. */
  public void reconnect() {
    reconnect(next -> next == null || next.getCommand().equals(EVALSHA));
  }

  private CompletionStage<Object> executeSha(String key, Object[] words) {
    return commands.<Object, Object>writeAsync(key, ByteArrayCodec.INSTANCE, EVALSHA, words);
  }

  /**
   * The open connection to a key's master, if Weir may write to it directly. That spares each call
   * Redisson's pool and timers, which cost a third of a decision where it has a call of its own.
   */
  private @Nullable RedisConnection pipelineTo(String key) {
    Master master = pipelined ? masterOf(key) : null;
    RedisConnection only =
        master == null
            ? null
            : master.entry().getEntry().getConnectionsHolder().getAllConnections().peek();
    return only != null && only.isActive() && !only.isClosed() ? only : null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the next call finds out
  private void reconnect(Predicate<@Nullable CommandData<?, ?>> awaited) {
    for (MasterSlaveEntry master : topology.getEntrySet()) {
      for (RedisConnection each : master.getEntry().getConnectionsHolder().getAllConnections()) {
        if (awaited.test(each.getCurrentCommand())) {
          each.getChannel().close();
        }
      }
    }
  }
}
