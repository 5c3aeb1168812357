package dev.weir.internal.bench;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** A request that passes through the filters which a starter has registered. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls open
public class FilteredRequest {
  private static final int CLIENTS = 10_000;
  private static final int HANDLED = HttpServletResponse.SC_NO_CONTENT;

  @Param public Starter starter;

  /** More than a run can spend, and refilled slowly enough that each bucket stays in use. */
  private long permits = 1_000_000;

  private final String[] peers =
      IntStream.range(0, CLIENTS)
          .mapToObj(i -> "10.0." + i / 256 + "." + i % 256)
          .toArray(String[]::new);
  private ConfigurableApplicationContext application;
  private ServletContext servlets;
  private FilterChain chain;

  /** Fails unless the same set-up, with a limit of two, refuses an address's third request. */
  static void checkThatItLimits(Starter starter) throws IOException, ServletException {
    FilteredRequest trial = new FilteredRequest();
    trial.starter = starter;
    trial.permits = 2;
    trial.open();
    try {
      int[][] expected = {{0, HANDLED}, {0, HANDLED}, {0, 429}, {1, HANDLED}};
      for (int[] clientAndStatus : expected) {
        if (trial.send(clientAndStatus[0]).getStatus() != clientAndStatus[1]) {
          throw new IllegalStateException(starter.title + " does not limit each address");
        }
      }
    } finally {
      trial.close();
    }
  }

  /** Starts the application. */
  @Setup
  public void open() {
    application = starter.start(permits);
    servlets = application.getBean(ServletContext.class);
    chain = (request, response) -> ((HttpServletResponse) response).setStatus(HANDLED);
    Filter[] filters = Starter.filters(application);
    for (int i = filters.length - 1; i >= 0; i--) {
      Filter filter = filters[i];
      FilterChain rest = chain;
      chain = (request, response) -> filter.doFilter(request, response, rest);
    }
  }

  /** Stops it. */
  @TearDown
  public void close() {
    application.close();
  }

  /** Fails unless the request was charged and admitted, since anything else could be cheaper. */
  @Benchmark
  public Object admit() throws IOException, ServletException {
    HttpServletResponse response = send(ThreadLocalRandom.current().nextInt(CLIENTS));
    if (response.getStatus() != HANDLED
        || response.containsHeader(starter.header) == starter.header.isEmpty()) {
      throw new IllegalStateException(starter.title + " did not charge and admit a request");
    }
    return response;
  }

  private HttpServletResponse send(int client) throws IOException, ServletException {
    MockHttpServletRequest request = new MockHttpServletRequest(servlets, "GET", "/api/items/42");
    request.setServletPath("/api/items/42");
    request.setRemoteAddr(peers[client]);
    HttpServletResponse response = new MockHttpServletResponse();
    chain.doFilter(request, response);
    return response;
  }
}
