package dev.weir.internal.redis;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.redisson.api.RScript;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.codec.ByteArrayCodec;

/** Runs the script through a connected client, at most once for each call. */
final class Link {
  private final Script script;
  private final RScript runner;

  Link(RedissonClient client, Script script, Duration timeout) {
    this.script = script;
    // Left to itself, Redisson sends a call again when the reply is late, and charges it twice.
    this.runner =
        client.getScript(
            OptionalOptions.defaults()
                .codec(ByteArrayCodec.INSTANCE)
                .retryAttempts(0)
                .timeout(timeout));
  }

  CompletionStage<byte[]> send(Call call) {
    try {
      return runner
          .<byte[]>evalShaAsync(
              RScript.Mode.READ_WRITE,
              script.sha(),
              RScript.ReturnType.VALUE,
              call.keys(),
              call.arguments())
          .toCompletableFuture()
          .exceptionallyCompose(failure -> sendWithSource(call, failure));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** NOSCRIPT means that nothing ran, so this is the one failure after which to send again. */
  private CompletionStage<byte[]> sendWithSource(Call call, Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof RedisNoScriptException
        ? runner.evalAsync(
            RScript.Mode.READ_WRITE,
            script.source(),
            RScript.ReturnType.VALUE,
            call.keys(),
            call.arguments())
        : CompletableFuture.failedFuture(failure);
  }
}
