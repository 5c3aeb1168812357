package dev.weir.internal.engine;

import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.OwnUsage;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.store.algorithm.RefillRate;

/**
 * A request in an outage, which stands for those that the other servers admit too. On one of four
 * servers it is charged four times its cost, against the whole limit. That gives the server a
 * quarter of what is left, of each later window and of a bucket's refill, under any algorithm.
 *
 * @param cost the request's, times the weight
 * @param permits the limit's, with this server's allowance for rounding
 */
record WeightedRequest(PermitRequest request, double weight, long cost, long permits) {
  static WeightedRequest of(
      PermitRequest request, Place place, OwnUsage own, boolean refund, long now) {
    LimitSpec spec = request.spec();
    long limit = spec.rate().permits();
    int instances = spec.options().instances();
    int servers = Math.max(instances, place.servers());
    boolean undivided = spec.role() == BanRole.BAN || spec.countsInFlight();
    if (servers == 1 || undivided || limit == 0 || request.cost() > limit) {
      return new WeightedRequest(request, 1, request.cost(), limit);
    }
    boolean even = instances > 1;
    double weight =
        Math.min(heaviest(spec.rate()), even ? servers : own.weight(servers, request.cost(), now));
    long cost = own.weigh(request.cost(), weight, refund);
    long rounding = even ? (long) weight - 1 : place.partOf(cost - request.cost());
    // A key that has spent nothing has room for one request, however small the server's part is.
    return new WeightedRequest(request, weight, cost, Math.max(limit + rounding, cost));
  }

  /** What the local count is asked. */
  PermitRequest forCount(boolean mayBan) {
    LimitSpec spec = request.spec();
    LimitSpec counted =
        new LimitSpec(
            spec.name(),
            spec.rate().withPermits(permits),
            spec.id(),
            spec.former(),
            mayBan ? spec.role() : spec.role().withoutBan(),
            spec.options());
    return new PermitRequest(counted, request.key(), cost, request.receipt());
  }

  /** The local count's answer, in the permits that this server will still admit. */
  LimitResult result(LimitResult count) {
    LimitSpec spec = request.spec();
    // A caller's turn is worked out from the time that its own cost takes to drain.
    boolean slowed = spec.isPaced() && cost > request.cost();
    return new LimitResult(
        slowed ? spec.with(spec.rate().slowed((double) cost / request.cost())) : spec,
        (long) Math.floor(count.balance() / weight),
        count.retryMillis(),
        count.resetMillis(),
        count.refillMillis(),
        count.at(),
        true,
        null);
  }

  /** Whether a refusal would start a ban, though the key has had only a part of its limit. */
  boolean mayBanTooSoon() {
    return weight > 1 && request.spec().role().startsBan();
  }

  /** Where what the key was refused is counted, to tell when it has earned a ban. */
  LimitSpec refusals() {
    LimitSpec spec = request.spec();
    return new LimitSpec(
        spec.name(), spec.rate(), spec.id() + ":refused", "", BanRole.RATE, spec.options());
  }

  /** The part of the limit that is left to the other servers. */
  double othersPermits() {
    return request.spec().rate().permits() * (1 - 1 / weight);
  }

  /** The weight at which a server still admits one permit in each period. */
  private static double heaviest(Rate rate) {
    RefillRate refill = rate.refill();
    return (double) Math.max(rate.permits(), refill == null ? 0 : refill.permits());
  }
}
