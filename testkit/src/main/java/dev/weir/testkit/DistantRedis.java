package dev.weir.testkit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Stands before a test's Redis like a network, and holds each reply back for a fixed time. */
public final class DistantRedis implements AutoCloseable {
  private final ScheduledExecutorService courier = Executors.newSingleThreadScheduledExecutor();
  private final ServerSocket listener;
  private volatile CompletableFuture<Boolean> held = CompletableFuture.completedFuture(true);

  /** Listens on a free loopback port. */
  public DistantRedis(RedisServer redis, Duration delay) {
    this(redis.port(), delay);
  }

  /** The same, for the Redis on a loopback port. */
  public DistantRedis(int port, Duration delay) {
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Crowd.startDaemon(() -> accept(port, delay));
  }

  /** While this is on, no reply gets through. They all follow when it is turned off. */
  public void holdReplies(boolean on) {
    if (on) {
      held = new CompletableFuture<>();
    } else {
      held.complete(true);
    }
  }

  /** Its address as Weir takes it. */
  public String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    courier.shutdownNow();
  }

  private void accept(int port, Duration delay) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        Crowd.startDaemon(() -> relay(client, server, Duration.ZERO));
        Crowd.startDaemon(() -> relay(server, client, delay));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a write fails only when the other side has gone
  private void relay(Socket from, Socket to, Duration delay) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      OutputStream out = to.getOutputStream();
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        if (delay.isZero()) {
          out.write(buffer, 0, length);
          continue;
        }
        byte[] chunk = Arrays.copyOf(buffer, length);
        courier.schedule(
            () -> {
              held.get();
              out.write(chunk);
              return chunk;
            },
            delay.toNanos(),
            NANOSECONDS);
      }
    } catch (IOException | RuntimeException closed) {
      // One side has gone, and now the other has too.
    }
  }
}
