package dev.weir.internal.redis;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The way to one Redis server. A command that finds the lane idle leaves at once. Commands that
 * arrive while a call is in flight wait, and leave together in the next.
 *
 * <p>Calls are made on the I/O thread, which has to write them anyway. On a caller's thread Netty
 * would leave thread-locals behind, and they would hold an undeployed application.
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
  private final AtomicBoolean woken = new AtomicBoolean();
  private final AtomicBoolean down = new AtomicBoolean();
  private final Occasionally problemWarning = Occasionally.everyMinute();
  private final Link link;
  private final EventExecutor loop;

  /** Only the I/O thread touches this. */
  private boolean pumping;

  Lane(Link link, EventExecutor loop) {
    this.link = link;
    this.loop = loop;
  }

  void submit(Command<?> command) {
    if (waiting.get() >= MOST_WAITING) {
      command.result.completeExceptionally(new Unanswered("too many decisions are waiting"));
      return;
    }
    queue.add(command);
    waiting.incrementAndGet();
    wake();
  }

  /** Follows every change to either count, so no command is left behind in an idle lane. */
  private void wake() {
    if (isDue() && woken.compareAndSet(false, true)) {
      try {
        loop.execute(this::pump);
      } catch (RejectedExecutionException e) {
        woken.set(false);
        new Call(drain()).fail(new Unanswered("the client has been shut down"));
      }
    }
  }

  private boolean isDue() {
    int calls = inFlight.get();
    return calls < MOST_IN_FLIGHT && waiting.get() >= (calls == 0 ? 1 : CALL_SIZE);
  }

  private void pump() {
    pumping = true;
    try {
      for (int calls = 0; calls < MOST_IN_FLIGHT && isDue(); calls++) {
        List<Command<?>> commands = drain();
        if (!commands.isEmpty()) {
          Call call = new Call(commands);
          inFlight.incrementAndGet();
          link.send(call).whenComplete((reply, failure) -> land(call, reply, failure));
        }
      }
    } finally {
      pumping = false;
      woken.set(false);
      wake();
    }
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
    inFlight.decrementAndGet();
    if (!loop.inEventLoop()) {
      wake();
    } else if (!pumping) {
      // Redis works on the next call while this one's callers are woken.
      pump();
    }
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
