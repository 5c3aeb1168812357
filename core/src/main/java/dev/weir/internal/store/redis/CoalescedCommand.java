package dev.weir.internal.store.redis;

import dev.weir.internal.store.LimitResult;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Rate;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Acquisitions of one hot key, which merged.lua first tries as their sum. */
final class CoalescedCommand extends Command<List<LimitResult>> {
  private final List<DecideCommand> parts;
  private final DecideCommand sum;

  private CoalescedCommand(List<DecideCommand> parts) {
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
          && commands.get(start) instanceof DecideCommand first
          && commands.get(end) instanceof DecideCommand next
          && first.mergesWith(next)) {
        end++;
      }
      merged.add(
          end - start == 1
              ? commands.get(start)
              : new CoalescedCommand(
                  commands.subList(start, end).stream().map(DecideCommand.class::cast).toList()));
    }
    return merged;
  }

  @Override
  Step step() {
    return Step.MERGED;
  }

  @Override
  void writeOperands(ScriptCall call) {
    call.writeCount(parts.size());
    sum.writeOperands(call);
    parts.forEach(part -> part.writeOperands(call));
  }

  @Override
  List<LimitResult> readAnswer(ByteBuffer reply, long now) {
    List<LimitResult> answer = sum.readAnswer(reply, now);
    LimitResult all = answer.get(0);
    long remaining = all.remaining() + sum.only().cost();
    for (DecideCommand part : parts) {
      PermitRequest request = part.only();
      remaining -= request.cost();
      if (all.fits()) {
        Rate rate = request.spec().rate();
        long reset = all.resetMillis();
        long refill = rate.refillAtCount(rate.permits() - remaining, reset, all.refillMillis());
        part.complete(
            List.of(
                new LimitResult(request.spec(), remaining, 0, reset, refill, now, false, null)));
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
  void fail(RedisUnavailableException.Kind kind, String reason) {
    parts.forEach(part -> part.fail(kind, reason));
  }
}
