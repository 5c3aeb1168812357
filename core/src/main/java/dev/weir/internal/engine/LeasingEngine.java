package dev.weir.internal.engine;

import dev.weir.OnOutage;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes permits from Redis in blocks, ahead of need, and hands them out from memory. A block is an
 * ordinary charge, so the instances together never admit more than the limit. A request that finds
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
  public @Nullable LimitResult acquireLocally(LimitSpec spec, String key, long cost) {
    if (!spec.isLeased()) {
      return engine.acquireLocally(spec, key, cost);
    }
    long now = ticker.getAsLong();
    Lease lease = leases.find(spec, key, now);
    LimitResult result = lease == null ? null : lease.take(spec, cost, now);
    if (lease == null || result == null) {
      return null;
    }
    topUp(lease, spec, key);
    return result;
  }

  @Override
  public CompletableFuture<List<LimitResult>> decide(Action action, List<PermitRequest> requests) {
    if (!concerns(action, requests)) {
      dropIfReset(action, requests);
      return engine.decide(action, requests);
    }
    Split split = new Split(action, requests);
    return split.rest.isEmpty()
        ? CompletableFuture.completedFuture(split.merge(List.of()))
        : engine.decide(action, split.rest).thenApply(split::merge);
  }

  @Override
  public void close() {
    engine.close();
  }

  private static boolean concerns(Action action, List<PermitRequest> requests) {
    return (action == Action.ACQUIRE || action == Action.PEEK)
        && PermitRequest.anyOn(requests, LimitSpec::isLeased);
  }

  private void dropIfReset(Action action, List<PermitRequest> requests) {
    if (action == Action.RESET) {
      requests.forEach(request -> leases.drop(request.spec(), request.key()));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the block goes to the lease
  private void topUp(Lease lease, LimitSpec spec, String key) {
    long size = lease.startFetch(spec.options().lease());
    if (size == 0) {
      return;
    }
    // In an outage a block must not be taken from the local count.
    LimitSpec strict = spec.under(spec.options().with(OnOutage.DENY));
    long asked = ticker.getAsLong();
    engine
        .decide(Action.ACQUIRE, List.of(new PermitRequest(strict, key, size)))
        .thenAccept(results -> receive(lease, key, size, results.get(0), asked))
        .whenComplete((done, failure) -> lease.fetched());
  }

  private void receive(Lease asking, String key, long size, LimitResult block, long asked) {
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

  /** A decision, split into what leases answer and what must go to Redis. */
  private final class Split {
    private final long asked = ticker.getAsLong();
    private final List<PermitRequest> rest = new ArrayList<>();
    private final boolean taking;
    private final List<PermitRequest> requests;
    private final LimitResult[] results;
    private final @Nullable Lease[] answering;

    /** What each permit request has from its lease: its whole cost, or the part that was there. */
    private final long[] covered;

    Split(Action action, List<PermitRequest> requests) {
      this.taking = action == Action.ACQUIRE;
      this.requests = requests;
      this.results = new LimitResult[requests.size()];
      this.answering = new Lease[requests.size()];
      this.covered = new long[requests.size()];
      for (int i = 0; i < results.length; i++) {
        PermitRequest request = requests.get(i);
        Lease lease =
            request.spec().isLeased() ? leases.find(request.spec(), request.key(), asked) : null;
        LimitResult result = lease == null ? null : ask(lease, request);
        answering[i] = lease;
        if (result != null) {
          results[i] = result;
          covered[i] = request.cost();
        } else {
          boolean possible = request.cost() <= request.spec().rate().permits();
          covered[i] = lease != null && possible ? lease.part(request.cost(), taking) : 0;
          rest.add(new PermitRequest(request.spec(), request.key(), request.cost() - covered[i]));
        }
      }
    }

    List<LimitResult> merge(List<LimitResult> answers) {
      boolean allowed = answers.stream().allMatch(LimitResult::allowed);
      Iterator<LimitResult> next = answers.iterator();
      for (int i = 0; i < results.length; i++) {
        PermitRequest request = requests.get(i);
        Lease lease = answering[i];
        if (taking && lease != null && !allowed) {
          lease.add(covered[i]);
        }
        if (covered[i] < request.cost()) {
          LimitResult answer = next.next();
          results[i] =
              lease == null ? answer : lease.complete(answer, covered[i] > 0, ticker.getAsLong());
          lease = taking && allowed ? follow(request, answer) : null;
        }
        if (taking && lease != null && allowed) {
          topUp(lease, request.spec(), request.key());
        }
      }
      return Arrays.asList(results);
    }

    private @Nullable LimitResult ask(Lease lease, PermitRequest request) {
      return taking
          ? lease.take(request.spec(), request.cost(), asked)
          : lease.peek(request.spec(), request.cost(), asked);
    }

    /** Learns from a charge in Redis which window is open, and what is left in it. */
    private @Nullable Lease follow(PermitRequest request, LimitResult charge) {
      if (!request.spec().isLeased() || charge.degraded()) {
        return null;
      }
      Lease lease = leases.open(request.key(), charge, asked, ticker.getAsLong());
      if (lease != null) {
        lease.noteUnleased(charge.remaining());
      }
      return lease;
    }
  }
}
