package dev.weir.internal.engine;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.redis.Deadlines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One decision on a cluster, where each key has its own slot. The keys are charged in turn, and
 * refunded if a later one is refused. That may briefly refuse too much, and never admits too much.
 */
final class InTurn {
  /** Decides on claims that have one key, by a deadline. */
  interface Step {
    CompletableFuture<List<Verdict>> apply(Action action, List<Claim> claims, long deadline);
  }

  private final List<Claim> claims;
  private final Deadlines deadlines;
  private final Verdict[] verdicts;
  private final boolean[] charged;
  private final List<List<Integer>> groups;
  private boolean refused;

  private InTurn(List<Claim> claims, Deadlines deadlines) {
    this.deadlines = deadlines;
    this.claims = claims;
    this.verdicts = new Verdict[claims.size()];
    this.charged = new boolean[claims.size()];
    Map<String, List<Integer>> byKey = new LinkedHashMap<>();
    for (int i = 0; i < claims.size(); i++) {
      byKey.computeIfAbsent(claims.get(i).home(), home -> new ArrayList<>()).add(i);
    }
    this.groups = List.copyOf(byKey.values());
  }

  /** Whether the claims have more than one key. */
  static boolean isNeeded(List<Claim> claims) {
    for (int i = 1; i < claims.size(); i++) {
      if (!claims.get(i).home().equals(claims.get(0).home())) {
        return true;
      }
    }
    return false;
  }

  /** Decides step by step. Nobody waits for the refunds. */
  static CompletableFuture<List<Verdict>> decide(
      Action action,
      List<Claim> claims,
      Deadlines deadlines,
      Step step,
      Consumer<List<Claim>> refund) {
    InTurn turns = new InTurn(claims, deadlines);
    long deadline = deadlines.next();
    CompletableFuture<?> done = CompletableFuture.completedFuture(turns);
    for (List<Integer> group : turns.groups) {
      done = done.thenCompose(earlier -> turns.take(action, group, deadline, step));
    }
    return done.thenApply(all -> turns.finish(refund));
  }

  private CompletableFuture<Void> take(
      Action wanted, List<Integer> group, long deadline, Step step) {
    // Each step has its share of the time, so a silent node leaves some for the others.
    long now = deadlines.now();
    long own = now + (deadline - now) / (groups.size() - groups.indexOf(group));
    // After a refusal the others are only asked, for the longest wait.
    Action action = refused && wanted == Action.ACQUIRE ? Action.PEEK : wanted;
    return step.apply(action, group.stream().map(claims::get).toList(), own)
        .thenAccept(
            answers -> {
              refused |= !answers.stream().allMatch(Verdict::allowed);
              for (int i = 0; i < group.size(); i++) {
                verdicts[group.get(i)] = answers.get(i);
                charged[group.get(i)] =
                    action == Action.ACQUIRE && answers.get(i).isChargedIn(answers);
              }
            });
  }

  private List<Verdict> finish(Consumer<List<Claim>> refund) {
    List<Verdict> all = Arrays.asList(verdicts);
    for (List<Integer> group : groups) {
      List<Claim> undone = new ArrayList<>();
      for (int i : group) {
        Claim claim = claims.get(i);
        if (charged[i] && !verdicts[i].isChargedIn(all)) {
          undone.add(claim.withReceipt(verdicts[i]));
        }
      }
      if (!undone.isEmpty()) {
        refund.accept(undone);
      }
    }
    return all;
  }
}
