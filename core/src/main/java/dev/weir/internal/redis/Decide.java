package dev.weir.internal.redis;

import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A decision as decide.lua takes and answers it. */
final class Decide extends Command<List<Verdict>> {
  private final Action action;
  private final List<Claim> claims;

  Decide(Action action, List<Claim> claims, List<String> keys, long deadline) {
    super(keys, deadline);
    this.action = action;
    this.claims = claims;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // the script is shipped with this class
  int action() {
    return action.ordinal();
  }

  @Override
  void writeOperands(Call call) {
    for (Claim claim : claims) {
      call.writeShared(claim.budget().quota(), Decide::describe);
      call.writeNumber(claim.cost());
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

  private static String describe(Quota quota) {
    return quota.algorithm() + " " + quota.permits() + " " + quota.period();
  }
}
