package dev.weir.internal.store.redis;

import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Role;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Calendar;
import dev.weir.internal.store.algorithm.Quota;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;

/** A decision as decide.lua, or acquire.lua for the common case, takes and answers it. */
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
  Step step() {
    return action == Action.ACQUIRE && claims.size() == 1 ? Step.ACQUIRE : Step.DECIDE;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // the script is shipped with this class
  void writeOperands(Call call) {
    if (step() == Step.DECIDE) {
      call.writeByte(action.ordinal());
    }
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
      long refill = (long) reply.getDouble();
      verdicts[i] =
          new Verdict(
              claims.get(i).budget(),
              remaining,
              wait < 0 ? Verdict.NEVER : wait,
              reset,
              refill,
              now,
              false,
              null);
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
    return step() == Step.ACQUIRE && only().budget().quota().algorithm().hasWindows();
  }

  /** As quotas.lua reads it. */
  private byte[] describe(Budget budget) {
    Quota quota = budget.quota();
    ByteBuf packed =
        Unpooled.buffer(64)
            .writeDouble((double) quota.permits())
            .writeDouble((double) quota.period())
            .writeBoolean(budget.role().isRate())
            .writeBoolean(budget.role().startsBan())
            .writeBoolean(budget.role() == Role.BAN);
    Call.writeText(quota.algorithm().toString(), packed);
    Call.writeText(budget.isShadow() ? Keys.brief(budget.name()) : "", packed);
    Call.writeText(particulars(quota), packed);
    return ByteBufUtil.getBytes(packed);
  }

  /** The numbers that only some algorithms have. */
  private String particulars(Quota quota) {
    StringBuilder text = new StringBuilder();
    if (quota.flow() != null) {
      text.append(' ').append(quota.flow().permits()).append(' ').append(quota.flow().maxWait());
    }
    if (quota.resolution() > 1) {
      text.append(quota.resolution());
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
