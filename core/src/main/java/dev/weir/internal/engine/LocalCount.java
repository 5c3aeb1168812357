package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.BanRole;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.memory.MemoryStore;
import java.util.List;

/**
 * This instance's own count of the keys that Redis counts. It follows Redis's answers, so that in
 * an outage a key goes on from where it was, and does not get a second budget. With {@code
 * instances: n} it holds an nth of each limit.
 */
record LocalCount(MemoryStore memory) {
  /**
   * Takes over what Redis has just said of a request's key.
   *
   * @param charged what Redis has charged for the request
   * @param mayFall false if this count may know of charges that Redis does not
   */
  void follow(PermitRequest request, LimitResult answer, long charged, boolean mayFall) {
    int parts = parts(request.spec());
    LimitSpec share =
        parts == 1 ? request.spec() : request.spec().with(request.spec().rate().divided(parts, 1));
    long used = Math.max(0, share.rate().permits() - (answer.remaining() + parts - 1) / parts);
    if (mayFall || charged > 0 || used > used(request)) {
      memory.follow(
          share,
          request.key(),
          charged,
          answer.resetMillis(),
          known -> mayFall ? used : Math.max(known, used));
    }
  }

  List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    List<PermitRequest> shares = requests.stream().map(LocalCount::share).toList();
    return memory.decide(action, shares).stream().map(LimitResult::asDegraded).toList();
  }

  /** Frees a call's slots. Slots are all alike, so it takes the oldest and needs no receipt. */
  void release(PermitRequest slot) {
    memory.follow(share(slot).spec(), slot.key(), 0, 0, known -> Math.max(0, known - slot.cost()));
  }

  void renew(PermitRequest slot) {
    boolean wasCounted = used(slot) >= slot.cost();
    decide(Action.CHARGE, List.of(slot));
    if (wasCounted) {
      release(slot);
    }
  }

  long used(PermitRequest request) {
    return memory.used(share(request).spec(), request.key());
  }

  /** This instance's part of the limit, rounded up, and enough for one request that could pass. */
  private static PermitRequest share(PermitRequest request) {
    LimitSpec spec = request.spec();
    if (parts(spec) == 1 || request.cost() > spec.rate().permits()) {
      return request;
    }
    LimitSpec share = spec.with(spec.rate().divided(parts(spec), request.cost()));
    return new PermitRequest(share, request.key(), request.cost(), request.receipt());
  }

  private static int parts(LimitSpec spec) {
    return spec.role() == BanRole.BAN ? 1 : spec.options().instances();
  }
}
