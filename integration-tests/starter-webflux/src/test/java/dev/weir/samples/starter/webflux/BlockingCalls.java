package dev.weir.samples.starter.webflux;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import reactor.blockhound.BlockHound;

/** What BlockHound has seen block an event loop, anywhere in this JVM. */
final class BlockingCalls {
  private static final List<String> SEEN = new CopyOnWriteArrayList<>();

  static {
    BlockHound.install(builder -> builder.blockingMethodCallback(BlockingCalls::note));
  }

  private BlockingCalls() {}

  /**
   * A thread that an earlier test left waiting for work runs the pool's code from before BlockHound
   * changed it, and so lacks the leave to wait.
   */
  private static void note(Object method) {
    String stack = Arrays.toString(new Throwable().getStackTrace());
    if (!stack.contains("ThreadPoolExecutor.getTask")) {
      SEEN.add(method + " in " + stack);
    }
  }

  /** Those since the last time. The first time starts the watch. */
  static List<String> take() {
    List<String> taken = List.copyOf(SEEN);
    SEEN.removeAll(taken);
    return taken;
  }
}
