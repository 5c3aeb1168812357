package dev.weir.internal.bench;

import dev.weir.Weir;
import dev.weir.adapter.Call;
import dev.weir.adapter.Guard;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.DescribedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A request matched against many rules, charged to one, and given its headers. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls open
public class RoutedRequest {
  private static final int CLIENTS = 10_000;
  private static final byte[] NO_BODY = {};

  @Param({"10", "100", "1000"})
  public int rules;

  private final String[] paths = new String[CLIENTS];
  private final String[] peers =
      IntStream.range(0, CLIENTS)
          .mapToObj(i -> "10.0." + i / 256 + "." + i % 256)
          .toArray(String[]::new);
  private Weir weir;
  private Guard guard;

  /** Each client keeps to one route, so that the keys do not grow with the rules. */
  @Setup
  public void open() throws IOException {
    StringBuilder yaml = new StringBuilder("limits:\n");
    for (int i = 0; i < rules; i++) {
      yaml.append("  r" + i + ":\n    http: GET /api/r" + i + "/{id}\n");
      yaml.append("    rate: " + LocalLimiter.PERMITS + "/min\n");
    }
    Path file = Files.writeString(Files.createTempFile("weir-", ".yaml"), yaml);
    file.toFile().deleteOnExit();
    weir = Weir.load(file);
    guard = weir.guard();
    for (int i = 0; i < CLIENTS; i++) {
      paths[i] = "/api/r" + i % rules + "/42";
    }
  }

  /** Stops the limiter's threads. */
  @TearDown
  public void close() {
    weir.close();
  }

  /** Fails unless a rule charged the request, since a miss would be cheaper. */
  @Benchmark
  public Object admit() {
    int client = ThreadLocalRandom.current().nextInt(CLIENTS);
    String path = paths[client];
    Call get =
        new DescribedRequest(
            "GET",
            new DescribedRequest.Target("", path, path, ""),
            peers[client],
            null,
            name -> List.of(),
            new HashMap<>(),
            NO_BODY);
    Permit permit = guard.acquire(get);
    if (permit.refusal() != null || !permit.headers().containsKey("X-RateLimit-Limit")) {
      throw new IllegalStateException(path + " was not charged and admitted");
    }
    return permit;
  }
}
