package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Outcome;
import dev.weir.internal.rules.Outcomes;
import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.support.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes one charge final, as its outcome and its actual cost become known, in either order. */
final class Settlement {
  private enum Verdict {
    OPEN,
    COUNTED,
    NOT_COUNTED,
    CLEARED,
    GIVEN_BACK
  }

  private final Charge charge;
  private final List<Account> accounts;
  private Verdict verdict = Verdict.OPEN;
  private long cost;

  Settlement(Charge charge, List<Account> accounts) {
    this.charge = charge;
    this.accounts = accounts;
    this.cost = charge.cost();
  }

  Charge charge() {
    return charge;
  }

  /** Takes the outcome, and the cost that the application has put in the request by now. */
  @SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a cost that may come long after
  CompletableFuture<?> end(Outcome outcome) {
    Outcomes outcomes = charge.rule().outcomes();
    if (outcomes.clear(outcome)) {
      return judge(Verdict.CLEARED);
    }
    if (!outcomes.keepCharge(outcome)) {
      return judge(Verdict.NOT_COUNTED);
    }
    InvocationContext caller = charge.caller();
    if (caller != null) {
      if (outcome.status() / 100 == 4 && !outcome.abandoned()) {
        dropEstimate();
      }
      charge.costSource().actual(caller).thenAccept(this::cost).exceptionally(this::keepCost);
    }
    // An unknown outcome is no failure, or a bad connection could get its user banned. To leave
    // gains nothing by that: the rate still holds, and whoever keeps to it is never banned anyway.
    return judge(outcomes.count(outcome) ? Verdict.COUNTED : Verdict.OPEN);
  }

  /** Refunds it, whatever is reported afterwards. */
  CompletableFuture<?> giveBack() {
    return judge(Verdict.GIVEN_BACK);
  }

  /** Takes the actual cost. */
  synchronized CompletableFuture<?> cost(long actual) {
    cost = actual;
    return verdict == Verdict.CLEARED ? completedFuture(this) : forEachAccount(this::adjust);
  }

  /** A request that the application has turned down costs 1, unless it is given a cost. */
  private synchronized void dropEstimate() {
    cost = Math.min(cost, 1);
  }

  private synchronized CompletableFuture<?> judge(Verdict reached) {
    if (verdict == Verdict.GIVEN_BACK) {
      return completedFuture(this);
    }
    verdict = reached;
    return forEachAccount(reached == Verdict.CLEARED ? Account::reset : this::adjust);
  }

  /**
   * A rate is charged until the outcome says otherwise, and a count of failures only when it does.
   */
  private CompletableFuture<?> adjust(Account account) {
    boolean owes =
        verdict == Verdict.COUNTED || (verdict == Verdict.OPEN && !account.isOfFailures());
    return account.bringTo(owes ? cost : 0);
  }

  private CompletableFuture<?> forEachAccount(Function<Account, CompletableFuture<?>> change) {
    return CompletableFuture.allOf(accounts.stream().map(change).toArray(CompletableFuture[]::new));
  }

  private @Nullable Void keepCost(Throwable failure) {
    if (Futures.unwrap(failure) instanceof InvalidKeyException e
        && charge.costSource().warning().due()) {
      LOG.warn(
          "Weir limit \"{}\" charges a request as if it had been given no cost. {}",
          charge.rule().name(),
          e.getMessage());
    }
    return null;
  }
}
