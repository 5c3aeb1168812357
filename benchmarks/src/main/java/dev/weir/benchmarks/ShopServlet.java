package dev.weir.benchmarks;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Work that can be overloaded. Most routes hold one of eight connections for 40 ms, which allows
 * 200 a second.
 */
final class ShopServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final long MILLI = 1_000_000;
  private static final Semaphore CONNECTIONS = new Semaphore(8, true);

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    switch (request.getPathInfo()) {
      case "/quick" -> LockSupport.parkNanos(MILLI);
      case "/slow" -> sleep(700 * MILLI);
      case "/compute" -> compute(10 * MILLI);
      default -> query();
    }
    response.getOutputStream().print("done");
  }

  private static void query() {
    CONNECTIONS.acquireUninterruptibly();
    sleep(40 * MILLI);
    CONNECTIONS.release();
  }

  private static void sleep(long nanos) {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  private static void compute(long nanos) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long end = threads.getCurrentThreadCpuTime() + nanos;
    while (threads.getCurrentThreadCpuTime() < end) {
      Thread.onSpinWait();
    }
  }
}
