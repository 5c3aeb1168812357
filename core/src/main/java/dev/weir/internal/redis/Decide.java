package dev.weir.internal.redis;

import dev.weir.internal.algorithm.Calendar;
import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.text.Quoting;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;

/** A decision as decide.lua takes and answers it. */
final class Decide extends Command<List<Verdict>> {
  private final Action action;
  private final List<Claim> claims;
  private final InstantSource clock;

  Decide(Action action, List<Claim> claims, List<String> keys, long deadline, InstantSource clock) {
    super(keys, deadline);
    this.action = action;
    this.claims = claims;
    this.clock = clock;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // the script is shipped with this class
  int action() {
    return action.ordinal();
  }

  @Override
  void writeOperands(Call call) {
    for (Claim claim : claims) {
      call.writeShared(claim.budget(), this::describe);
      call.writeNumber(claim.cost());
      if (action == Action.REFUND || action == Action.RENEW) {
        call.writeNumber(claim.stamp());
      }
    }
  }

  @Override
  List<Verdict> readAnswer(ByteBuffer reply, long now) {
    Verdict[] verdicts = new Verdict[claims.size()];
    for (int i = 0; i < verdicts.length; i++) {
      long remaining = (long) reply.getDouble();
      long wait = (long) reply.getDouble();
      long reset = (long) reply.getDouble();
      verdicts[i] =
          new Verdict(
              claims.get(i).budget(),
              remaining,
              wait < 0 ? Verdict.NEVER : wait,
              reset,
              now,
              false);
    }
    return Arrays.asList(verdicts);
  }

  /** Whether both acquire from the one same tally, whose reset does not depend on their order. */
  boolean mergesWith(Decide other) {
    return isMergeable()
        && other.isMergeable()
        && keys.equals(other.keys)
        && only().budget().equals(other.only().budget());
  }

  Claim only() {
    return claims.get(0);
  }

  /** The same acquisition at another cost. */
  Decide costing(long cost) {
    return new Decide(
        action, List.of(new Claim(only().budget(), only().key(), cost)), keys, deadline, clock);
  }

  private boolean isMergeable() {
    return action == Action.ACQUIRE
        && claims.size() == 1
        && only().budget().quota().algorithm().hasWindows();
  }

  private String describe(Budget budget) {
    Quota quota = budget.quota();
    StringBuilder text = new StringBuilder().append(quota.algorithm());
    text.append(' ').append(quota.permits()).append(' ').append(quota.period());
    text.append(' ')
        .append(budget.role())
        .append(budget.isShadow() ? " shadow:" + Quoting.ascii(budget.name()) : " enforced");
    if (quota.flow() != null) {
      text.append(' ').append(quota.flow().permits()).append(' ').append(quota.flow().maxWait());
    }
    Calendar calendar = quota.calendar();
    if (calendar != null) {
      // Lua knows no time zones. It is given the ends of some windows, and picks by its own clock.
      long end = clock.millis() - quota.period();
      for (int i = 0; i < 4; i++) {
        end = calendar.end(end);
        text.append(' ').append(end);
      }
    }
    return text.toString();
  }
}
