package dev.weir.internal.support;

import static dev.weir.internal.support.Log.LOG;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * JDK 17 keeps the last record class for which it has generated {@code equals}, {@code hashCode} or
 * {@code toString}. If that is one of Weir's, it keeps an undeployed application in memory.
 */
public final class RecordCaches {
  private RecordCaches() {}

  /** Has the JDK generate each method once more, for a class of its own. */
  public static void clear() {
    MethodHandle component = MethodHandles.identity(String.class);
    for (String method : List.of("equals", "hashCode", "toString")) {
      try {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "text", component);
      } catch (Throwable refused) {
        LOG.debug("This JDK generates {} only for records", method, refused);
      }
    }
  }
}
