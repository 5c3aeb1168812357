package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.InFlightCounts;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats Redis's refusals without asking again, so that a flood does not reach it. Usage only
 * falls with time, so the same permit requests stay refused until their wait is over. Resets,
 * refunds and upgrades on other instances are seen within a second.
 *
 * <p>A refusal answers only the very same permit requests, costs included, so its wait stays exact.
 * Its hash gives it one index in a table of fixed size, where it replaces whatever was there.
 */
public final class RefusalCache implements Engine {
  private static final int SIZE = 1 << 16;
  private static final int STRIPES = 1 << 12;
  private static final long MAX_MILLIS = 1_000;

  /** Under {@code lease: auto} other instances may return permits at any moment. */
  private static final long MAX_LEASED_MILLIS = 200;

  /**
   * A cached refusal. Its end is counted from when Redis was asked, so that it never lasts too
   * long. Its age is counted from when Redis answered, so that it never promises too short a wait.
   */
  private record Entry(
      int hash,
      List<PermitRequest> requests,
      List<LimitResult> results,
      int version,
      long answered,
      long ends) {}

  private final AtomicReferenceArray<@Nullable Entry> entries = new AtomicReferenceArray<>(SIZE);

  /** Counts this instance's resets, refunds and late charges by key. Each voids its entries. */
  private final AtomicIntegerArray versions = new AtomicIntegerArray(STRIPES);

  /** Counts admissions by key. A small cost that passes lengthens the wait of a larger one. */
  private final AtomicIntegerArray admissions = new AtomicIntegerArray(STRIPES);

  private final Engine engine;
  private final LongSupplier ticker;

  /** Takes over an engine, and closes it. The ticker gives milliseconds that never step back. */
  public RefusalCache(Engine engine, LongSupplier ticker) {
    this.engine = engine;
    this.ticker = ticker;
  }

  @Override
  public CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests) {
    if (action != Action.ACQUIRE) {
      return engine
          .decide(action, requests)
          .whenComplete((any, failure) -> forget(action, requests));
    }
    long now = ticker.getAsLong();
    int version = version(requests);
    List<LimitResult> known = recall(requests, version, now);
    return known != null
        ? CompletableFuture.completedFuture(known)
        : engine
            .decide(action, requests)
            .thenApply(results -> remember(requests, results, version, now));
  }

  @Override
  public @Nullable LimitResult acquireLocally(LimitSpec spec, String key, long cost) {
    List<PermitRequest> one = List.of(new PermitRequest(spec, key, cost));
    List<LimitResult> known = recall(one, version(one), ticker.getAsLong());
    return known == null ? null : known.get(0);
  }

  @Override
  public boolean isNear() {
    return engine.isNear();
  }

  @Override
  public void close() {
    engine.close();
  }

  private @Nullable List<LimitResult> recall(List<PermitRequest> requests, int version, long now) {
    int hash = hash(requests);
    Entry entry = entries.get(hash & (SIZE - 1));
    if (entry == null
        || entry.hash() != hash
        || entry.version() != version
        || now >= entry.ends()
        || !same(entry.requests(), requests)) {
      return null;
    }
    long age = Math.max(0, now - entry.answered());
    if (age == 0) {
      return entry.results();
    }
    if (requests.size() == 1) {
      return List.of(entry.results().get(0).after(age));
    }
    return entry.results().stream().map(result -> result.after(age)).toList();
  }

  private List<LimitResult> remember(
      List<PermitRequest> requests, List<LimitResult> results, int version, long asked) {
    LimitResult tightest = LimitResult.tightest(results);
    if (tightest.allowed()) {
      requests.forEach(request -> admissions.incrementAndGet(stripe(request)));
      return results;
    }
    // A waiter puts the ban first, so as not to start it. Its refusal would hide a ban begun since.
    if (requests.get(0).spec().role() == BanRole.BAN
        || !results.stream().allMatch(RefusalCache::lasts)) {
      return results;
    }
    // Attempts in flight can end at any moment, on any server.
    if (InFlightCounts.awaited(requests, results) != null) {
      return results;
    }
    List<PermitRequest> kept = new ArrayList<>(requests.size());
    requests.forEach(
        request ->
            kept.add(new PermitRequest(request.spec(), Keys.brief(request.key()), request.cost())));
    int hash = hash(requests);
    long longest = tightest.spec().isLeased() ? MAX_LEASED_MILLIS : MAX_MILLIS;
    long ends = asked + Math.min(longest, tightest.retryMillis());
    entries.set(
        hash & (SIZE - 1), new Entry(hash, kept, results, version, ticker.getAsLong(), ends));
    return results;
  }

  /** A released slot, or units added to a stock, can end a refusal at any moment. */
  private static boolean lasts(LimitResult result) {
    return !result.degraded() && (result.fits() || result.spec().rate().algorithm().isTimed());
  }

  private void forget(Action action, List<PermitRequest> requests) {
    if (action != Action.PEEK) {
      requests.forEach(request -> versions.incrementAndGet(stripe(request)));
    }
  }

  private int version(List<PermitRequest> requests) {
    int sum = 0;
    for (int i = 0; i < requests.size(); i++) {
      PermitRequest request = requests.get(i);
      int stripe = stripe(request);
      sum += versions.get(stripe) + (request.cost() > 1 ? admissions.get(stripe) : 0);
    }
    return sum;
  }

  private static int stripe(PermitRequest request) {
    return request.key().hashCode() & (STRIPES - 1);
  }

  private static int hash(List<PermitRequest> requests) {
    long hash = 0;
    for (int i = 0; i < requests.size(); i++) {
      PermitRequest request = requests.get(i);
      hash = (hash + request.key().hashCode()) * 0x9E3779B97F4A7C15L;
      hash = (hash + request.spec().id().hashCode() + (request.cost() << 20)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> 32);
  }

  private static boolean same(List<PermitRequest> kept, List<PermitRequest> requests) {
    boolean same = kept.size() == requests.size();
    for (int i = 0; same && i < requests.size(); i++) {
      LimitSpec spec = kept.get(i).spec();
      same =
          kept.get(i).cost() == requests.get(i).cost()
              && Objects.equals(spec, requests.get(i).spec())
              && kept.get(i).key().equals(Keys.brief(requests.get(i).key()));
    }
    return same;
  }
}
