package dev.weir.internal.store.redis;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** An operation as operate.lua takes and answers it. */
final class OperationCommand extends Command<List<String>> {
  private final Operation operation;

  OperationCommand(Operation operation, long deadline) {
    super(operation.keys(), deadline);
    this.operation = operation;
  }

  @Override
  Step step() {
    return Step.OPERATE;
  }

  @Override
  void writeOperands(ScriptCall call) {
    List<String> texts = new ArrayList<>(List.of(operation.module(), operation.function()));
    texts.addAll(operation.arguments());
    call.writeTexts(texts);
  }

  @Override
  List<String> readAnswer(ByteBuffer reply, long now) {
    List<String> texts = new ArrayList<>(2);
    for (int count = reply.getChar(); count > 0; count--) {
      texts.add(ScriptCall.readText(reply));
    }
    return texts;
  }
}
