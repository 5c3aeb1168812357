package dev.weir.internal.engine;

import dev.weir.OnOutage;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes permits from Redis in blocks, ahead of need, and hands them out from memory. A block is an
 * ordinary charge, so the instances together never admit more than the limit. A claim that finds
 * too little in its lease goes to Redis like any other, and nobody waits for a block.
 */
public final class LeasingEngine implements Engine {
  private final Leases leases = new Leases();
  private final Engine engine;
  private final LongSupplier ticker;

  /** Takes over an engine, and closes it. The ticker gives milliseconds that never step back. */
  public LeasingEngine(Engine engine, LongSupplier ticker) {
    this.engine = engine;
    this.ticker = ticker;
  }

  @Override
  public Verdict acquire(Budget budget, String key, long cost) {
    if (!budget.isLeased()) {
      return engine.acquire(budget, key, cost);
    }
    long now = ticker.getAsLong();
    Lease lease = leases.find(budget, key, now);
    Verdict verdict = lease == null ? null : lease.take(budget, cost, now);
    if (lease == null || verdict == null) {
      return decide(Action.ACQUIRE, List.of(new Claim(budget, key, cost))).get(0);
    }
    topUp(lease, budget, key);
    return verdict;
  }

  @Override
  public List<Verdict> decide(Action action, List<Claim> claims) {
    if (!concerns(action, claims)) {
      dropIfReset(action, claims);
      return engine.decide(action, claims);
    }
    Split split = new Split(action, claims);
    return split.merge(split.rest.isEmpty() ? List.of() : engine.decide(action, split.rest));
  }

  @Override
  public CompletableFuture<List<Verdict>> decideAsync(Action action, List<Claim> claims) {
    if (!concerns(action, claims)) {
      dropIfReset(action, claims);
      return engine.decideAsync(action, claims);
    }
    Split split = new Split(action, claims);
    return split.rest.isEmpty()
        ? CompletableFuture.completedFuture(split.merge(List.of()))
        : engine.decideAsync(action, split.rest).thenApply(split::merge);
  }

  @Override
  public void close() {
    engine.close();
  }

  private static boolean concerns(Action action, List<Claim> claims) {
    return (action == Action.ACQUIRE || action == Action.PEEK)
        && Claim.anyOn(claims, Budget::isLeased);
  }

  private void dropIfReset(Action action, List<Claim> claims) {
    if (action == Action.RESET) {
      claims.forEach(claim -> leases.drop(claim.budget(), claim.key()));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the block goes to the lease
  private void topUp(Lease lease, Budget budget, String key) {
    long size = lease.startFetch(budget.policy().lease());
    if (size == 0) {
      return;
    }
    // In an outage a block must not be taken from the local count.
    Budget strict = budget.under(budget.policy().with(OnOutage.DENY));
    long asked = ticker.getAsLong();
    engine
        .decideAsync(Action.ACQUIRE, List.of(new Claim(strict, key, size)))
        .thenAccept(verdicts -> receive(lease, key, size, verdicts.get(0), asked))
        .whenComplete((done, failure) -> lease.fetched());
  }

  private void receive(Lease asking, String key, long size, Verdict block, long asked) {
    if (block.degraded()) {
      asking.missBlock();
      return;
    }
    asking.noteUnleased(block.remaining());
    Lease lease =
        block.allowed() && !asking.isRevoked()
            ? leases.open(key, block, asked, ticker.getAsLong())
            : null;
    if (lease != null) {
      lease.add(size);
    }
  }

  /** A decision, parted into what leases answer and the rest. */
  private final class Split {
    private final long asked = ticker.getAsLong();
    private final List<Claim> rest = new ArrayList<>();
    private final boolean taking;
    private final List<Claim> claims;
    private final Verdict[] verdicts;
    private final @Nullable Lease[] answering;

    /** What each claim has from its lease: its whole cost, or the part that was there. */
    private final long[] covered;

    Split(Action action, List<Claim> claims) {
      this.taking = action == Action.ACQUIRE;
      this.claims = claims;
      this.verdicts = new Verdict[claims.size()];
      this.answering = new Lease[claims.size()];
      this.covered = new long[claims.size()];
      for (int i = 0; i < verdicts.length; i++) {
        Claim claim = claims.get(i);
        Lease lease =
            claim.budget().isLeased() ? leases.find(claim.budget(), claim.key(), asked) : null;
        Verdict verdict = lease == null ? null : ask(lease, claim);
        answering[i] = lease;
        if (verdict != null) {
          verdicts[i] = verdict;
          covered[i] = claim.cost();
        } else {
          boolean possible = claim.cost() <= claim.budget().quota().permits();
          covered[i] = lease != null && possible ? lease.part(claim.cost(), taking) : 0;
          rest.add(new Claim(claim.budget(), claim.key(), claim.cost() - covered[i]));
        }
      }
    }

    List<Verdict> merge(List<Verdict> answers) {
      boolean allowed = answers.stream().allMatch(Verdict::allowed);
      Iterator<Verdict> next = answers.iterator();
      for (int i = 0; i < verdicts.length; i++) {
        Claim claim = claims.get(i);
        Lease lease = answering[i];
        if (taking && lease != null && !allowed) {
          lease.add(covered[i]);
        }
        if (covered[i] < claim.cost()) {
          Verdict answer = next.next();
          verdicts[i] =
              lease == null ? answer : lease.complete(answer, covered[i] > 0, ticker.getAsLong());
          lease = taking && allowed ? follow(claim, answer) : null;
        }
        if (taking && lease != null && allowed) {
          topUp(lease, claim.budget(), claim.key());
        }
      }
      return Arrays.asList(verdicts);
    }

    private @Nullable Verdict ask(Lease lease, Claim claim) {
      return taking
          ? lease.take(claim.budget(), claim.cost(), asked)
          : lease.peek(claim.budget(), claim.cost(), asked);
    }

    /** Learns from a charge in Redis which window is open, and what is left in it. */
    private @Nullable Lease follow(Claim claim, Verdict charge) {
      if (!claim.budget().isLeased() || charge.degraded()) {
        return null;
      }
      Lease lease = leases.open(claim.key(), charge, asked, ticker.getAsLong());
      if (lease != null) {
        lease.noteUnleased(charge.remaining());
      }
      return lease;
    }
  }
}
