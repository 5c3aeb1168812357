package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Stands before a test's Redis. On demand it loses the reply to a script that has run, rewrites
 * what passes, or leads to another server.
 */
public final class FaultyProxy implements AutoCloseable {
  /** What becomes of the reply. */
  public enum Fault {
    /** The connection is cut in its place. */
    CUT,
    /** It vanishes, and the connection lives on. */
    SWALLOW
  }

  private final AtomicReference<Fault> armed = new AtomicReference<>();
  private final AtomicLong scriptCalls = new AtomicLong();
  private final Map<String, String> rewrites = new ConcurrentHashMap<>();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final ServerSocket listener;
  private volatile RedisServer redis;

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

  /** Takes new connections to another server, and leaves the open ones where they are. */
  public void leadTo(RedisServer other) {
    redis = other;
  }

  /** Replaces a text in short requests and replies, as they are on the wire. */
  public FaultyProxy rewrite(String text, String replacement) {
    rewrites.put(text, replacement);
    return this;
  }

  /** Lets a cluster of one node pass for a lone server, which yet answers CROSSSLOT. */
  public FaultyProxy hideCluster() {
    return rewrite("mode\r\n$7\r\ncluster", "mode\r\n$10\r\nstandalone");
  }

  /** How often it has passed calls of a script on to Redis, answered or not. */
  public long scriptCalls() {
    return scriptCalls.get();
  }

  /** Cuts the open connections. */
  public void disconnect() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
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
        clients.add(client);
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
          to.getOutputStream().write(rewritten(buffer, length));
          if (new String(buffer, 0, length, ISO_8859_1).contains("\r\nEVAL")) {
            scriptCalls.incrementAndGet();
          }
        }
      }
    } catch (IOException closed) {
      // One side has gone, and now the other has too.
    }
  }

  private byte[] rewritten(byte[] buffer, int length) {
    String text = new String(buffer, 0, length, ISO_8859_1);
    for (Map.Entry<String, String> rewrite : rewrites.entrySet()) {
      text = text.replace(rewrite.getKey(), rewrite.getValue());
    }
    return text.getBytes(ISO_8859_1);
  }

  private static boolean isOneBulkReply(byte[] buffer, int length) {
    String text = new String(buffer, 0, length, ISO_8859_1);
    int body = text.indexOf('\n') + 1;
    return text.startsWith("$" + (length - body - 2) + "\r\n");
  }
}
