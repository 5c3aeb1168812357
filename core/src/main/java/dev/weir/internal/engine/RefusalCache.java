package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Verdict;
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
 * falls with time, so the same claims stay refused until their wait is over. Resets, refunds and
 * upgrades on other instances are seen within a second.
 *
 * <p>A refusal answers only the very same claims, costs included, so its wait stays exact. Each has
 * one place in a table of fixed size, where it replaces whatever was there.
 */
public final class RefusalCache implements Engine {
  private static final int PLACES = 1 << 16;
  private static final int STRIPES = 1 << 12;
  private static final long LONGEST_MILLIS = 1_000;

  /**
   * A refusal. It ends by the time of the question and is aged from that of the answer, so that it
   * neither lasts too long nor promises too short a wait.
   */
  private record Entry(
      int hash,
      List<Claim> claims,
      List<Verdict> verdicts,
      int version,
      long answered,
      long ends) {}

  private final AtomicReferenceArray<@Nullable Entry> entries = new AtomicReferenceArray<>(PLACES);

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
  public List<Verdict> decide(Action action, List<Claim> claims) {
    if (action != Action.ACQUIRE) {
      try {
        return engine.decide(action, claims);
      } finally {
        forget(action, claims);
      }
    }
    long now = ticker.getAsLong();
    int version = version(claims);
    List<Verdict> known = recall(claims, version, now);
    return known != null ? known : remember(claims, engine.decide(action, claims), version, now);
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    if (action != Action.ACQUIRE) {
      return engine
          .decideAsync(action, claims)
          .whenComplete((any, failure) -> forget(action, claims));
    }
    long now = ticker.getAsLong();
    int version = version(claims);
    List<Verdict> known = recall(claims, version, now);
    return known != null
        ? CompletableFuture.completedFuture(known)
        : engine
            .decideAsync(action, claims)
            .thenApply(verdicts -> remember(claims, verdicts, version, now));
  }

  @Override
  public void close() {
    engine.close();
  }

  private @Nullable List<Verdict> recall(List<Claim> claims, int version, long now) {
    int hash = hash(claims);
    Entry entry = entries.get(hash & (PLACES - 1));
    if (entry == null
        || entry.hash() != hash
        || entry.version() != version
        || now >= entry.ends()
        || !same(entry.claims(), claims)) {
      return null;
    }
    long age = Math.max(0, now - entry.answered());
    if (age == 0) {
      return entry.verdicts();
    }
    if (claims.size() == 1) {
      return List.of(entry.verdicts().get(0).after(age));
    }
    return entry.verdicts().stream().map(verdict -> verdict.after(age)).toList();
  }

  private List<Verdict> remember(
      List<Claim> claims, List<Verdict> verdicts, int version, long asked) {
    Verdict tightest = Verdict.tightest(verdicts);
    if (tightest.allowed()) {
      claims.forEach(claim -> admissions.incrementAndGet(stripe(claim)));
      return verdicts;
    }
    if (!verdicts.stream().allMatch(RefusalCache::lasts)) {
      return verdicts;
    }
    List<Claim> kept = new ArrayList<>(claims.size());
    claims.forEach(
        claim -> kept.add(new Claim(claim.budget(), Keys.brief(claim.key()), claim.cost())));
    int hash = hash(claims);
    long ends = asked + Math.min(LONGEST_MILLIS, tightest.retryMillis());
    entries.set(
        hash & (PLACES - 1), new Entry(hash, kept, verdicts, version, ticker.getAsLong(), ends));
    return verdicts;
  }

  /** A call that ends, or a top-up, can end a refusal at any moment. */
  private static boolean lasts(Verdict verdict) {
    return !verdict.degraded()
        && (verdict.fits() || verdict.budget().quota().algorithm().isTimed());
  }

  private void forget(Action action, List<Claim> claims) {
    if (action != Action.PEEK) {
      claims.forEach(claim -> versions.incrementAndGet(stripe(claim)));
    }
  }

  private int version(List<Claim> claims) {
    int sum = 0;
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      int stripe = stripe(claim);
      sum += versions.get(stripe) + (claim.cost() > 1 ? admissions.get(stripe) : 0);
    }
    return sum;
  }

  private static int stripe(Claim claim) {
    return claim.key().hashCode() & (STRIPES - 1);
  }

  private static int hash(List<Claim> claims) {
    long hash = 0;
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      hash = (hash + claim.key().hashCode()) * 0x9E3779B97F4A7C15L;
      hash = (hash + claim.budget().id().hashCode() + (claim.cost() << 20)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> 32);
  }

  private static boolean same(List<Claim> kept, List<Claim> claims) {
    boolean same = kept.size() == claims.size();
    for (int i = 0; same && i < claims.size(); i++) {
      Budget budget = kept.get(i).budget();
      same =
          kept.get(i).cost() == claims.get(i).cost()
              && Objects.equals(budget, claims.get(i).budget())
              && kept.get(i).key().equals(Keys.brief(claims.get(i).key()));
    }
    return same;
  }
}
