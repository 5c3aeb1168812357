package dev.weir.internal.engine.lease;

import dev.weir.OnOutage;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.lease.Block.Portion;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Fetches blocks from Redis, and returns what is left of each when it ends. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // a block goes to its lease, and a lost return errs on the safe
// side
final class BlockTraffic {
  private record Loan(Lease lease, Block block) {}

  /** A limit's spec, and the one under which its blocks are asked for. */
  private record Specs(LimitSpec limit, LimitSpec block) {}

  private final Queue<Loan> loans =
      new PriorityBlockingQueue<>(16, Comparator.comparingLong(loan -> loan.block().ends));

  private final Map<String, Specs> latestSpecs = new ConcurrentHashMap<>();
  private final Engine engine;
  private final Leases leases;
  private final LongSupplier ticker;

  BlockTraffic(Engine engine, Leases leases, LongSupplier ticker) {
    this.engine = engine;
    this.leases = leases;
    this.ticker = ticker;
  }

  /** Fetches a block in the background, if the lease wants one. */
  void topUp(Lease lease, LimitSpec spec, String key, long now) {
    long size = lease.startFetch(spec, now);
    if (size > 0) {
      PermitRequest request = new PermitRequest(spec, key, size);
      engine
          .decide(Action.ACQUIRE, List.of(asBlock(request)))
          .whenComplete(
              (results, failure) ->
                  receive(lease, request, failure == null ? results.get(0) : null, now));
    }
  }

  /** Undoes what a request has taken from a lease, since it was refused after all. */
  void putBack(Lease lease, Portion portion, long now) {
    if (!lease.putBack(portion, now)) {
      refund(portion.block(), portion.permits());
    }
  }

  /** Returns the blocks that are due by some time. The future completes when Redis has them. */
  synchronized CompletableFuture<?> returnDue(long time) {
    List<CompletableFuture<?>> refunds = new ArrayList<>();
    for (Loan first; (first = loans.peek()) != null && first.block().ends <= time; ) {
      Loan loan = loans.remove();
      long unused = loan.lease().giveUp(loan.block());
      if (unused > 0) {
        refunds.add(refund(loan.block(), unused));
      }
    }
    return CompletableFuture.allOf(refunds.toArray(CompletableFuture<?>[]::new));
  }

  private void receive(
      Lease asking, PermitRequest request, @Nullable LimitResult answer, long asked) {
    if (answer == null || answer.degraded()) {
      asking.endFetch(null);
      return;
    }
    // The lock keeps the lease from fetching again before it has this block.
    synchronized (asking) {
      if (asking.endFetch(answer) && answer.fits()) {
        keep(request, answer, asked);
      }
    }
  }

  /** The block may have been charged to a later window than the lease that asked for it. */
  private void keep(PermitRequest request, LimitResult answer, long asked) {
    Lease lease = leases.open(request, answer, asked, ticker.getAsLong());
    if (lease != null) {
      loans.add(new Loan(lease, lease.add(asBlock(request), answer, asked)));
    } else {
      refund(new Block(asBlock(request).withReceipt(answer), asked), request.cost());
    }
  }

  private CompletableFuture<?> refund(Block block, long permits) {
    return engine.decide(Action.REFUND, List.of(block.charge.costing(permits)));
  }

  /** The spec is kept, since a call to Redis describes each distinct one. */
  @SuppressWarnings("ReferenceEquality")
  private PermitRequest asBlock(PermitRequest request) {
    LimitSpec spec = request.spec();
    Specs specs = latestSpecs.get(spec.id());
    if (specs == null || specs.limit() != spec) {
      // In an outage a block must not be taken from the local count.
      specs =
          new Specs(spec, spec.under(spec.options().with(OnOutage.DENY).withLease(Leasing.BLOCK)));
      latestSpecs.put(spec.id(), specs);
    }
    return new PermitRequest(specs.block(), request.key(), request.cost());
  }
}
