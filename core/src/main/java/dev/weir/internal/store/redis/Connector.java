package dev.weir.internal.store.redis;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.internal.store.connection.RedisErrorMessages;
import dev.weir.internal.store.connection.RedisSource;
import dev.weir.internal.store.connection.RedissonInternals;
import dev.weir.internal.store.connection.RedissonVersion;
import dev.weir.internal.support.DaemonThreadFactory;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;

/** Connects in the background until it succeeds. From then on Redisson reconnects by itself. */
final class Connector implements AutoCloseable {
  private static final long FIRST_ATTEMPT_MILLIS = 10_000;
  private static final long RETRY_MILLIS = 1_000;
  private static final long SURVEY_RETRY_MILLIS = 5_000;
  private static final Duration SURVEY_TIMEOUT = Duration.ofSeconds(3);

  /** Redisson gives a call up this much later than Weir, so that a pause of the JVM does not. */
  private static final Duration MAX_PAUSE = Duration.ofSeconds(5);

  private static final String NOT_YET = "not connected";

  private final DaemonThreadFactory daemons = new DaemonThreadFactory("weir-connector");
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(daemons);
  private final RedisSource source;
  private final KeyScheme scheme;
  private final BiFunction<RedissonInternals, Sharding, ScriptExecutor> executors;
  private final Duration timeout;
  private volatile @Nullable RedissonClient client;
  private volatile @Nullable NodeRouter nodes;

  /** Why there is no connection. Each new reason is logged. */
  private volatile String problem = NOT_YET;

  Connector(
      RedisSource source,
      KeyScheme scheme,
      Duration timeout,
      BiFunction<RedissonInternals, Sharding, ScriptExecutor> executors) {
    this.source = source;
    this.scheme = scheme;
    this.timeout = timeout;
    this.executors = executors;
  }

  /** Waits for the first attempt, so that a Redis which is up counts the very first request. */
  void start() {
    RedissonVersion.requireSupported();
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
  @Nullable NodeRouter nodes() {
    return nodes;
  }

  /** Why there is none. */
  String problem() {
    return problem;
  }

  /** Finds out afresh what stands behind the client, or throws. */
  Layout layout() {
    RedissonClient opened = client;
    if (opened == null) {
      throw new IllegalStateException(problem);
    }
    return Layout.of(new RedissonInternals(opened, SURVEY_TIMEOUT), scheme);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    daemons.awaitEnd();
    NodeRouter connected = nodes;
    problem = "Weir has been closed";
    nodes = null;
    if (connected != null) {
      connected.retire();
    }
    RedissonClient opened = client;
    if (opened != null) {
      DaemonThreadFactory.runApart(() -> source.close(opened));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a retry reports its own failure
  private void connect() {
    try {
      RedissonClient opened = source.open(timeout);
      client = opened;
      RedissonInternals internals = new RedissonInternals(opened, timeout.plus(MAX_PAUSE));
      Sharding sharding = new Sharding(source);
      NodeRouter connected = new NodeRouter(internals, executors.apply(internals, sharding));
      survey(sharding, true);
      nodes = connected;
      if (!problem.equals(NOT_YET)) {
        LOG.info("Weir is counting in Redis ({}) now", source);
      }
    } catch (RuntimeException e) {
      if (thread.isShutdown()) {
        return;
      }
      String reason = RedisErrorMessages.of(e);
      if (!reason.equals(problem)) {
        LOG.warn(
            "Weir cannot reach Redis ({}) and decides without it until it can: {}", source, reason);
      }
      problem = reason;
      thread.schedule(this::connect, RETRY_MILLIS, MILLISECONDS);
    }
  }

  /** A Redis that takes no writes can still refuse and report, so a failure holds nothing up. */
  @SuppressWarnings("FutureReturnValueIgnored") // a retry handles its own failure
  private void survey(Sharding sharding, boolean first) {
    try {
      sharding.follow(layout());
    } catch (RuntimeException e) {
      if (thread.isShutdown()) {
        return;
      }
      if (first) {
        LOG.info(
            "Weir cannot tell yet whether Redis ({}) is sharded: {}",
            source,
            RedisErrorMessages.of(e));
      }
      thread.schedule(() -> survey(sharding, false), SURVEY_RETRY_MILLIS, MILLISECONDS);
    }
  }
}
