package dev.weir.internal.agent.http;

import dev.weir.adapter.Guard;
import dev.weir.internal.enforce.UnreachedRules;
import dev.weir.internal.support.Scheduler;
import java.lang.instrument.Instrumentation;

/** Reports the {@code http} rules for as long as this JVM runs no servlet container. */
public final class ServletContainers {
  /** A search goes through every loaded class. */
  private static final long MILLIS_BETWEEN_SEARCHES = 5_000;

  private final Instrumentation instrumentation;
  private final Guard guard;
  private boolean found;
  private long nextSearch;

  /** Makes one for the rules of a guard. */
  public ServletContainers(Instrumentation instrumentation, Guard guard) {
    this.instrumentation = instrumentation;
    this.guard = guard;
  }

  /** To be called when the application has had time to start one. It goes on by itself. */
  public synchronized void reportIfAbsent() {
    nextSearch = Scheduler.ticks();
    UnreachedRules.reportRoutes(
        guard,
        this::isPresent,
        "the agent sees only servlet requests, and no servlet application has started in this JVM."
            + " For another server, limit its handlers by methods, or write an adapter");
  }

  private synchronized boolean isPresent() {
    if (!found && Scheduler.ticks() >= nextSearch) {
      nextSearch = Scheduler.ticks() + MILLIS_BETWEEN_SEARCHES;
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        found = found || isServletContext(type);
      }
    }
    return found;
  }

  /** Frameworks load the API just to see whether it is there. Only a container implements this. */
  private static boolean isServletContext(Class<?> type) {
    for (Class<?> implemented : type.getInterfaces()) {
      if (implemented.getName().endsWith(".servlet.ServletContext")) {
        return true;
      }
    }
    return false;
  }
}
