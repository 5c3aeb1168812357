package dev.weir.internal.redis;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.options.ObjectParams;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.RedisConnection;
import org.redisson.client.RedisException;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.command.CommandAsyncExecutor;
import org.redisson.connection.MasterSlaveEntry;

/** Runs the script on the master that has a call's keys, at most once for each call. */
final class Link {
  private static final RedisCommand<Object> BY_NAME = new RedisCommand<>("EVALSHA");
  private static final RedisCommand<Object> WITH_SOURCE = new RedisCommand<>("EVAL");

  private final Script script;
  private final LongConsumer stopwatch;
  private final CommandAsyncExecutor commands;

  Link(Redisson client, Script script, Duration timeout, LongConsumer stopwatch) {
    this.stopwatch = stopwatch;
    this.script = script;
    // Left to itself, Redisson sends a call again when the reply is late, and charges it twice.
    this.commands =
        client
            .getCommandExecutor()
            .copy((ObjectParams) OptionalOptions.defaults().retryAttempts(0).timeout(timeout));
  }

  /** Gives the reply, or fails with the bare cause. */
  CompletableFuture<byte[]> send(Call call) {
    CompletableFuture<byte[]> outcome = new CompletableFuture<>();
    send(call, BY_NAME, script.sha(), outcome);
    return outcome;
  }

  private void send(
      Call call, RedisCommand<Object> command, String text, CompletableFuture<byte[]> outcome) {
    try {
      Object[] words = call.words(text);
      commands
          .<Object, Object>writeAsync(call.keys().get(0), ByteArrayCodec.INSTANCE, command, words)
          .whenComplete(
              (reply, failure) -> {
                land(call, command, reply, failure, outcome);
                if (failure != null && call.commands().isEmpty()) {
                  reconnectIfNextInLine(words);
                }
              });
    } catch (RuntimeException e) {
      outcome.completeExceptionally(e);
    }
  }

  private void land(
      Call call,
      RedisCommand<Object> command,
      @Nullable Object reply,
      @Nullable Throwable failure,
      CompletableFuture<byte[]> outcome) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof RedisNoScriptException && command.equals(BY_NAME)) {
      // Nothing has run, so to send again is not to charge twice.
      send(call, WITH_SOURCE, script.source(), outcome);
    } else if (cause != null) {
      outcome.completeExceptionally(cause);
    } else if (reply instanceof byte[] bytes && call.isAnsweredBy(bytes)) {
      stopwatch.accept(System.nanoTime() - call.made);
      outcome.complete(bytes);
    } else {
      outcome.completeExceptionally(new RedisException("a reply was lost on the way"));
    }
  }

  /**
   * Once a connection has lost a reply, each later one goes to the command before its own. The
   * client's pings do not notice, since they take any reply. The sign is a probe that has timed out
   * although everything before it was answered; on a stalled server, older commands still wait.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the next probe finds out
  private void reconnectIfNextInLine(Object[] probe) {
    for (MasterSlaveEntry master : commands.getConnectionManager().getEntrySet()) {
      for (RedisConnection each : master.getEntry().getConnectionsHolder().getAllConnections()) {
        CommandData<?, ?> next = each.getCurrentCommand();
        if (next != null && Arrays.equals(next.getParams(), probe)) {
          each.forceFastReconnectAsync();
        }
      }
    }
  }
}
