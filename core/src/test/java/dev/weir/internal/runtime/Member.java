package dev.weir.internal.runtime;

import dev.weir.adapter.Call;
import dev.weir.adapter.Refusal;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.runtime.admin.Inspector;
import dev.weir.internal.runtime.admin.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A running Weir of a test's fleet, with what an operator and a client can do to it. */
public final class Member implements AutoCloseable {
  public final WeirRuntime runtime;
  public final Operator operator;
  public final Inspector inspector;

  /** Joins at once, also without a Redis. */
  public Member(String rules) {
    runtime = new WeirRuntime(Configuration.parse(new FileText("weir.yaml", rules), Map.of()));
    runtime.fleet().start();
    operator = new Operator(runtime);
    inspector = new Inspector(runtime);
  }

  /** A request, which has a header {@code Key} unless that is empty. */
  public static Call call(String path, String peer, String key) {
    return new DescribedRequest(
        "GET",
        new DescribedRequest.Target("", path, path, ""),
        peer,
        null,
        name -> name.equals("Key") && !key.isEmpty() ? List.of(key) : List.of(),
        new HashMap<>(),
        new byte[0]);
  }

  /** The status of such a request. */
  public int get(String path, String peer, String key) {
    Refusal refusal = runtime.guard().acquire(call(path, peer, key)).refusal();
    return refusal == null ? 200 : refusal.status();
  }

  /** How many of some requests to the API pass. */
  public long admitted(String key, int tries) {
    return IntStream.range(0, tries).filter(i -> get("/api", "192.0.2.1", key) == 200).count();
  }

  @Override
  public void close() {
    runtime.close();
  }
}
