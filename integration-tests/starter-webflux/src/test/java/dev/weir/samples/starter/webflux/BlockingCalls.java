package dev.weir.samples.starter.webflux;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import reactor.blockhound.BlockHound;

/** What BlockHound has seen block an event loop, anywhere in this JVM. */
final class BlockingCalls {
  private static final List<String> SEEN = new CopyOnWriteArrayList<>();

  static {
    BlockHound.install(
        builder ->
            builder.blockingMethodCallback(
                method ->
                    SEEN.add(method + " in " + Arrays.toString(new Throwable().getStackTrace()))));
  }

  private BlockingCalls() {}

  /** Those since the last time. The first time starts the watch. */
  static List<String> take() {
    List<String> taken = List.copyOf(SEEN);
    SEEN.removeAll(taken);
    return taken;
  }
}
