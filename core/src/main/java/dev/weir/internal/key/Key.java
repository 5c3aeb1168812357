package dev.weir.internal.key;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import dev.weir.internal.request.Request;
import dev.weir.internal.store.Keys;

/** How one limit tells its callers apart. */
public final class Key {
  private final String limit;
  private final Source source;
  private final Occasionally noRequestWarning = Occasionally.once();

  /** Makes the key of the named limit. */
  public Key(String limit, Source source) {
    this.limit = limit;
    this.source = source;
  }

  /** The caller's key in the store. A caller without one is counted under its address. */
  public String of(Caller caller) {
    String value = source.read(caller);
    if (value != null) {
      return Keys.of(value);
    }
    Request request = caller.request();
    if (request != null) {
      return Keys.anonymous(request.peer());
    }
    if (!needs(Source.Need.ARGUMENTS) && noRequestWarning.due()) {
      LOG.warn(
          "Weir limit \"{}\" has key {}, but was called outside an HTTP request. All such calls"
              + " share one budget; if that is meant, set the key to global",
          limit,
          source);
    }
    return Keys.anonymous("");
  }

  /** Whether it cannot be read without this. */
  public boolean needs(Source.Need need) {
    return source.need() == need;
  }

  @Override
  public String toString() {
    return source.toString();
  }
}
