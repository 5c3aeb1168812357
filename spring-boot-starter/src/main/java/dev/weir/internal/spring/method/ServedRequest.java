package dev.weir.internal.spring.method;

import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import org.jspecify.annotations.Nullable;

/** The request on whose behalf a limited method is called. */
public interface ServedRequest {
  /** Finds the one that this thread is serving. A servlet application has such a bean. */
  interface OnThread {
    /** Gives null outside a request. */
    @Nullable ServedRequest find();
  }

  /** The request, as Weir reads it. */
  Call call();

  /** Takes a method's permit, refused or not, to put its headers on the response. */
  void show(Permit permit);
}
