package dev.weir.internal.cli.replay;

import dev.weir.adapter.Guard;
import dev.weir.adapter.Permit;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.enforce.HttpRateLimiter;
import dev.weir.internal.enforce.HttpSettings;
import dev.weir.internal.enforce.Permits;
import dev.weir.internal.engine.Decider;
import dev.weir.internal.engine.InMemoryEngine;
import dev.weir.internal.engine.Pacer;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.Rules;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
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

/** Feeds log entries to the same guard and store as a server has. It is for one run. */
public final class ReplayRunner {
  private static final int BYTES_PER_KEY = 500;
  private static final int REQUESTS_PER_SWEEP = 1 << 20;
  private static final byte[] NO_BODY = {};

  private final Map<String, LimitStats> stats = new LinkedHashMap<>();
  private final Map<String, String> skipped = new LinkedHashMap<>();
  private final Present present = new Present();
  private final String context;
  private final MemoryStore store;
  private final Guard guard;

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
    Pacer neverSleeping = new Pacer(1, millis -> {});
    Decider decider =
        new Decider(new InMemoryEngine(store), neverSleeping, this::note, present::millis);
    this.guard = new HttpRateLimiter(() -> rules, new Permits(decider, () -> silent));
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
    stats.forEach((name, limit) -> limit.missing.fatal().ifPresent(why -> skipped.put(name, why)));
    stats.keySet().removeAll(skipped.keySet());
    List<Report.Limit> limits = stats.values().stream().map(LimitStats::result).toList();
    return new Report(replayed, refused, outside, late, bad, timeline, limits, skipped);
  }

  private boolean passes(Entry entry, DescribedRequest.Target target) {
    present.millis = Math.max(present.millis, entry.time());
    present.status = entry.status();
    for (LimitStats limit : stats.values()) {
      limit.missing.add(entry);
    }
    DescribedRequest logged =
        new DescribedRequest(
            entry.method(),
            target,
            entry.peer(),
            entry.user(),
            entry::header,
            new HashMap<>(2),
            NO_BODY);
    Permit permit = guard.acquire(logged);
    permit.complete(entry.status(), null);
    return permit.refusal() == null;
  }

  private void note(
      String key, long cost, LimitResult fullest, boolean fits, boolean passed, boolean degraded) {
    LimitSpec spec = fullest.spec();
    Objects.requireNonNull(stats.get(spec.name()))
        .add(new PermitRequest(spec, key, cost), fits, present.status, present.millis);
  }

  /** The time and the status of the entry in hand. */
  private static final class Present implements InstantSource {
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
  }
}
