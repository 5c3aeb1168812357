package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicReference;

/** Stands before a test's Redis, and on demand loses the reply to a script that has run. */
public final class FaultyProxy implements AutoCloseable {
  /** What becomes of the reply. */
  public enum Fault {
    /** The connection is cut in its place. */
    CUT,
    /** It vanishes, and the connection lives on. */
    SWALLOW
  }

  private final AtomicReference<Fault> armed = new AtomicReference<>();
  private final RedisServer redis;
  private final ServerSocket listener;

  /** Listens on a free loopback port. */
  public FaultyProxy(RedisServer redis) {
    this.redis = redis;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Crowd.startDaemon(this::accept);
  }

  /** Its address as Weir takes it. */
  public String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  /** Waits for the next reply to a script, and loses it. */
  public void lose(Fault fault) {
    armed.set(fault);
    Await.until("a reply is lost", () -> armed.get() == null);
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), redis.port());
        Crowd.startDaemon(() -> relay(client, server));
        Crowd.startDaemon(() -> relay(server, client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void relay(Socket from, Socket to) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        Fault fault = isOneBulkReply(buffer, length) ? armed.getAndSet(null) : null;
        if (fault == Fault.CUT) {
          return;
        }
        if (fault == null) {
          to.getOutputStream().write(buffer, 0, length);
        }
      }
    } catch (IOException closed) {
      // One side has gone, and now the other has too.
    }
  }

  private static boolean isOneBulkReply(byte[] buffer, int length) {
    String text = new String(buffer, 0, length, ISO_8859_1);
    int body = text.indexOf('\n') + 1;
    return text.startsWith("$" + (length - body - 2) + "\r\n");
  }
}
