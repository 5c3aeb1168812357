package dev.weir.internal.runtime;

import dev.weir.Weir;
import java.lang.invoke.MethodHandles;

/** Lets Weir's other packages reach what a {@link Weir} keeps out of the public API. */
public final class Throttles {
  private Throttles() {}

  /** The throttle behind a Weir. */
  public static WeirRuntime of(Weir weir) {
    try {
      return (WeirRuntime)
          MethodHandles.privateLookupIn(Weir.class, MethodHandles.lookup())
              .findVarHandle(Weir.class, "throttle", WeirRuntime.class)
              .get(weir);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Weir's classes are of different versions", e);
    }
  }
}
