package dev.weir.internal.enforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.engine.InMemoryEngine;
import dev.weir.internal.rules.request.KeptResponse;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.store.memory.MemoryStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A gate under some rules, with no container, on a clock that stands still. */
final class Site {
  static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

  private final HttpRateLimiter httpLimiter;

  Site(String rules) {
    this(rules, Map.of());
  }

  Site(String rules, Map<String, Function<Object, Object>> resolvers) {
    Configuration file =
        new RulesFile(() -> new FileText("weir.yaml", rules), Map.of(), resolvers).read();
    MemoryStore store = new MemoryStore(1000, InstantSource.fixed(NOW));
    httpLimiter = new HttpRateLimiter(file::rules, file::http, new InMemoryEngine(store));
  }

  KeptResponse send(PlainRequest request) {
    return send(request, new KeptResponse());
  }

  /** Takes the request through both stages, as the agent does. */
  KeptResponse send(PlainRequest request, KeptResponse reply) {
    try {
      if (!httpLimiter
          .admit(request, reply, HttpRateLimiter.Stage.ARRIVED)
          .equals(Passage.CLOSED)) {
        httpLimiter.admit(request, reply, HttpRateLimiter.Stage.AUTHENTICATED);
      }
      return reply;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Integer> statuses(PlainRequest... requests) {
    return Stream.of(requests).map(request -> send(request).status()).toList();
  }

  static PlainRequest get(String target) {
    return new PlainRequest("GET " + target);
  }

  static String text(KeptResponse response) {
    return new String(response.body(), UTF_8);
  }
}
