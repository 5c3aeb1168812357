package dev.weir.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Commands that travel together in one script call, in the format that main.lua describes. */
final class Call {
  private final List<Command<?>> commands;
  private final List<Object> keys = new ArrayList<>();
  private final ByteBuf packed;
  private final IdentityHashMap<Object, Integer> sharedIndex = new IdentityHashMap<>(4);
  private final List<byte[]> shared = new ArrayList<>();

  Call(List<Command<?>> commands) {
    this.commands = commands;
    this.packed = Unpooled.buffer(32 * commands.size());
    for (Command<?> command : commands) {
      keys.addAll(command.keys);
      packed.writeByte(command.action()).writeShort(command.keys.size()).writeInt(0);
      int operands = packed.writerIndex();
      command.writeOperands(this);
      packed.setInt(operands - Integer.BYTES, packed.writerIndex() - operands);
    }
  }

  /** Writes an operand as a double, which is what Lua counts in. */
  void writeNumber(long number) {
    packed.writeDouble((double) number);
  }

  /** Writes the place in ARGV of a value's text, which is sent once for all commands. */
  <T> void writeShared(T value, Function<T, String> text) {
    Integer index = sharedIndex.get(value);
    if (index == null) {
      shared.add(text.apply(value).getBytes(UTF_8));
      index = 1 + shared.size();
      sharedIndex.put(value, index);
    }
    packed.writeShort(index);
  }

  List<Object> keys() {
    return keys;
  }

  Object[] arguments() {
    List<byte[]> arguments = new ArrayList<>(1 + shared.size());
    arguments.add(ByteBufUtil.getBytes(packed));
    arguments.addAll(shared);
    return arguments.toArray();
  }

  /** Hands each command its answer, and reports those that Redis turned down. */
  void complete(byte[] bytes, Consumer<String> problems) {
    ByteBuffer reply = ByteBuffer.wrap(bytes);
    long now = (long) reply.getDouble();
    for (Command<?> command : commands) {
      if (reply.get() == 0) {
        command.complete(reply, now);
      } else {
        byte[] message = new byte[reply.getChar()];
        reply.get(message);
        String problem = new String(message, UTF_8) + " (at " + command.keys + ")";
        problems.accept(problem);
        command.result.completeExceptionally(new Unanswered(problem));
      }
    }
  }

  void fail(Unanswered failure) {
    commands.forEach(command -> command.result.completeExceptionally(failure));
  }
}
