package dev.weir.internal.redis;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The way to one Redis server. A command that finds the lane idle leaves at once, from its caller's
 * thread. Commands that arrive while a call is in flight wait, and leave together in the next.
 */
final class Lane {
  /** Redis serves nobody else during a call, so a call is kept to about a millisecond. */
  private static final int CALL_SIZE = 128;

  /** A full call need not wait for the one before it. */
  private static final int MOST_IN_FLIGHT = 4;

  private static final int MOST_WAITING = 32_768;

  private final Queue<Command<?>> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicBoolean down = new AtomicBoolean();
  private final Occasionally problemWarning = Occasionally.everyMinute();
  private final Link link;

  Lane(Link link) {
    this.link = link;
  }

  void submit(Command<?> command) {
    if (waiting.get() >= MOST_WAITING) {
      command.result.completeExceptionally(new Unanswered("too many decisions are waiting"));
      return;
    }
    queue.add(command);
    waiting.incrementAndGet();
    pump();
  }

  /** Runs after every change to either count, so no command is left behind in an idle lane. */
  private void pump() {
    while (true) {
      int calls = inFlight.get();
      if (calls == MOST_IN_FLIGHT || waiting.get() < (calls == 0 ? 1 : CALL_SIZE)) {
        return;
      }
      if (inFlight.compareAndSet(calls, calls + 1)) {
        List<Command<?>> commands = drain();
        if (commands.isEmpty()) {
          inFlight.decrementAndGet();
        } else {
          send(new Call(commands));
        }
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a call's outcome goes to its commands
  private void send(Call call) {
    CompletableFuture<byte[]> sent = link.send(call).toCompletableFuture();
    // A call that fails at once lands inside pump's loop. To pump from there would deepen the
    // stack for as long as other threads keep the queue filled.
    boolean insidePump = sent.isDone();
    sent.whenComplete(
        (reply, failure) -> {
          inFlight.decrementAndGet();
          if (!insidePump) {
            // Redis works on the next call while this one's callers are woken.
            pump();
          }
          land(call, reply, failure);
        });
  }

  private List<Command<?>> drain() {
    List<Command<?>> commands = new ArrayList<>();
    long now = System.nanoTime();
    int taken = 0;
    Command<?> command;
    while (commands.size() < CALL_SIZE && (command = queue.poll()) != null) {
      taken++;
      if (now - command.deadline < 0) {
        commands.add(command);
      } else {
        command.result.completeExceptionally(new Unanswered("too late to be sent"));
      }
    }
    waiting.addAndGet(-taken);
    return commands;
  }

  private void land(Call call, byte[] reply, @Nullable Throwable failure) {
    if (failure == null) {
      if (down.get() && down.compareAndSet(true, false)) {
        LOG.info("Weir is counting in Redis again");
      }
      call.complete(reply, this::report);
    } else {
      Unanswered reason = Unanswered.because(failure);
      if (down.compareAndSet(false, true)) {
        LOG.warn("Weir lost Redis and decides without it: {}", reason.getMessage());
      }
      call.fail(reason);
    }
  }

  private void report(String problem) {
    if (problemWarning.due()) {
      LOG.warn("Weir made a decision without Redis, which answered: {}", problem);
    }
  }
}
