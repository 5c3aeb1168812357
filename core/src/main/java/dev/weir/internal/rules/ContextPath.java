package dev.weir.internal.rules;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.internal.support.LogThrottle;
import dev.weir.internal.support.Quoting;

/** The one application of a server that a limit is confined to. */
public final class ContextPath {
  private final LogThrottle notice = LogThrottle.once();
  private final String limit;
  private final String path;

  /** Reads the context path of the named limit. */
  public ContextPath(String limit, String written) {
    if (!written.strip().matches("/[^*{}\\s]*")) {
      throw new IllegalArgumentException(
          Quoting.quote(written) + " is not a context path; write it as /shop, or / for the root");
    }
    this.limit = limit;
    this.path = written.strip().replaceFirst("/$", "");
  }

  /**
   * Whether the request is for it. The first that is not gets a line in the log, in case the path
   * has a typing error.
   */
  boolean admits(Call request) {
    boolean admits = path.equals(request.contextPath());
    if (!admits && notice.isPending() && notice.due()) {
      LOG.info(
          "Weir limit \"{}\" is confined to {}/, so it passes over requests for {}/",
          limit,
          path,
          request.contextPath());
    }
    return admits;
  }
}
