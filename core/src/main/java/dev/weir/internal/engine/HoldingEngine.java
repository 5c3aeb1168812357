package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Hands the decisions on concurrency limits to {@link ConcurrencySlots}. */
public final class HoldingEngine implements Engine {
  private final Engine engine;
  private final ConcurrencySlots slots;

  /** Takes over an engine, and closes it. The ticker gives milliseconds that never step back. */
  public HoldingEngine(Engine engine, LongSupplier ticker) {
    this.engine = engine;
    this.slots = new ConcurrencySlots(engine::decideAsync, ticker);
  }

  @Override
  public LimitResult acquire(LimitSpec spec, String key, long cost) {
    return spec.isConcurrency()
        ? Engine.super.acquire(spec, key, cost)
        : engine.acquire(spec, key, cost);
  }

  @Override
  public List<LimitResult> decide(Action action, List<PermitRequest> requests) {
    List<LimitResult> results = engine.decide(action, requests);
    return PermitRequest.anyOn(requests, LimitSpec::isConcurrency)
        ? slots.hold(action, requests, results)
        : results;
  }

  @Override
  public CompletableFuture<List<LimitResult>> decideAsync(
      Action action, List<PermitRequest> requests) {
    CompletableFuture<List<LimitResult>> decided = engine.decideAsync(action, requests);
    return PermitRequest.anyOn(requests, LimitSpec::isConcurrency)
        ? decided.thenApply(results -> slots.hold(action, requests, results))
        : decided;
  }

  /** Renews the slots that are due. It is to be called several times a second. */
  public void renew() {
    slots.renew();
  }

  @Override
  public void close() {
    slots.releaseAll().join();
    engine.close();
  }
}
