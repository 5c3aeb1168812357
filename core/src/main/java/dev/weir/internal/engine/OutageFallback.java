package dev.weir.internal.engine;

import dev.weir.OnOutage;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.redis.RedisUnavailableException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Decides without Redis, as each limit's outage policy says, and notes what Redis has missed. */
record OutageFallback(LocalCount local, UnsentCharges unsent, InstantSource clock) {
  /** The longest pause between two probes of Redis. */
  private static final long RETRY_MILLIS = 1_000;

  /** Learns from Redis's answers, and gives them less what it has not been charged for yet. */
  List<LimitResult> follow(Action action, List<PermitRequest> requests, List<LimitResult> answers) {
    List<LimitResult> results = answers;
    for (int i = 0; i < requests.size(); i++) {
      PermitRequest request = requests.get(i);
      LimitResult answer = answers.get(i);
      keepSlots(action, request, false);
      long owed = unsent.isEmpty() ? 0 : unsent.owed(request);
      boolean charged =
          action == Action.CHARGE || (action == Action.ACQUIRE && answer.isChargedIn(answers));
      if (!request.spec().isStock()) {
        long change = action == Action.REFUND ? -request.cost() : charged ? request.cost() : 0;
        // A Redis that refuses writes still answers a peek, with a count that is out of date.
        boolean stale = action == Action.PEEK && local.isAhead(request);
        local.follow(request, answer, change, owed == 0 && !stale);
      }
      if (owed > 0 && (action == Action.ACQUIRE || action == Action.PEEK)) {
        results = new ArrayList<>(results);
        results.set(i, less(answer, owed, charged ? 0 : request.cost()));
      }
    }
    return results;
  }

  List<LimitResult> decide(
      Action action, List<PermitRequest> requests, RedisUnavailableException why) {
    List<PermitRequest> counted = new ArrayList<>(requests.size());
    boolean denied = false;
    for (PermitRequest request : requests) {
      OnOutage policy = policy(request.spec(), why.kind());
      denied |= policy == OnOutage.DENY && !request.spec().isShadow();
      if (policy == OnOutage.LOCAL) {
        counted.add(request);
      }
      keepSlots(action, request, true);
    }
    // A refund that Redis has missed is lost, which errs on the side of the limit.
    boolean charging = action == Action.CHARGE || (action == Action.ACQUIRE && !denied);
    Iterator<LimitResult> counts =
        local.decide(charging ? action : Action.PEEK, counted).iterator();
    List<LimitResult> results = new ArrayList<>(requests.size());
    for (PermitRequest request : requests) {
      LimitSpec spec = request.spec();
      results.add(
          switch (policy(spec, why.kind())) {
            case LOCAL -> counts.next();
            case ALLOW -> new LimitResult(spec, spec.rate().permits(), 0, 0, clock.millis(), true);
            case DENY -> unavailable(spec);
          });
    }
    for (int i = 0; charging && i < requests.size(); i++) {
      PermitRequest request = requests.get(i);
      LimitResult result = results.get(i);
      boolean banned =
          request.spec().role() == BanRole.BAN
              && result.retryMillis() == request.spec().rate().period();
      // A charge that Redis may have made is not made again. It will expire, but a slot must not.
      if ((!why.mayHaveRun() || request.spec().isConcurrency())
          && counted.contains(request)
          && (action == Action.CHARGE || banned || result.isChargedIn(results))) {
        unsent.add(request);
      }
    }
    return results;
  }

  /** Takes back charges that were made without Redis. */
  List<LimitResult> refund(List<PermitRequest> requests) {
    List<LimitResult> results = new ArrayList<>(requests.size());
    for (PermitRequest request : requests) {
      if (request.spec().isConcurrency() || request.stamp() > clock.millis()) {
        unsent.subtract(request);
      }
      keepSlots(Action.REFUND, request, true);
      Action rest = request.spec().isConcurrency() ? Action.PEEK : Action.REFUND;
      results.addAll(local.decide(rest, List.of(request)));
    }
    return results;
  }

  void reset(List<PermitRequest> requests) {
    requests.forEach(unsent::forget);
    local.decide(Action.RESET, requests);
  }

  /**
   * The local count knows which calls are in flight here, whichever store gave them their slots.
   */
  private void keepSlots(Action action, PermitRequest request, boolean degraded) {
    if (action == Action.RENEW) {
      local.renew(request, degraded);
    } else if (action == Action.REFUND && request.spec().isConcurrency()) {
      local.release(request, degraded);
    }
  }

  /** An answer with fewer permits left, which refuses if it no longer has those that it needs. */
  private static LimitResult less(LimitResult answer, long owed, long needed) {
    long left = answer.balance() - owed;
    boolean overruled = answer.fits() && left < needed;
    return new LimitResult(
        answer.spec(),
        left,
        overruled ? RETRY_MILLIS : answer.retryMillis(),
        answer.resetMillis(),
        answer.at(),
        overruled);
  }

  private LimitResult unavailable(LimitSpec spec) {
    LimitSpec denying = spec.under(spec.options().with(OnOutage.DENY));
    return new LimitResult(denying, 0, RETRY_MILLIS, RETRY_MILLIS, clock.millis(), true);
  }

  /**
   * A flood must not be able to switch its limit off by overloading Redis. While Redis still holds
   * the counts, and other requests are still charged to them, to count apart would admit too much.
   */
  private static OnOutage policy(LimitSpec spec, RedisUnavailableException.Kind reason) {
    if (spec.rate().isZero()) {
      // Its answer needs no count, so it is the same without Redis.
      return OnOutage.LOCAL;
    }
    OnOutage policy = spec.options().onOutage();
    return switch (reason) {
      case OUTAGE -> policy;
      case OVERLOAD -> policy == OnOutage.ALLOW ? OnOutage.LOCAL : policy;
      case QUEUE_FULL -> OnOutage.DENY;
      case MIGRATION -> policy == OnOutage.LOCAL ? OnOutage.DENY : policy;
    };
  }
}
