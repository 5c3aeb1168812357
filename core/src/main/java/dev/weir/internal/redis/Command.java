package dev.weir.internal.redis;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One atomic step of the script, on its way to Redis and back. */
abstract class Command<T> {
  final CompletableFuture<T> result = new CompletableFuture<>();
  final List<String> keys;

  /** The {@link System#nanoTime} after which nobody waits for the result. */
  final long deadline;

  Command(List<String> keys, long deadline) {
    this.keys = keys;
    this.deadline = deadline;
  }

  /** What main.lua is to do with the operands. */
  abstract int action();

  abstract void writeOperands(Call call);

  /** Reads the whole of this command's answer, given at Redis's time {@code now}. */
  abstract T readAnswer(ByteBuffer reply, long now);

  final void complete(ByteBuffer reply, long now) {
    result.complete(readAnswer(reply, now));
  }
}
