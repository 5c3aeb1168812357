package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.redis.Deadlines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One decision on a cluster, where each key has its own hash slot. The keys are charged in turn,
 * and refunded if a later one is refused. That may briefly refuse too much, and never admits too
 * much.
 */
final class CrossSlotDecision {
  /** Decides, by a deadline, on permit requests that all have the same key. */
  interface Step {
    CompletableFuture<List<LimitResult>> apply(
        Action action, List<PermitRequest> requests, long deadline);
  }

  private final List<PermitRequest> requests;
  private final Deadlines deadlines;
  private final LimitResult[] results;
  private final boolean[] charged;
  private final List<List<Integer>> groups;
  private boolean refused;

  private CrossSlotDecision(List<PermitRequest> requests, Deadlines deadlines) {
    this.deadlines = deadlines;
    this.requests = requests;
    this.results = new LimitResult[requests.size()];
    this.charged = new boolean[requests.size()];
    Map<String, List<Integer>> byKey = new LinkedHashMap<>();
    for (int i = 0; i < requests.size(); i++) {
      byKey.computeIfAbsent(requests.get(i).home(), home -> new ArrayList<>()).add(i);
    }
    this.groups = List.copyOf(byKey.values());
  }

  /** Whether the permit requests have more than one key between them. */
  static boolean isNeeded(List<PermitRequest> requests) {
    for (int i = 1; i < requests.size(); i++) {
      if (!requests.get(i).home().equals(requests.get(0).home())) {
        return true;
      }
    }
    return false;
  }

  /** Decides step by step. Nobody waits for the refunds. */
  static CompletableFuture<List<LimitResult>> decide(
      Action action,
      List<PermitRequest> requests,
      Deadlines deadlines,
      Step step,
      Consumer<List<PermitRequest>> refund) {
    CrossSlotDecision decision = new CrossSlotDecision(requests, deadlines);
    long deadline = deadlines.next();
    CompletableFuture<?> done = CompletableFuture.completedFuture(decision);
    for (List<Integer> group : decision.groups) {
      done = done.thenCompose(earlier -> decision.take(action, group, deadline, step));
    }
    return done.thenApply(all -> decision.finish(refund));
  }

  private CompletableFuture<Void> take(
      Action wanted, List<Integer> group, long deadline, Step step) {
    // Each step has its share of the time, so a silent node leaves some for the others.
    long now = deadlines.now();
    long own = now + (deadline - now) / (groups.size() - groups.indexOf(group));
    // After a refusal the other keys are only peeked at, to find the longest wait.
    Action action = refused && wanted == Action.ACQUIRE ? Action.PEEK : wanted;
    return step.apply(action, group.stream().map(requests::get).toList(), own)
        .thenAccept(
            answers -> {
              refused |= !answers.stream().allMatch(LimitResult::allowed);
              for (int i = 0; i < group.size(); i++) {
                results[group.get(i)] = answers.get(i);
                charged[group.get(i)] =
                    action == Action.ACQUIRE && answers.get(i).isChargedIn(answers);
              }
            });
  }

  private List<LimitResult> finish(Consumer<List<PermitRequest>> refund) {
    List<LimitResult> all = Arrays.asList(results);
    for (List<Integer> group : groups) {
      List<PermitRequest> undone = new ArrayList<>();
      for (int i : group) {
        PermitRequest request = requests.get(i);
        if (charged[i] && !results[i].isChargedIn(all)) {
          undone.add(request.withReceipt(results[i]));
        }
      }
      if (!undone.isEmpty()) {
        refund.accept(undone);
      }
    }
    return all;
  }
}
