package dev.weir.internal.bench;

import dev.weir.adapter.Guard;
import dev.weir.adapter.Permit;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.runtime.fleet.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A healthy request in memory, with the tools for an incident or the protection from overload on or
 * off.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls open
public class OperatedRequest {
  private static final int CLIENTS = 10_000;
  private static final DescribedRequest.Target TARGET =
      new DescribedRequest.Target("", "/api/items", "/api/items", "");
  private static final byte[] NO_BODY = {};

  /** What is on. */
  public enum Tools {
    NONE("Nothing"),
    TOP("Top clients"),
    TEN_BLOCKS("Those, and 10 blocks"),
    MANY_BLOCKS("Those, and 10,000 blocks"),
    OVERLOAD("Only `overload`");

    final String title;

    Tools(String title) {
      this.title = title;
    }
  }

  @Param public Tools tools;

  private final String[] peers =
      IntStream.range(0, CLIENTS)
          .mapToObj(i -> "10.0." + i / 256 + "." + i % 256)
          .toArray(String[]::new);
  private WeirRuntime weir;
  private Guard guard;

  /** Half of the blocks are of ranges, and half of keys. None is a client's. */
  @Setup
  public void open() {
    String rules =
        (tools == Tools.OVERLOAD ? "overload: true\n" : "")
            + "limits: {api: {http: /api/**, rate: "
            + LocalLimiter.PERMITS
            + "/min}}";
    weir = new WeirRuntime(Configuration.parse(new FileText("weir.yaml", rules), Map.of()));
    guard = weir.guard();
    if (tools != Tools.NONE && tools != Tools.OVERLOAD) {
      weir.fleet().start();
    }
    long now = System.currentTimeMillis();
    int blocks = tools == Tools.MANY_BLOCKS ? 10_000 : tools == Tools.TEN_BLOCKS ? 10 : 0;
    IntStream.range(0, blocks).forEach(i -> weir.fleet().changes().add(block(i, now)));
    weir.fleet().changes().refresh();
  }

  /** Stops the limiter's threads. */
  @TearDown
  public void close() {
    weir.close();
  }

  /** One request, from its decision to its end. */
  @Benchmark
  public Object serve() {
    String peer = peers[ThreadLocalRandom.current().nextInt(CLIENTS)];
    Permit permit =
        guard.acquire(
            new DescribedRequest(
                "GET", TARGET, peer, null, name -> List.of(), new HashMap<>(), NO_BODY));
    if (permit.refusal() != null) {
      throw new IllegalStateException(peer + " was refused");
    }
    permit.complete(200, null);
    return permit;
  }

  private Change block(int number, long now) {
    String network = "11." + number / 256 + "." + number % 256 + ".0";
    boolean ofKey = number % 2 == 1;
    return new Change(
        "b" + number,
        Change.Kind.BLOCK,
        ofKey ? "api" : "",
        network + "/24",
        ofKey ? List.of(weir.handles().of(network)) : List.of(),
        "",
        "bench",
        "",
        now,
        now + 3_600_000,
        "");
  }
}
