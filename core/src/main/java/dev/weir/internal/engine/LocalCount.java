package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.OwnUsage;
import dev.weir.internal.store.memory.MemoryStore;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * This server's count of what the whole fleet has spent of each key. It follows Redis's answers, so
 * that in an outage a key goes on from where it was, and does not get a second budget. From then on
 * each request also counts for those that the other servers admit: see {@link WeightedRequest}.
 */
final class LocalCount {
  private final MemoryStore memory;
  private final InstantSource clock;
  private final QuietKeys quiet;
  private final long started;
  private volatile Function<String, Place> places = limit -> Place.ALONE;

  LocalCount(MemoryStore memory, InstantSource clock) {
    this.memory = memory;
    this.clock = clock;
    this.quiet = new QuietKeys(memory);
    this.started = clock.millis();
  }

  void divideAmong(Function<String, Place> placeByLimit) {
    places = placeByLimit;
  }

  /**
   * Takes over what Redis has just said of a request's key.
   *
   * @param charged what Redis has charged for the request, or less than zero what it has refunded
   * @param mayFall false if this count may know of charges that Redis does not
   */
  void follow(PermitRequest request, LimitResult answer, long charged, boolean mayFall) {
    LimitSpec spec = request.spec();
    long used = Math.max(0, spec.rate().permits() - answer.remaining());
    if (mayFall || charged > 0 || used > memory.used(spec, request.key())) {
      long lasts = Math.min(answer.resetMillis(), spec.rate().period());
      memory.follow(
          spec,
          request.key(),
          Math.max(0, charged),
          answer.resetMillis(),
          (known, own, now) -> {
            long next = mayFall ? used : Math.max(known + Math.max(0, charged), used);
            if (mayFall) {
              own.confirm();
            }
            if (spec.isConcurrency()) {
              own.followSlots(charged, next, now + lasts);
            } else {
              // The oldest charge is the next to come back, a period after it was made.
              boolean inherited = now + answer.refillMillis() - spec.rate().period() < started;
              own.follow(known, charged, next, spec.isLeased(), inherited, now, now + lasts);
              if (charged > 0) {
                quiet.watch(request, own, now);
              }
            }
            return next;
          });
    }
  }

  /** Whether it has counted a key without Redis since Redis last confirmed a write for it. */
  boolean isAhead(PermitRequest request) {
    return own(request).isAhead();
  }

  /** Some keys of which the other servers may have spent more than this count knows. */
  List<PermitRequest> stale() {
    return quiet.due(clock.millis()).stream()
        .filter(request -> places.apply(request.spec().sharedName()).servers() > 1)
        .toList();
  }

  List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    List<WeightedRequest> weighted = requests.stream().map(each -> weigh(action, each)).toList();
    List<LimitResult> counts =
        memory.decide(action, weighted.stream().map(this::banningOnlyIfCertain).toList());
    List<LimitResult> results = new ArrayList<>(counts.size());
    for (int i = 0; i < counts.size(); i++) {
      WeightedRequest each = weighted.get(i);
      PermitRequest request = each.request();
      LimitResult count = counts.get(i);
      if (action == Action.CHARGE || (action == Action.ACQUIRE && count.isChargedIn(counts))) {
        own(request).counted(request.cost(), each.weight(), each.cost());
      } else if (action == Action.REFUND) {
        own(request).counted(-request.cost(), each.weight(), -each.cost());
      } else if (action == Action.ACQUIRE && !count.fits() && each.mayBanTooSoon()) {
        memory.acquire(each.refusals(), request.key(), request.cost());
      }
      results.add(each.result(count));
    }
    return results;
  }

  /**
   * Frees a call's slots. Slots are all alike, so it takes the oldest and needs no receipt.
   *
   * @param degraded whether Redis has missed it, so that it stands for the others' releases too
   */
  void release(PermitRequest slot, boolean degraded) {
    long cost = slot.cost();
    if (degraded) {
      WeightedRequest weighted = weigh(Action.REFUND, slot);
      cost = weighted.cost();
      own(slot).counted(-slot.cost(), weighted.weight(), -cost);
    }
    drop(slot, cost);
  }

  /** Makes a call's slots the newest, and counts them if they had been forgotten. */
  void renew(PermitRequest slot, boolean degraded) {
    long cost = degraded ? weigh(Action.RENEW, slot).cost() : slot.cost();
    long counted = Math.min(cost, memory.used(slot.spec(), slot.key()));
    memory.decide(Action.CHARGE, List.of(new PermitRequest(slot.spec(), slot.key(), cost)));
    drop(slot, counted);
  }

  /** The most that a key can have in use of what this server has admitted without Redis. */
  long used(PermitRequest request) {
    return own(request).unweigh(memory.used(request.spec(), request.key()));
  }

  private void drop(PermitRequest slot, long cost) {
    memory.follow(slot.spec(), slot.key(), 0, 0, (known, own, now) -> Math.max(0, known - cost));
  }

  private WeightedRequest weigh(Action action, PermitRequest request) {
    Place place = places.apply(request.spec().sharedName());
    return WeightedRequest.of(
        request, place, own(request), action == Action.REFUND, clock.millis());
  }

  /**
   * A key that has spent this server's part may still be within its limit. It is banned only when
   * what it was refused here would have used up the other servers' parts as well.
   */
  private PermitRequest banningOnlyIfCertain(WeightedRequest weighted) {
    PermitRequest request = weighted.request();
    boolean uncertain =
        weighted.mayBanTooSoon()
            && memory.used(weighted.refusals(), request.key()) + request.cost()
                <= weighted.othersPermits();
    return weighted.forCount(!uncertain);
  }

  private OwnUsage own(PermitRequest request) {
    return memory.ownUsage(request.spec(), request.key());
  }
}
