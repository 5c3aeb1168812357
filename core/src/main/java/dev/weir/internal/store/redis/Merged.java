package dev.weir.internal.store.redis;

import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Quota;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Acquisitions of one hot key, which merged.lua first tries as their sum. */
final class Merged extends Command<List<Verdict>> {
  private final List<Decide> parts;
  private final Decide sum;

  private Merged(List<Decide> parts) {
    super(parts.get(0).keys, parts.get(parts.size() - 1).deadline);
    this.parts = parts;
    this.sum = parts.get(0).costing(parts.stream().mapToLong(part -> part.only().cost()).sum());
  }

  /** The same commands in the same order, with each run of like acquisitions made one. */
  static List<Command<?>> runsOf(List<Command<?>> commands) {
    if (commands.size() == 1) {
      return commands;
    }
    List<Command<?>> merged = new ArrayList<>(commands.size());
    for (int start = 0, end = 1; start < commands.size(); start = end++) {
      while (end < commands.size()
          && commands.get(start) instanceof Decide first
          && commands.get(end) instanceof Decide next
          && first.mergesWith(next)) {
        end++;
      }
      merged.add(
          end - start == 1
              ? commands.get(start)
              : new Merged(commands.subList(start, end).stream().map(Decide.class::cast).toList()));
    }
    return merged;
  }

  @Override
  Step step() {
    return Step.MERGED;
  }

  @Override
  void writeOperands(Call call) {
    call.writeCount(parts.size());
    sum.writeOperands(call);
    parts.forEach(part -> part.writeOperands(call));
  }

  @Override
  List<Verdict> readAnswer(ByteBuffer reply, long now) {
    List<Verdict> answer = sum.readAnswer(reply, now);
    Verdict all = answer.get(0);
    long remaining = all.remaining() + sum.only().cost();
    for (Decide part : parts) {
      Claim claim = part.only();
      remaining -= claim.cost();
      if (all.fits()) {
        Quota quota = claim.budget().quota();
        long reset = all.resetMillis();
        long refill = quota.refillAtCount(quota.permits() - remaining, reset, all.refillMillis());
        part.complete(
            List.of(new Verdict(claim.budget(), remaining, 0, reset, refill, now, false, null)));
      } else {
        reply.get(); // the status, which can only be success
        part.answer(reply, now);
      }
    }
    return answer;
  }

  @Override
  void turnDown() {
    parts.forEach(Command::turnDown);
  }

  @Override
  void fail(Unanswered.Kind kind, String reason) {
    parts.forEach(part -> part.fail(kind, reason));
  }
}
