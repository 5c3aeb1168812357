package dev.weir.internal.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Poisson traffic to a port on loopback. A request does not wait for others, and gives up after a
 * second.
 */
final class OpenLoop {
  private static final int PATIENCE_MILLIS = 1_000;

  /** Requests of one kind, from so many tenants, at so many a second between two times. */
  record Flow(String name, String route, int tenants, double rate, int from, int to) {}

  /**
   * A request, sent at some second. Its latency counts from then, and is infinite if it was not
   * served in time.
   */
  record Sent(String flow, double at, double latency) {
    boolean wasServed() {
      return latency * 1_000 <= PATIENCE_MILLIS;
    }
  }

  private record Due(Flow flow, double at, int tenant) {}

  private OpenLoop() {}

  static List<Sent> run(int port, List<Flow> flows) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Due> schedule = schedule(flows);
      List<CompletableFuture<Sent>> all = new ArrayList<>();
      long start = System.nanoTime();
      for (Due due : schedule) {
        long at = start + (long) (due.at() * 1e9);
        while (at - System.nanoTime() > 0) {
          LockSupport.parkNanos(at - System.nanoTime());
        }
        all.add(
            CompletableFuture.supplyAsync(
                () ->
                    new Sent(
                        due.flow().name(),
                        due.at(),
                        get(port, due) ? (System.nanoTime() - at) / 1e9 : Double.POSITIVE_INFINITY),
                threads));
      }
      return all.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }

  private static List<Due> schedule(List<Flow> flows) {
    Random random = new Random(1);
    List<Due> all = new ArrayList<>();
    for (Flow flow : flows) {
      for (double at = flow.from(); (at += random.nextExponential() / flow.rate()) < flow.to(); ) {
        all.add(new Due(flow, at, random.nextInt(flow.tenants())));
      }
    }
    all.sort(Comparator.comparingDouble(Due::at));
    return all;
  }

  private static boolean get(int port, Due due) {
    String request =
        "GET /shop/"
            + due.flow().route()
            + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nX-Tenant: "
            + due.flow().name()
            + "-"
            + due.tenant()
            + "\r\n\r\n";
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PATIENCE_MILLIS);
      socket.setSoTimeout(PATIENCE_MILLIS);
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      return new String(socket.getInputStream().readAllBytes(), US_ASCII)
          .startsWith("HTTP/1.1 200");
    } catch (IOException gaveUp) {
      return false;
    }
  }
}
