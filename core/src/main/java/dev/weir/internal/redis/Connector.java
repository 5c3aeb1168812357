package dev.weir.internal.redis;

import static dev.weir.internal.log.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.log.Occasionally;
import dev.weir.internal.store.Daemons;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;

/** Connects in the background until it succeeds. From then on Redisson reconnects by itself. */
final class Connector implements AutoCloseable {
  private static final long FIRST_ATTEMPT_MILLIS = 10_000;
  private static final long RETRY_MILLIS = 1_000;

  private final Daemons daemons = new Daemons("weir-connector");
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(daemons);
  private final Occasionally warning = Occasionally.once();
  private final RedisSource source;
  private final Script script;
  private final Duration timeout;
  private volatile @Nullable RedissonClient client;
  private volatile @Nullable Lane lane;

  Connector(RedisSource source, Script script, Duration timeout) {
    this.source = source;
    this.script = script;
    this.timeout = timeout;
  }

  /** Waits for the first attempt, so that a Redis which is up counts the very first request. */
  void start() {
    try {
      thread.submit(this::connect).get(FIRST_ATTEMPT_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      LOG.warn("Weir is still connecting to Redis ({}) and decides without it until then", source);
    } catch (ExecutionException e) {
      throw new IllegalStateException("Weir cannot load its Redis client", e.getCause());
    }
  }

  /** The way to Redis, once there is one. */
  @Nullable Lane lane() {
    return lane;
  }

  @Override
  public void close() {
    lane = null;
    thread.shutdownNow();
    daemons.awaitEnd();
    RedissonClient opened = client;
    if (opened != null) {
      // Like everything that touches Netty, this stays off the application's threads.
      daemons.newThread(() -> source.close(opened)).start();
      daemons.awaitEnd();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a retry reports its own failure
  private void connect() {
    try {
      RedissonClient opened = source.open(timeout);
      client = opened;
      lane =
          new Lane(
              new Link(opened, script, timeout),
              ((Redisson) opened).getServiceManager().getGroup().next());
    } catch (RuntimeException e) {
      if (warning.due()) {
        LOG.warn(
            "Weir cannot reach Redis ({}) and decides without it until it can: {}",
            source,
            Unanswered.because(e).getMessage());
      }
      thread.schedule(this::connect, RETRY_MILLIS, MILLISECONDS);
    }
  }
}
