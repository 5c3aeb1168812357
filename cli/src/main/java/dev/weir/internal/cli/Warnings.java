package dev.weir.internal.cli;

import dev.weir.internal.support.BundledLogging;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Shows the engine's warnings on standard error, which keeps standard output for the answer. */
public final class Warnings extends BundledLogging {
  @Override
  protected void write(Level level, String message, @Nullable Throwable cause) {
    if (level != Level.INFO) {
      System.err.println(Terminal.plain(cause == null ? message : message + ": " + cause));
    }
  }
}
