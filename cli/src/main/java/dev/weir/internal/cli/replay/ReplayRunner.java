package dev.weir.internal.cli.replay;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.enforce.HttpRateLimiter;
import dev.weir.internal.enforce.HttpSettings;
import dev.weir.internal.enforce.Passage;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.rules.request.Response;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitVerdict;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.memory.MemoryStore;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Feeds log entries to the same gate and store as a server has. It is for one run. */
public final class ReplayRunner {
  private static final int BYTES_PER_KEY = 500;
  private static final int REQUESTS_PER_SWEEP = 1 << 20;
  private static final byte[] NO_BODY = {};

  private final Map<String, LimitStats> stats = new LinkedHashMap<>();
  private final Map<String, String> skipped = new LinkedHashMap<>();
  private final Present present = new Present();
  private final String context;
  private final MemoryStore store;
  private final HttpRateLimiter httpLimiter;

  /** Prepares to replay the requests for an application. */
  public ReplayRunner(Configuration configuration, String context) {
    this.context = context;
    List<Rule> fed = new ArrayList<>();
    for (Rule rule : configuration.rules().all()) {
      UnsupportedRules.fatal(rule)
          .ifPresentOrElse(why -> skipped.put(rule.name(), why), () -> fed.add(rule));
    }
    // The store and the clients each get a quarter of the heap at most.
    int keys = (int) Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_KEY);
    fed.forEach(
        rule -> stats.put(rule.name(), new LimitStats(rule, Math.max(100, keys / fed.size()))));
    Rules rules = new Rules(fed);
    HttpSettings http = configuration.http();
    HttpSettings silent =
        new HttpSettings(
            http.callers(),
            http.exemptions(),
            List.of(),
            http.origins(),
            http.preflights(),
            http.refusalFormat());
    this.store = new MemoryStore(configuration.store().maxKeys().orElse(keys), present);
    this.httpLimiter = new HttpRateLimiter(() -> rules, () -> silent, new Observed());
  }

  /** Replays the logs to their end. */
  public Report run(Logs logs) throws IOException {
    try (ReadAhead entries = new ReadAhead(logs)) {
      return run(entries, logs.bad());
    }
  }

  private Report run(ReadAhead entries, BadLines bad) throws IOException {
    Timeline timeline = new Timeline();
    long replayed = 0;
    long refused = 0;
    long outside = 0;
    long late = 0;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      DescribedRequest.Target target = DescribedRequest.Target.parse(entry.target(), context);
      if (target == null) {
        outside++;
        continue;
      }
      if (entry.time() < present.millis - Logs.HOLD_MILLIS) {
        // To count a whole earlier stretch at one instant would invent refusals.
        late++;
        continue;
      }
      boolean passed = passes(entry, target);
      refused += passed ? 0 : 1;
      timeline.add(present.millis, !passed);
      if (++replayed % REQUESTS_PER_SWEEP == 0) {
        store.sweep();
      }
    }
    List<Report.Limit> limits = stats.values().stream().map(LimitStats::result).toList();
    return new Report(replayed, refused, outside, late, bad, timeline, limits, skipped);
  }

  private boolean passes(Entry entry, DescribedRequest.Target target) throws IOException {
    present.millis = Math.max(present.millis, entry.time());
    present.status = entry.status();
    DescribedRequest logged =
        new DescribedRequest(
            entry.method(),
            target,
            entry.peer(),
            entry.user(),
            entry::header,
            new HashMap<>(2),
            NO_BODY);
    Passage passage = httpLimiter.admit(logged, present, HttpRateLimiter.Stage.AUTHENTICATED);
    if (passage instanceof Passage.Provisional provisional) {
      provisional.end(null);
    }
    return passage != Passage.CLOSED;
  }

  /** The memory store, with each limit's part in a decision noted. Nobody waits in a bucket. */
  private final class Observed implements Engine {
    @Override
    public List<LimitResult> decide(Action action, List<PermitRequest> requests) {
      List<LimitResult> results = store.decide(action, requests);
      if (action == Action.ACQUIRE) {
        for (LimitVerdict limit : LimitVerdict.of(requests, results)) {
          Objects.requireNonNull(stats.get(limit.request().spec().name()))
              .add(limit.request(), limit.fits(), present.status, present.millis);
        }
      }
      return results;
    }

    @Override
    public CompletableFuture<List<LimitResult>> decideAsync(
        Action action, List<PermitRequest> requests) {
      return CompletableFuture.completedFuture(decide(action, requests));
    }

    @Override
    public void close() {}
  }

  /** The time and the response of the entry in hand. The response was sent long ago. */
  private static final class Present implements InstantSource, Response {
    long millis;
    int status;

    @Override
    public long millis() {
      return millis;
    }

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis);
    }

    @Override
    public int status() {
      return status;
    }

    @Override
    public boolean isCommitted() {
      return true;
    }

    @Override
    public @Nullable String header(String name) {
      return null;
    }

    @Override
    public void setHeader(String name, String value) {}

    @Override
    public void addHeader(String name, String value) {}

    @Override
    public void send(int code, String contentType, byte[] body) {}
  }
}
